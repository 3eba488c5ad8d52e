"""Compiling an input into a Plan. Everything that the input alone decides is decided here, once."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import chain

from google.protobuf.struct_pb2 import Struct

from function.compose.compiler.connection import compile_secret
from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_condition, compile_expression
from function.compose.compiler.following import refuse_long_chains
from function.compose.compiler.headers import dialect_of
from function.compose.compiler.mutations import compile_default, compile_mutation
from function.compose.compiler.outcomes import compile_conditions, compile_validation, refuse_self_blocking
from function.compose.compiler.patches import IN_ENVIRONMENT, compile_patches
from function.compose.compiler.sources import compile_requirement, compile_sources
from function.compose.compiler.templates import compile_object, compile_patch_sets, compile_templates
from function.compose.plan.expressions import Constant, ListOf, MapOf, Node, Reads
from function.compose.plan.patches import PatchSet, WhenAbsent
from function.compose.plan.plan import Plan
from function.compose.plan.resources import ConnectionSecret, Template
from function.compose.plan.sources import Requirement
from function.input.mutations import CONFLICT_POLICIES
from function.input.parse import FieldError, parse
from function.input.resources import GUARD_LEVELS, OUR_HEADER, Guards, Resources
from function.input.sources import Environment
from function.kube.crossplane import ENVIRONMENT_TYPE
from function.kube.secrets import is_secret
from function.step.notices import Mistake
from function.step.trace import Side
from function.values import Json
from function.values.document import Document
from function.values.errors import BadValueError
from function.values.go.duration import parse_duration
from function.values.hints import quote
from function.values.proto.encode import Encoder, Entries
from function.values.proto.structs import from_struct
from function.values.work import retain

_NO_ENVIRONMENT = Environment.model_construct()
_NO_GUARDS = Guards.model_construct()
_NO_INPUT = (
    "It has no input at all. If it replaces function-auto-ready, add "
    '"input: {apiVersion: autoready.fn.crossplane.io/v1beta1, kind: Input}".'
)


def compile_input(struct: Struct) -> Plan:
    """The Plan, with every mistake that was found."""
    spec, field_errors = parse(from_struct(struct))
    compiler = Compiler(dialect_of(spec.api_version))
    environment = spec.environment or _NO_ENVIRONMENT
    building = environment.patches or environment.environment_configs or environment.default_data
    reporting = spec.validations or spec.status_conditions
    if not (spec.resources or spec.status or spec.mutations or spec.pause or building or reporting):
        advice = "The step has nothing to do without resources, environment patches or mutations."
        compiler.missing(("resources",), advice=advice if struct.fields else f"{advice} {_NO_INPUT}")
    corrected, guards = compiler.dialect.corrected, spec.guards or _NO_GUARDS
    kind_guard = _guard(compiler, "kindChange", guards.kind_change, "Fail")
    name_guard = _guard(compiler, "externalNameChange", guards.external_name_change, "Warn" if corrected else "Ignore")
    crd_guard = _guard(compiler, "crdUpgrade", guards.crd_upgrade, "Fail" if corrected else "Warn")

    _declare_names(compiler, spec)
    required = _required(compiler, spec)
    condition = compile_condition(compiler, (), spec.condition)
    sources = compile_sources(compiler, environment)
    first_patches = compile_patches(compiler, ("environment", "patches"), environment.patches, IN_ENVIRONMENT)
    validations = tuple(compile_validation(compiler, ("validations", i), v) for i, v in enumerate(spec.validations))
    defaults = tuple(compile_default(compiler, ("defaults", i), each) for i, each in enumerate(spec.defaults))
    sets = compile_patch_sets(compiler, spec.patch_sets)
    templates = compile_templates(compiler, spec.resources, sets)
    for validation in (each for each in validations if each.fails):
        refuse_self_blocking(compiler, validation, required, templates)
    looks_up = spec.usages or any(template.generated for template in templates)
    refuse_long_chains(compiler, required, before=bool(sources), after=looks_up)
    used_sets = {patch.patch_set_name for resource in spec.resources for patch in resource.patches}
    status = None if spec.status is None else compile_object(compiler, ("status",), spec.status)
    status_conditions = compile_conditions(compiler.corrected(), spec.status_conditions)
    secret = compile_secret(compiler, spec.write_connection_secret_to_ref)
    mutations = tuple(compile_mutation(compiler, ("mutations", i), each) for i, each in enumerate(spec.mutations))
    pause_conflict = spec.pause.on_conflict if spec.pause else "Fail"
    compiler.choose(("pause", "onConflict"), "policy", pause_conflict, CONFLICT_POLICIES)
    ttl = _ttl(compiler, spec.ttl)

    patches = list(chain(first_patches, *(template.patches for template in templates)))
    ordered = any(template.depends_on for template in templates)
    reads = Reads.union(expression.reads for expression in compiler.expressions)
    is_dynamic = any((compiler.expressions, required, sources, environment.default_data, ordered, spec.usages)) or any(
        template.for_each or template.resource_name or template.generated for template in templates
    )
    environment_targets = {patch.place: patch.to_path for patch in patches if patch.target is Side.ENVIRONMENT}
    # A step with nothing that function-patch-and-transform would run has none of its faults to keep.
    imitates = not corrected and bool(templates or first_patches)
    return Plan(
        mistakes=_all_mistakes(field_errors, compiler.mistakes),
        warnings=_header_warnings(spec.api_version),
        identity=hashlib.sha256(struct.SerializeToString(deterministic=True)).hexdigest()[:16],
        has_our_header=corrected,
        keeps_published_details=corrected,
        reserves_secret_name=corrected,
        inherits_secret=not imitates and secret == ConnectionSecret(),
        resets_xr_readiness=imitates,
        clears_waiting=corrected,
        required_patches_wait=corrected,
        knows_built_in_kinds=corrected,
        refuses_duplicates=spec.composed_metadata and (corrected or is_dynamic),
        warns_of_secret_namespace=corrected,
        ttl=ttl,
        condition=condition,
        variables=compiler.variables,
        required=required,
        default_environment=environment.default_data or {},
        config_sources=sources,
        environment_patches=first_patches,
        validations=validations,
        defaults=defaults,
        templates=templates,
        patch_sets=tuple(
            PatchSet(("patchSets", index), each.name, sets[each.name], each.name in used_sets)
            for index, each in enumerate(spec.patch_sets)
        ),
        by_name={template.name: template for template in templates},
        status=status,
        status_conditions=status_conditions,
        composes_usages=spec.usages,
        connection_secret=secret,
        mutations=mutations,
        pause_conflict=pause_conflict,
        expressions=tuple(compiler.expressions),
        kind_guard=kind_guard,
        external_name_guard=name_guard,
        crd_guard=crd_guard,
        keeps_protected=spec.keep_protected,
        sets_metadata=spec.composed_metadata,
        is_dynamic=is_dynamic,
        can_wait=any((reads & Reads.WAITING, ordered)) or any(each.when_absent is WhenAbsent.WAIT for each in patches),
        writes_environment=bool(environment_targets),
        environment_targets=environment_targets if corrected or is_dynamic else {},
        encoded=_encode_constants(templates),
    )


def _guard(compiler: Compiler, name: str, written: str | None, default: str) -> str:
    level = default if written is None else written
    compiler.choose(("guards", name), "guard level", level, GUARD_LEVELS)
    return level


def _declare_names(compiler: Compiler, spec: Resources) -> None:
    compiler.names["resources"] = dict.fromkeys(resource.name for resource in spec.resources)
    compiler.names["connections"] = compiler.names["resources"]
    objects = {each.name: Document(each.base or each.template or {}) for each in spec.resources}
    compiler.secrets["resources"] = {name for name, written in objects.items() if is_secret(written)}
    compiler.secrets["required"] = {each.name for each in spec.required if each.kind == "Secret"}
    compiler.names["required"] = dict.fromkeys(each.name for each in spec.required)
    compiler.names["variables"] = compiler.variables
    for index, variable in enumerate(spec.variables):
        place = ("variables", index)
        compiler.corrected().check_name((*place, "name"), variable.name, compiler.variables)
        if variable.expression is None:
            compiler.missing((*place, "expression"))
        source = "null" if variable.expression is None else variable.expression
        compiler.variables[variable.name] = compile_expression(compiler, (*place, "expression"), source)


def _required(compiler: Compiler, spec: Resources) -> dict[str, Requirement]:
    required: dict[str, Requirement] = {}
    for index, each in enumerate(spec.required):
        compiler.corrected().check_name(("required", index, "name"), each.name, required)
        required[each.name] = compile_requirement(compiler, ("required", index), each)
    return required


def _ttl(compiler: Compiler, text: str | None) -> int | None:
    try:
        nanoseconds = None if text is None else parse_duration(text)
    except BadValueError as error:
        compiler.invalid(("ttl",), f"{quote(text)} {error.reason}.")
        return None
    if nanoseconds is not None and not 0 < nanoseconds < 2**63:
        compiler.invalid(("ttl",), f"must be more than zero and less than 292 years, not {quote(text)}.")
    return nanoseconds


def _encode_constants(templates: Iterable[Template]) -> Entries:
    encoder = Encoder()
    encoder.struct(ENVIRONMENT_TYPE)
    for template in templates:
        for mapping in [template.base] if template.base else _constant_maps(template.body):
            encoder.struct(mapping)
    retain(sum(map(len, encoder.entries.values())))
    return encoder.entries


def _constant_maps(node: Node | None) -> Iterator[dict[str, Json]]:
    if isinstance(node, Constant) and type(node.value) is dict:
        yield node.value
    elif isinstance(node, MapOf):
        yield node.fixed
        for _, child in node.fields:
            yield from _constant_maps(child)
    elif isinstance(node, ListOf):
        for item in node.items:
            yield from _constant_maps(item)


def _header_warnings(header: str) -> tuple[Mistake, ...]:
    if header == OUR_HEADER or not header.lower().startswith("patchwork"):
        return ()
    # Released text, which stored tests may match.
    message = f"{quote(header)} is not Patchwork's header, so the Go function's faults are kept. Write {OUR_HEADER}."
    return (Mistake(("apiVersion",), message),)


def _all_mistakes(field_errors: list[FieldError], mistakes: list[Mistake]) -> tuple[Mistake, ...]:
    """Parsing leaves out an invalid field. Mistakes that only follow from its absence are not reported."""
    dropped = {error.place for error in field_errors}
    beside_dropped = {place[:-1] for place in dropped}
    kept = [m for m in mistakes if m.place[:-1] not in dropped and not (m.absence and m.place[:-1] in beside_dropped)]
    return tuple(dict.fromkeys([*(Mistake(error.place, error.message) for error in field_errors), *kept]))
