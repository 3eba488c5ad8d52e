"""Compiling the `convert` transform."""

from function.compose.compiler.context import Compiler
from function.compose.plan.patches import Operation
from function.input.transforms import CONVERT_FORMATS, VALUE_TYPES, ConvertTransform
from function.step.notices import Place
from function.values import Json
from function.values.errors import BadValueError
from function.values.go import json as gojson
from function.values.go.quantity import parse_quantity
from function.values.go.strconv import format_float, parse_bool, parse_float, parse_int, to_int64
from function.values.hints import describe_type

SCALAR_TYPES: dict[str, type] = {"string": str, "bool": bool, "int": int, "int64": int, "float64": float}


def _json_of(wanted: type, name: str) -> Operation:
    def parse(text: str) -> Json:
        value = gojson.loads(text)
        if value is not None and type(value) is not wanted:
            raise BadValueError(text, f"is the JSON of {describe_type(value)}, not of an {name}")
        return value

    return parse


# By (toType, format), then by the type of the value.
CONVERSIONS: dict[tuple[str, str], dict[type, Operation]] = {
    ("string", "none"): {int: str, float: format_float, bool: lambda flag: "true" if flag else "false"},
    ("bool", "none"): {str: parse_bool, int: lambda number: number == 1, float: lambda number: number == 1},
    ("int", "none"): {str: parse_int, float: to_int64, bool: int},
    ("float64", "none"): {str: parse_float, int: float, bool: float},
    ("float64", "quantity"): {str: parse_quantity},
    ("object", "json"): {str: _json_of(dict, "object")},
    ("array", "json"): {str: _json_of(list, "array")},
}
_ADVICE = {
    "none": 'An object or array is read from a string, with "format: json".',
    "quantity": 'A quantity is read from a string, with "toType: float64"; a second convert can make that an int.',
    "json": 'JSON is read from a string, with "toType: object" or "toType: array".',
}


def compile_convert(compiler: Compiler, place: Place, spec: ConvertTransform) -> Operation:
    if spec.format not in CONVERT_FORMATS:
        return compiler.unknown((*place, "format"), "format", spec.format, CONVERT_FORMATS)
    if spec.to_type not in VALUE_TYPES:
        return compiler.unknown((*place, "toType"), "type", spec.to_type, VALUE_TYPES)
    by_type = dict(CONVERSIONS.get((spec.to_type.replace("int64", "int"), spec.format), {}))
    otherwise: Operation | None = None
    if not by_type:
        message = f"nothing converts to {spec.to_type} with the format {spec.format}. {_ADVICE[spec.format]}"
        otherwise = compiler.defer(place, message)
    if spec.to_type in SCALAR_TYPES:
        by_type[SCALAR_TYPES[spec.to_type]] = lambda value: value

    def convert(value: Json) -> Json:
        operation = by_type.get(type(value), otherwise)
        if operation is None:
            reason = f"is {describe_type(value)}, which cannot be converted to {spec.to_type}"
            raise BadValueError(value, reason if spec.format == "none" else f"{reason} with the format {spec.format}")
        return operation(value)

    return convert
