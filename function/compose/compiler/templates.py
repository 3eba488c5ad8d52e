"""Compiling the input's `resources` and `patchSets`."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from function.compose.compiler.connection import compile_detail
from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_condition, compile_expression
from function.compose.compiler.generated import compile_generated
from function.compose.compiler.interpolation import IF, compile_node, compile_text
from function.compose.compiler.patches import IN_RESOURCE, compile_patch, compile_patches
from function.compose.compiler.readiness import compile_check
from function.compose.plan.expressions import Constant, MapOf, Node, Reads, Text
from function.compose.plan.patches import Patch
from function.compose.plan.resources import ForEach, Template
from function.input.patches import PatchSet, ResourcePatch
from function.input.resources import Resource
from function.kube.objects import type_mistake
from function.kube.secrets import is_secret
from function.step.notices import Place
from function.values import Json, limits
from function.values.document import Document
from function.values.hints import describe_type, quote
from function.values.work import spend

_TEMPLATE_WORK = 15

_LOOP_VARIABLES = ("item", "index")
_RENDERING_WORK, _CHECK_WORK = 20, 10

PatchSets = Mapping[str, tuple[Patch, ...]]


def compile_patch_sets(compiler: Compiler, specs: list[PatchSet]) -> PatchSets:
    sets: dict[str, tuple[Patch, ...]] = {}
    inner = replace(compiler, loop_variables=_LOOP_VARIABLES)
    for index, spec in enumerate(specs):
        compiler.check_name(("patchSets", index, "name"), spec.name, sets)
        sets[spec.name] = compile_patches(inner, ("patchSets", index, "patches"), spec.patches, IN_RESOURCE)
    return sets


def compile_templates(compiler: Compiler, specs: list[Resource], sets: PatchSets) -> tuple[Template, ...]:
    if len(specs) > limits.RESOURCES:
        compiler.refuse(("resources",), f"there are {len(specs):,}, and the limit is {limits.RESOURCES:,} in one step.")
        return ()
    templates: list[Template] = []
    names: set[str] = set()
    for index, spec in enumerate(specs):
        compiler.check_name(("resources", index, "name"), spec.name, names)
        names.add(spec.name)
        templates.append(_template(compiler, ("resources", index), spec, sets))
    _check_dependencies(compiler, templates)
    return tuple(templates)


def _template(compiler: Compiler, place: Place, spec: Resource, sets: PatchSets) -> Template:
    spend(_TEMPLATE_WORK)
    for_each = _for_each(compiler, (*place, "forEach"), spec)
    if for_each:
        compiler = replace(compiler, loop_variables=_LOOP_VARIABLES)
    name = None if spec.resource_name is None else compile_text(compiler, (*place, "resourceName"), spec.resource_name)
    naming = [*(name.expressions if isinstance(name, Text) else ()), *filter(None, [for_each and for_each.key])]
    naming_reads = Reads.union(expression.reads for expression in naming) | (
        for_each.reads if for_each else Reads.NOTHING
    )
    patches = _patches(compiler, (*place, "patches"), spec.patches, sets)
    checks, details = enumerate(spec.readiness_checks), enumerate(spec.connection_details)
    written = spec.base if spec.template is None else spec.template
    if written is not None:
        _check_object(compiler, place, spec, written)
    kind = (written or {}).get("kind")
    return Template(
        place=place,
        name=spec.name,
        base=spec.base,
        body=None if spec.template is None else compile_object(compiler, (*place, "template"), spec.template),
        kind=kind if type(kind) is str and "${" not in kind else None,
        is_secret=is_secret(Document(written or {})),
        condition=compile_condition(compiler, place, spec.condition),
        for_each=for_each,
        resource_name=name,
        transient_names=bool(naming_reads & Reads.TRANSIENT),
        annotated=written is not None and (for_each is not None or name is not None),
        depends_on=tuple(spec.depends_on),
        allow_deletion=spec.allow_deletion,
        protect=spec.protect,
        generated=compile_generated(compiler, (*place, "generate"), spec),
        patches=patches,
        readiness_checks=tuple(compile_check(compiler, (*place, "readinessChecks", i), each) for i, each in checks),
        connection_details=tuple(
            compile_detail(compiler, (*place, "connectionDetails", i), each) for i, each in details
        ),
        keeps_readiness=compiler.dialect.corrected and written is None and not spec.readiness_checks,
        work=_RENDERING_WORK
        + _CHECK_WORK * (len(spec.readiness_checks) + len(spec.connection_details))
        + sum(len(each.from_paths) + len(each.steps) + len(each.to_path.segments) for each in patches),
    )


def _check_object(compiler: Compiler, place: Place, spec: Resource, written: dict[str, Json]) -> None:
    setting = "base" if spec.template is None else "template"
    if spec.base is not None and spec.template is not None:
        compiler.invalid((*place, "template"), "cannot go with base. Remove one of them.")
    api_version = written.get("apiVersion")
    computed = setting == "template" and "${" in str(api_version)
    mistake = type_mistake("" if computed else api_version, written.get("kind"))
    if not mistake and not api_version and (compiler.dialect.corrected or setting == "template"):
        mistake = "has no apiVersion"
    if mistake:
        compiler.refuse((*place, setting), f"{mistake}. It is a Kubernetes object, with an apiVersion and a kind.")


def compile_object(compiler: Compiler, place: Place, written: dict[str, Json]) -> Node:
    """A template that always gives a map, and whose fields can each wait on their own."""
    node = compile_node(compiler, place, written)
    if IF in written:
        compiler.invalid((*place, IF), 'cannot stand at the top. Use "condition", or put it on the fields below.')
    elif isinstance(node, MapOf) and not all(isinstance(key, str) for key, _ in node.fields):
        compiler.invalid(place, "a key at the top cannot hold ${}.")
    return node


def _for_each(compiler: Compiler, place: Place, spec: Resource) -> ForEach | None:
    if spec.for_each is None:
        return None
    written, first = spec.for_each.items, len(compiler.expressions)
    items: Node = Constant([])
    if type(written) is str:
        items = compile_expression(compiler, (*place, "items"), written)
    elif type(written) in (list, dict):
        items = compile_node(compiler, (*place, "items"), written)
    elif written is None:
        compiler.missing((*place, "items"))
    else:
        compiler.invalid((*place, "items"), f"must be an expression, a list or a map, not {describe_type(written)}.")
    reads = Reads.union(expression.reads for expression in compiler.expressions[first:])
    inner, key = replace(compiler, loop_variables=_LOOP_VARIABLES), spec.for_each.key
    return ForEach(items, None if key is None else compile_expression(inner, (*place, "key"), key), reads)


def _patches(compiler: Compiler, place: Place, specs: list[ResourcePatch], sets: PatchSets) -> tuple[Patch, ...]:
    patches: list[Patch] = []
    for index, spec in enumerate(specs):
        at, name = (*place, index), spec.patch_set_name
        if spec.type != "PatchSet":
            patches.append(compile_patch(compiler, at, spec, IN_RESOURCE))
        elif not name:
            compiler.missing((*at, "patchSetName"), "by a PatchSet patch")
        elif name not in sets:
            compiler.unknown((*at, "patchSetName"), "patch set", name, sets)
        else:
            patches += _inline(compiler, at, spec, sets[name])
    return tuple(patches)


def _inline(compiler: Compiler, place: Place, spec: ResourcePatch, shared: tuple[Patch, ...]) -> tuple[Patch, ...]:
    spend(len(shared))
    if not compiler.loop_variables and any(
        expression.reads & Reads.ITEM for each in shared for expression in each.expressions
    ):
        compiler.invalid(
            (*place, "patchSetName"), "this patch set reads item or index, and the resource has no forEach."
        )
    if condition := compile_condition(compiler, place, spec.condition):
        spend(10 * len(shared))
        return tuple(replace(patch, conditions=(condition, *patch.conditions)) for patch in shared)
    return shared


def _check_dependencies(compiler: Compiler, templates: list[Template]) -> None:
    by_name = {template.name: template for template in templates}
    for template in templates:
        for index, name in enumerate(template.depends_on):
            compiler.choose((*template.place, "dependsOn", index), "resource", name, by_name)
    try:
        TopologicalSorter({name: each.depends_on for name, each in by_name.items() if each.depends_on}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"{' -> '.join(map(quote, cycle))} is a cycle, so none of them could ever be created."
        compiler.invalid((*by_name[cycle[0]].place, "dependsOn"), message)
