"""Transforms: what happens to a value between a patch's source and its target."""

from function.input.model import Cel, Model, Whole, field, items
from function.values import Json

TRANSFORM_TYPES = ("map", "match", "math", "string", "convert", "cel")
MATH_TYPES = ("Multiply", "ClampMin", "ClampMax")
PATTERN_TYPES = ("literal", "regexp")
FALLBACKS = ("Value", "Input")
STRING_TYPES = ("Format", "Convert", "TrimPrefix", "TrimSuffix", "Regexp", "Join", "Replace")
STRING_CONVERSIONS = (
    *("ToUpper", "ToLower", "ToJson", "ToBase64", "FromBase64"),
    *("ToSha1", "ToSha256", "ToSha512", "ToAdler32"),
)
VALUE_TYPES = ("string", "bool", "int", "int64", "float64", "object", "array")
CONVERT_FORMATS = ("none", "quantity", "json")


class MathTransform(Model):
    """Arithmetic on a number."""

    type: str = field("The operation.", "Multiply", choices=MATH_TYPES)
    multiply: float | None = field("The factor, for Multiply. A fraction needs Patchwork's header.")
    clamp_min: Whole | None = field("The least result, for ClampMin.")
    clamp_max: Whole | None = field("The greatest result, for ClampMax.")


class MatchPattern(Model):
    """One case of a match transform."""

    type: str = field("How to compare.", "literal", choices=PATTERN_TYPES)
    literal: str | None = field("The text that the value must equal.")
    regexp: str | None = field("A Go regular expression that must match somewhere in the value.")
    result: Json = field("The result when this pattern matches.")


class MatchTransform(Model):
    """The result of the first pattern that matches."""

    always_required = ("patterns",)

    patterns: list[MatchPattern] = items("The patterns, tried in order.")
    fallback_value: Json = field("The result when no pattern matches. Null unless given.")
    fallback_to: str = field("With Input, a value that matches nothing is kept.", "Value", choices=FALLBACKS)


class StringRegexp(Model):
    """Picks part of a string."""

    always_required = ("match",)

    match: str = field("A Go regular expression. A value that it does not match is fatal.", "")
    group: Whole = field("The capture group to return; 0 is the whole match.", 0)


class StringJoin(Model):
    """Joins a list into a string."""

    separator: str = field("What goes between the items.", "")


class StringReplace(Model):
    """Replaces every occurrence of some text."""

    always_required = ("search",)

    search: str = field("The text to find.", "")
    replace: str = field("What to put in its place.", "")


class StringTransform(Model):
    """Makes a string of a value."""

    type: str = field("The operation.", "Format", choices=STRING_TYPES)
    fmt: str | None = field("A Go format such as `%s-data`, for Format.")
    convert: str | None = field(
        "The conversion, for Convert. A hash of anything but a string is of its JSON.", choices=STRING_CONVERSIONS
    )
    trim: str | None = field("The text to remove, for TrimPrefix and TrimSuffix.")
    regexp: StringRegexp | None = field("For Regexp.")
    join: StringJoin | None = field("For Join.")
    replace: StringReplace | None = field("For Replace.")


class ConvertTransform(Model):
    """Changes a value's type."""

    always_required = ("toType",)

    to_type: str = field("The type of the result.", "", choices=VALUE_TYPES)
    format: str = field(
        "How to read a string: `quantity` (such as `500Mi`) gives a float64, and `json` an object or array.",
        "none",
        choices=CONVERT_FORMATS,
    )


class Transform(Model):
    """One step that changes a patch's value. The field named by `type` configures it."""

    always_required = ("type",)

    type: str = field("The kind of transform.", "", choices=TRANSFORM_TYPES)
    map: dict[str, Json] | None = field("Results by value. A value that is not a key is fatal.")
    match: MatchTransform | None = field("Results by pattern.")
    math: MathTransform | None = field("Arithmetic.")
    string: StringTransform | None = field("A string operation.")
    convert: ConvertTransform | None = field("A change of type.")
    cel: Cel | None = field("An expression, which reads the value as `value`.")
