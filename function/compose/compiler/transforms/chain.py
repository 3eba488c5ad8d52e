"""Compiling a transform into an operation on one value. `string` and `convert` have modules of their own."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_expression
from function.compose.compiler.transforms.conversions import compile_convert
from function.compose.compiler.transforms.strings import compile_string, writes_json
from function.compose.plan.expressions import Expression
from function.compose.plan.patches import Operation, Step
from function.input.model import as_whole
from function.input.resources import OUR_HEADER
from function.input.transforms import (
    FALLBACKS,
    MATH_TYPES,
    PATTERN_TYPES,
    TRANSFORM_TYPES,
    MatchPattern,
    MatchTransform,
    MathTransform,
    Transform,
)
from function.step.notices import Place
from function.values import Json
from function.values.errors import BadSyntaxError, BadValueError
from function.values.go.regexp import Regexp
from function.values.go.strconv import to_int64, wrap_int64
from function.values.hints import describe_type, name_some, quote
from function.values.work import spend


def compile_transforms(compiler: Compiler, place: Place, specs: list[Transform]) -> list[Step]:
    steps = [_transform(compiler, (*place, index), spec) for index, spec in enumerate(specs)]
    for index, (spec, following) in enumerate(pairwise(specs)):
        if spec.type == "convert" and spec.convert and spec.convert.format == "json" and _reads_text(following):
            steps[index] = _null_as_empty(steps[index], {} if spec.convert.to_type == "object" else [])
    return steps


def _reads_text(spec: Transform) -> bool:
    return spec.type != "cel" and not writes_json(spec)


def _null_as_empty(step: Step, empty: Json) -> Step:
    """function-patch-and-transform reads the JSON `null` as a nil map or list: null as JSON, and otherwise empty."""
    parse = step.apply
    assert callable(parse)
    return replace(step, apply=lambda value: empty if (parsed := parse(value)) is None else parsed)


def _transform(compiler: Compiler, place: Place, spec: Transform) -> Step:
    operation: Operation | Expression
    if spec.type not in _KINDS:
        operation = compiler.unknown((*place, "type"), "transform type", spec.type, TRANSFORM_TYPES)
    elif (settings := getattr(spec, spec.type)) is None:
        operation = compiler.missing((*place, spec.type), f"by a transform of type {spec.type}")
    else:
        operation = _KINDS[spec.type](compiler, (*place, spec.type), settings)
    return Step(place, operation, spec)


def _key_reader(compiler: Compiler) -> Callable[[Json], str]:
    """How `map` and `match` turn a value into the text that they look up."""
    corrected, text = compiler.dialect.corrected, compiler.dialect.text

    def key(value: Json) -> str:
        if type(value) is str:
            return value
        scalar = type(value) in (int, float, bool)
        if scalar and corrected:
            return text(value)
        advice = ". Convert it to a string first" if scalar else ""
        raise BadValueError(value, f"is {describe_type(value)}, but only a string can be looked up{advice}")

    return key


def _map(compiler: Compiler, place: Place, pairs: dict[str, Json]) -> Operation:
    if not pairs:
        return compiler.refuse(place, "is empty. Add a key for each value that the source can have.")
    key_of = _key_reader(compiler)

    def look_up(value: Json) -> Json:
        key = value if type(value) is str else key_of(value)
        result = pairs.get(key)
        if result is not None:
            return result
        if key in pairs:
            raise BadValueError(value, "maps to null. Give it a value, or use a match transform")
        raise BadValueError(value, f"is not in the map, which has {name_some(sorted(pairs))}. Add it there")

    return look_up


def _match(compiler: Compiler, place: Place, spec: MatchTransform) -> Operation:
    if not spec.patterns and compiler.validated:
        return compiler.missing((*place, "patterns"))
    key_of = _key_reader(compiler)
    cases = [
        (_pattern(compiler, (*place, "patterns", index), pattern), pattern.result)
        for index, pattern in enumerate(spec.patterns)
    ]
    fall_back = _fallback(compiler, place, spec)

    def match(value: Json) -> Json:
        if cases:
            key = key_of(value)
            spend(len(cases) // 8)
            for matches, result in cases:
                if matches(key):
                    return result
        return fall_back(value)

    return match


def _pattern(compiler: Compiler, place: Place, spec: MatchPattern) -> Callable[[str], bool]:
    kind = spec.type or "literal"
    if kind not in PATTERN_TYPES:
        return compiler.unknown((*place, "type"), "pattern type", kind, PATTERN_TYPES)
    pattern: str | None = getattr(spec, kind)
    if pattern is None:
        hint = ' (for a regexp, write "type: regexp")' if spec.regexp is not None else ""
        return compiler.missing((*place, kind), f"by a {kind} pattern{hint}")
    try:
        return partial(operator.eq, pattern) if kind == "literal" else Regexp(pattern).matches
    except BadSyntaxError as error:
        return compiler.refuse((*place, kind), str(error))


def _fallback(compiler: Compiler, place: Place, spec: MatchTransform) -> Operation:
    if spec.fallback_to != "Input":
        if spec.fallback_to not in ("", "Value"):
            # function-patch-and-transform takes any other word for Value, so under its header this never fails.
            compiler.unvalidated().unknown((*place, "fallbackTo"), "fallback", spec.fallback_to, FALLBACKS)
        return lambda _: spec.fallback_value
    if spec.fallback_value is not None:
        return compiler.defer((*place, "fallbackValue"), 'cannot go with "fallbackTo: Input". Remove one of them.')
    return lambda value: value


def _math(compiler: Compiler, place: Place, spec: MathTransform) -> Operation:
    kind = spec.type or "Multiply"
    if kind not in MATH_TYPES:
        return compiler.unknown((*place, "type"), "math transform", kind, MATH_TYPES)
    operand = {"Multiply": spec.multiply, "ClampMin": spec.clamp_min, "ClampMax": spec.clamp_max}[kind]
    place = (*place, kind[0].lower() + kind[1:])
    if operand is None:
        return compiler.missing(place, f"by a {kind} transform")
    if kind == "Multiply":
        calculate = _multiply(compiler, place, as_whole(operand))
    else:
        calculate = _clamp(compiler, operator.lt if kind == "ClampMin" else operator.gt, operand)

    def on_numbers(value: Json) -> Json:
        if type(value) is not float and type(value) is not int:
            advice = ". Convert it first" if type(value) is str else ""
            raise BadValueError(value, f"is {describe_type(value)}, not a number{advice}")
        return calculate(value)

    return on_numbers


def _multiply(compiler: Compiler, place: Place, factor: float) -> Operation:
    if compiler.dialect.corrected:
        # Past 64 bits the product becomes a float. In function-patch-and-transform it wraps around.
        return lambda number: product if abs(product := number * factor) < 2**63 else float(product)
    if not isinstance(factor, int):
        return compiler.refuse(place, f"must be a whole number, not {quote(factor)}. A fraction needs {OUR_HEADER}.")
    return lambda number: wrap_int64(number * factor) if type(number) is int else number * factor


def _clamp(compiler: Compiler, beyond: Callable[[float, float], bool], bound: float) -> Operation:
    if compiler.dialect.corrected:
        return lambda number: bound if beyond(number, bound) else number
    # function-patch-and-transform drops the fraction before it compares.
    return lambda number: bound if beyond(to_int64(number) if type(number) is float else number, bound) else number


_KINDS: dict[str, Callable[[Compiler, Place, Json], Operation | Expression]] = {
    "map": _map,
    "match": _match,
    "math": _math,
    "string": compile_string,
    "convert": compile_convert,
    "cel": lambda compiler, place, source: compile_expression(compiler, place, source, "value"),
}
