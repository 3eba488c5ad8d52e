"""Runs a schema's x-kubernetes-validations on Patchwork's own CEL engine.

Ints and doubles mix here too. An API server refuses a CRD whose rule mixes them, and in a rule that it accepts, the
sum of an empty list of doubles must still add to a double.
"""

import re
from collections.abc import Iterator
from functools import cache

from function.expressions.compile import compile_program
from function.expressions.kinds import NONE, Optional
from function.expressions.model import CompileError, EvaluationError, MissingError, Program, RefusedValueError
from function.schema.keywords import RULES, Path, Schema, unescaped
from function.schema.validation.fields import properties_of, schema_of
from function.schema.validation.model import UNCHECKED, UNKNOWN_KEY, Finding, is_known
from function.values import Json
from function.values.errors import LimitError
from function.values.go.json import whole_as_int
from function.values.hints import quote
from function.values.work import Budget

_CONVERSIONS = {
    "date-time": "timestamp(self)",
    "date": "timestamp(self + 'T00:00:00Z')",
    "duration": "duration(self)",
    "byte": "base64.decode(self)",
}


def broken_rules(value: Json, schema: Schema, old: Json, path: Path) -> Iterator[Finding]:
    for written in schema.get(RULES, ()):
        entry = written if isinstance(written, dict) else {"rule": written}
        rule = str(entry.get("rule"))
        try:
            with Budget():
                result = _run(_program(rule), value, schema, old, optional_old=bool(entry.get("optionalOldSelf")))
        except (MissingError, RefusedValueError):
            # The API server refuses a value if a rule reads a field that it lacks, or cannot parse one.
            result = False
        except (CompileError, EvaluationError, LimitError):
            result = None
        if result is False:
            yield Finding(RULES, path, f"fails the rule {quote(rule)}", value, entry)
        elif result is not True:
            yield Finding(UNCHECKED, path, f"the rule {quote(rule)} could not be run", value, entry)


@cache
def _program(rule: str) -> Program:
    return compile_program(rule, ("self", "oldSelf"))


def _run(program: Program, value: Json, schema: Schema, old: Json, *, optional_old: bool) -> Json:
    """True also if the rule does not apply, or reads what is not known yet."""
    for read in program.references:
        if (old is None and not optional_old) if read.variable == "oldSelf" else _is_unknown_at(value, read.path):
            return True
    escapes = {unescaped(name): name for name in re.findall(r"\w+", program.source) if "__" in name}
    now, before = (_typed(each, schema, escapes) for each in (value, old))
    if optional_old:
        before = NONE if old is None else Optional(before)
    return program.evaluate({"self": now, "oldSelf": before})


def _is_unknown_at(value: Json, path: Path) -> bool:
    if not path or not isinstance(value, dict):
        return not is_known(value)
    return UNKNOWN_KEY in value or any(
        _is_unknown_at(value.get(key), path[1:]) for key in {path[0], unescaped(str(path[0]))}
    )


def _typed(value: Json, schema: Schema, escapes: dict[str, str]) -> Json:
    """The value as a rule sees it: of the type that its schema gives, and with a field `x-y` as `x__dash__y`."""
    if isinstance(value, list):
        return [_typed(item, schema_of(schema, 0) or {}, escapes) for item in value]
    if isinstance(value, dict):
        declared = properties_of(schema)
        return {
            escapes.get(key, key) if key in declared else key: _typed(item, schema_of(schema, key) or {}, escapes)
            for key, item in value.items()
            if item is not None or key not in declared
        }
    if isinstance(value, str) and schema.get("format") in _CONVERSIONS:
        return _program(_CONVERSIONS[schema["format"]]).evaluate_lazily({"self": value})
    return (
        float(value)
        if type(value) is int and schema.get("type") == "number" and abs(value) < 2**63
        else whole_as_int(value)
    )
