"""Compiling mutations and defaults."""

from collections.abc import Callable

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_condition
from function.compose.compiler.following import read_through
from function.compose.compiler.interpolation import compile_node
from function.compose.compiler.templates import compile_object
from function.compose.plan.expressions import Reads
from function.compose.plan.mutations import Default, Mutation
from function.input import mutations as model
from function.input.resources import Default as DefaultSpec
from function.kube.pausing import PAUSED_ANNOTATION
from function.step.notices import Place
from function.values import limits
from function.values.errors import BadSyntaxError
from function.values.fieldpath import ROOT, FieldPath
from function.values.globs import compile_glob
from function.values.work import spend

_COMPILING_WORK = 500
_Glob = Callable[[str], object]


def compile_mutation(compiler: Compiler, place: Place, spec: model.Mutation) -> Mutation:
    spend(_COMPILING_WORK)
    compiler.choose((*place, "scope"), "scope", spec.scope, model.SCOPES)
    compiler.choose((*place, "onConflict"), "policy", spec.on_conflict, model.CONFLICT_POLICIES)
    if spec.value is None:
        compiler.missing((*place, "value"))
    first = len(compiler.expressions)
    value = compile_node(compiler, (*place, "value"), spec.value)
    reads = Reads.union(expression.reads for expression in compiler.expressions[first:])
    condition = compile_condition(compiler, place, spec.condition)
    involved = read_through(compiler, compiler.expressions[first:], {})
    return Mutation(
        place,
        *_globs(compiler, place, spec.match),
        step_only=spec.scope == "Step",
        path=_path(compiler, (*place, "fieldPath"), spec.field_path),
        value=value,
        reads=reads,
        condition=condition,
        pauses=any(PAUSED_ANNOTATION in each.program.source for each in involved),
        reason=spec.reason,
        on_conflict=spec.on_conflict,
    )


def compile_default(compiler: Compiler, place: Place, spec: DefaultSpec) -> Default:
    spend(_COMPILING_WORK)
    if spec.template is None:
        compiler.missing((*place, "template"))
    body = compile_object(compiler, (*place, "template"), spec.template or {})
    return Default(place, *_globs(compiler, place, spec.match), body)


def _globs(compiler: Compiler, place: Place, match: model.MutationMatch | None) -> tuple[_Glob, _Glob, _Glob]:
    match = match or model.MutationMatch()
    return (
        _glob(compiler, (*place, "match", "apiVersion"), match.api_version),
        _glob(compiler, (*place, "match", "kind"), match.kind),
        _glob(compiler, (*place, "match", "name"), match.name),
    )


def _glob(compiler: Compiler, place: Place, glob: str | None) -> _Glob:
    try:
        return compile_glob("*" if glob is None else glob)
    except BadSyntaxError as error:
        return compiler.invalid(place, str(error))


def _path(compiler: Compiler, place: Place, text: str) -> FieldPath:
    if not text:
        compiler.missing(place)
    path = compiler.corrected().path(place, text)
    if not isinstance(path, FieldPath):
        return ROOT
    if any(isinstance(segment, int) and segment > limits.LIST_INDEX for segment in path.segments):
        compiler.invalid(place, f"a list index is too large: the limit is {limits.LIST_INDEX:,}.")
    elif path.segments and isinstance(path.segments[0], int):
        compiler.invalid(
            place, "starts with a list index, and a resource is a map. Start it with a field, such as spec."
        )
    return path
