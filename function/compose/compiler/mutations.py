"""Compiling mutations."""

from collections.abc import Callable

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_condition
from function.compose.compiler.interpolation import compile_node
from function.compose.plan.expressions import Reads
from function.compose.plan.mutations import Mutation
from function.input import mutations as model
from function.step.notices import Place
from function.values import limits
from function.values.errors import BadSyntaxError
from function.values.fieldpath import ROOT, FieldPath
from function.values.globs import compile_glob
from function.values.work import spend

_COMPILING_WORK = 500


def compile_mutation(compiler: Compiler, place: Place, spec: model.Mutation) -> Mutation:
    spend(_COMPILING_WORK)
    compiler.choose((*place, "scope"), "scope", spec.scope, model.SCOPES)
    compiler.choose((*place, "onConflict"), "policy", spec.on_conflict, model.CONFLICT_POLICIES)
    if spec.value is None:
        compiler.missing((*place, "value"))
    match, first = spec.match or model.MutationMatch(), len(compiler.expressions)
    value = compile_node(compiler, (*place, "value"), spec.value)
    return Mutation(
        place=place,
        api_version=_glob(compiler, (*place, "match", "apiVersion"), match.api_version),
        kind=_glob(compiler, (*place, "match", "kind"), match.kind),
        name=_glob(compiler, (*place, "match", "name"), match.name),
        step_only=spec.scope == "Step",
        path=_path(compiler, (*place, "fieldPath"), spec.field_path),
        value=value,
        reads=Reads.union(expression.reads for expression in compiler.expressions[first:]),
        condition=compile_condition(compiler, place, spec.condition),
        reason=spec.reason,
        on_conflict=spec.on_conflict,
    )


def _glob(compiler: Compiler, place: Place, glob: str | None) -> Callable[[str], object]:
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
