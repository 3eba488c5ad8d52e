"""Compiling an input into a Plan. Everything that the input alone decides is decided here, once."""

from itertools import chain

from google.protobuf.struct_pb2 import Struct

from function.compose.compiler import Compiler, Mistake
from function.compose.connection import compile_detail, compile_secret
from function.compose.dialect import dialect_of
from function.compose.errors import Place
from function.compose.objects import type_mistake
from function.compose.patches import IN_ENVIRONMENT, IN_RESOURCE, compile_patch, compile_patches
from function.compose.plan import Patch, Plan, Side, Template
from function.compose.readiness import compile_check
from function.input.parse import Misfit, parse
from function.input.patches import PatchSet, ResourcePatch
from function.input.resources import GUARD_LEVELS, OUR_HEADER, Resource
from function.values import Json, limits
from function.values.encode import Encoder
from function.values.hints import quote
from function.values.structs import from_struct
from function.values.work import retain, spend


def compile_input(struct: Struct) -> Plan:
    """The Plan, with every mistake that was found. It keeps nothing of the Struct, which would pin its request."""
    spec, misfits = parse(from_struct(struct))
    compiler = Compiler(dialect_of(spec.api_version))
    environment_patches = spec.environment.patches if spec.environment else []
    if not spec.resources and not environment_patches:
        compiler.missing(("resources",), advice="The step has nothing to do without resources or environment patches.")
    kind_guard = spec.guards.kind_change if spec.guards else "Fail"
    if kind_guard not in GUARD_LEVELS:
        compiler.unknown(("guards", "kindChange"), "guard level", kind_guard, GUARD_LEVELS)
    first_patches = compile_patches(compiler, ("environment", "patches"), environment_patches, IN_ENVIRONMENT)
    templates = _templates(compiler, spec.resources, _patch_sets(compiler, spec.patch_sets))
    patches = chain(first_patches, *(template.patches for template in templates))
    encoder = Encoder()
    for template in templates:
        encoder.struct(template.base or {})
    retain(sum(map(len, encoder.entries.values())))
    return Plan(
        environment_patches=first_patches,
        templates=templates,
        writes_environment=any(patch.target is Side.ENVIRONMENT for patch in patches),
        encoded=encoder.entries,
        connection_secret=compile_secret(compiler, spec.write_connection_secret_to_ref),
        reserves_secret_name=compiler.dialect.corrected,
        warnings=_header_warnings(spec.api_version),
        kind_guard=kind_guard,
        stamps=spec.composed_metadata,
        keeps_xr_readiness=compiler.dialect.corrected,
        mistakes=_all_mistakes(misfits, compiler.mistakes),
    )


def _header_warnings(header: str) -> tuple[Mistake, ...]:
    if header == OUR_HEADER or not header.lower().startswith("patchwork"):
        return ()
    message = f"{quote(header)} is not Patchwork's header, so the Go function's faults are kept. Write {OUR_HEADER}."
    return (Mistake(("apiVersion",), message),)


def _all_mistakes(misfits: list[Misfit], mistakes: list[Mistake]) -> tuple[Mistake, ...]:
    """A field that did not fit was left out, so whatever its neighbours then lack is not reported as well."""
    dropped = {misfit.place for misfit in misfits}
    beside_dropped = {place[:-1] for place in dropped}
    kept = [m for m in mistakes if m.place[:-1] not in dropped and not (m.absence and m.place[:-1] in beside_dropped)]
    return tuple(dict.fromkeys([*(Mistake(misfit.place, misfit.message) for misfit in misfits), *kept]))


def _patch_sets(compiler: Compiler, specs: list[PatchSet]) -> dict[str, tuple[Patch, ...]]:
    sets: dict[str, tuple[Patch, ...]] = {}
    for index, spec in enumerate(specs):
        _check_name(compiler, ("patchSets", index, "name"), spec.name, taken=spec.name in sets)
        sets[spec.name] = compile_patches(compiler, ("patchSets", index, "patches"), spec.patches, IN_RESOURCE)
    return sets


def _check_name(compiler: Compiler, place: Place, name: str, *, taken: bool) -> None:
    if not name:
        compiler.missing(place)
    elif taken:
        # Under the Go function's header the last one wins, and this is never reached.
        compiler.defer(place, f"the name {quote(name)} is used twice. Give each its own.")


def _templates(compiler: Compiler, specs: list[Resource], sets: dict[str, tuple[Patch, ...]]) -> tuple[Template, ...]:
    if len(specs) > limits.RESOURCES:
        compiler.refuse(("resources",), f"there are {len(specs):,}, and the limit is {limits.RESOURCES:,} in one step.")
        return ()
    templates, names = [], set()
    for index, spec in enumerate(specs):
        place = ("resources", index)
        _check_name(compiler, (*place, "name"), spec.name, taken=spec.name in names)
        names.add(spec.name)
        patches = _resource_patches(compiler, (*place, "patches"), spec.patches, sets)
        checks = enumerate(spec.readiness_checks)
        details = enumerate(spec.connection_details)
        templates.append(
            Template(
                place=place,
                name=spec.name,
                base=None if spec.base is None else _base(compiler, (*place, "base"), spec.base),
                patches=patches,
                readiness_checks=tuple(compile_check(compiler, (*place, "readinessChecks", i), c) for i, c in checks),
                connection_details=tuple(
                    compile_detail(compiler, (*place, "connectionDetails", i), detail) for i, detail in details
                ),
                keeps_readiness=compiler.dialect.corrected and spec.base is None and not spec.readiness_checks,
                work=_work(spec, patches),
            )
        )
    return tuple(templates)


def _work(spec: Resource, patches: tuple[Patch, ...]) -> int:
    checks = 20 + 10 * (len(spec.readiness_checks) + len(spec.connection_details))
    return checks + sum(len(each.from_paths) + len(each.steps) + len(each.to_path.segments) for each in patches)


def _base(compiler: Compiler, place: Place, base: dict[str, Json]) -> dict[str, Json]:
    mistake = type_mistake(base.get("apiVersion"), base.get("kind"))
    if not mistake and compiler.dialect.corrected and not base.get("apiVersion"):
        mistake = "has no apiVersion"
    if mistake:
        compiler.refuse(place, f"{mistake}. A base is a Kubernetes object, with an apiVersion and a kind.")
    return base


def _resource_patches(
    compiler: Compiler, place: Place, specs: list[ResourcePatch], sets: dict[str, tuple[Patch, ...]]
) -> tuple[Patch, ...]:
    patches: list[Patch] = []
    for index, spec in enumerate(specs):
        if spec.type != "PatchSet":
            patches.append(compile_patch(compiler, (*place, index), spec, IN_RESOURCE))
        elif spec.patch_set_name in sets:
            shared = sets[spec.patch_set_name or ""]
            spend(len(shared))
            patches += shared
        elif spec.patch_set_name:
            compiler.unknown((*place, index, "patchSetName"), "patch set", spec.patch_set_name, sets)
        else:
            compiler.missing((*place, index, "patchSetName"), "by a PatchSet patch")
    return tuple(patches)
