"""Compiling an expression against the names that it may read."""

import re
from collections.abc import Collection

from function.compose.compiler.context import Compiler
from function.compose.plan.expressions import Expression, Reads
from function.compose.plan.reads import (
    CONNECTIONS,
    CONTEXT,
    ENVIRONMENT,
    OBSERVED,
    REQUIRED,
    RESOURCES,
    STATUS,
    sources_of,
)
from function.expressions.model import CompileError, Program, Reference
from function.step.notices import Place
from function.values.fieldpath import Segment
from function.values.hints import printable, quote, suggest
from function.values.work import spend

_VARIABLES = ("xr", "environment", "context", "variables", "resources", "required", "connections")
# Those of function-conditional-patch-and-transform, a fork of function-patch-and-transform.
_FORK_VARIABLES = ("observed", "desired")
_READS = {
    ENVIRONMENT: Reads.ENVIRONMENT,
    CONTEXT: Reads.ENVIRONMENT,
    RESOURCES: Reads.RESOURCES,
    REQUIRED: Reads.REQUIRED,
    STATUS: Reads.STATUS,
    OBSERVED: Reads.STATUS,
}
_SHOWN_EACH_SIDE = 50
_FOREIGN_START = re.compile(r"\{[^:]+\}$|[#!]?(\w*+)(?:$|[^\s('\"{\[]|\[[@*]\])")


def compile_expression(compiler: Compiler, place: Place, source: str, *extra: str, in_text: bool = False) -> Expression:
    """`extra` names the variables that only this expression has, such as `value`. `in_text` says it is in a `${}`."""
    # The library is large, and most inputs never need it.
    from function.expressions.compile import compile_program

    source = _unwrapped(source)
    variables = (
        *_VARIABLES,
        *(() if compiler.dialect.corrected else _FORK_VARIABLES),
        *compiler.loop_variables,
        *extra,
    )
    try:
        if (source, variables) not in compiler.programs:
            compiler.programs[source, variables] = compile_program(source, variables)
        program = compiler.programs[source, variables]
        spend(1 + 2 * len(program.references))
        reads = Reads.NOTHING
        for reference in program.references:
            reads |= _reads(compiler, reference)
    except CompileError as error:
        # Shell scripts, IAM policies and Terraform have ${} too.
        is_foreign = in_text and (start := _FOREIGN_START.match(source)) and start[1] not in variables
        advice = '\nFor a literal "${", write "$${".' if is_foreign else ""
        fail = compiler.invalid(place, f"{error}\n{caret(source, error.offset)}{advice}")
        return Expression(place, Program(source, (), fail, fail))
    expression = Expression(place, program, reads, all(each.variable == "xr" for each in program.references))
    compiler.expressions.append(expression)
    return expression


def compile_condition(compiler: Compiler, place: Place, source: str | None) -> Expression | None:
    return None if source is None else compile_expression(compiler, (*place, "condition"), source)


def _unwrapped(source: str) -> str:
    """No expression starts with `${`, so one written as in a template can only mean what is inside."""
    text = source.strip()
    return text[2:-1] if text.startswith("${") and text.endswith("}") else text


def _reads(compiler: Compiler, reference: Reference) -> Reads:
    variable, path = reference.variable, reference.path
    known = compiler.names.get(variable)
    if known is not None and path and path[0] not in known:
        raise CompileError(_unknown_name(variable, str(path[0]), known), reference.offset)
    if variable == "variables":
        used = [compiler.variables[str(path[0])]] if path else list(compiler.variables.values())
        return Reads.union(expression.reads for expression in used)
    if variable in compiler.loop_variables:
        return Reads.ITEM
    reads = Reads.union(_READS[source.root] for source in sources_of(variable, path))
    return reads | Reads.SECRET if _is_secret(compiler, variable, path) else reads


def _is_secret(compiler: Compiler, variable: str, path: tuple[Segment, ...]) -> bool:
    secrets = compiler.secrets.get(variable, ())
    names_one = path[0] in secrets if path else bool(secrets)
    return variable == CONNECTIONS or (names_one and path[1:2] != ("metadata",))


def _unknown_name(variable: str, name: str, known: Collection[str]) -> str:
    hyphenated = next((each for each in known if each.startswith(f"{name}-")), None)
    if hyphenated:
        return f"there is no {variable}.{name}. A name with a hyphen is written {variable}[{quote(hyphenated)}]."
    rule = " A variable can read only those above it." if variable == "variables" else ""
    return f"there is no {variable}.{printable(name)}.{suggest(name, known)}{rule}"


def caret(source: str, offset: int) -> str:
    """The line of the source around the offset, and a line that points at it."""
    before = printable(source[:offset].rpartition("\n")[2][-_SHOWN_EACH_SIDE:])
    after = printable(source[offset:].partition("\n")[0][:_SHOWN_EACH_SIDE])
    return f"  {before}{after}\n  {' ' * len(before)}^"


def compile_on_observed(compiler: Compiler, place: Place, source: str) -> Expression:
    """An expression that may also read its own observed resource and connection details."""
    return compile_expression(compiler, place, source, "self", "connection")
