"""Go's own functions, and Sprig's that test a value or choose between values."""

import operator
from urllib.parse import quote_plus

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import (
    AnyMap,
    Byte,
    Int,
    Nil,
    Value,
    identity,
    kind_of,
    spend_on_keys,
    type_of,
    zero_item,
)
from function.gotemplate.printing import joined, sprint, sprintf, text
from function.gotemplate.run import Run
from function.values.go.quoting import is_printable
from function.values.go.strings import byte_length, map_characters, rewrite, to_bytes
from function.values.work import SHORT_TEXT, spend_on_text

_HTML = str.maketrans({"\0": "\ufffd", '"': "&#34;", "'": "&#39;", "&": "&amp;", "<": "&lt;", ">": "&gt;"})
_BASIC_KINDS = ((str, "string"), (bool, "bool"), (int, "integer"), (float, "float"), (complex, "complex"))

# The compiler evaluates these two itself, since they stop early.
define("and", "any any...")(lambda *values: next((each for each in values if not each), values[-1]))
define("or", "any any...")(lambda *values: next((each for each in values if each), values[-1]))
define("not empty", "any")(operator.not_)
define("all", "any...")(lambda *values: all(values))
define("any", "any...")(lambda *values: any(values))
define("coalesce", "any...")(lambda *values: next(filter(None, values), None))
define("default", "any any...")(lambda fallback, value=None, *_: value or fallback)
define("ternary", "any any bool")(lambda yes, no, condition: yes if condition else no)

define("print", "any...")(sprint)
define("printf", "string any...")(sprintf)
define("println", "any...")(lambda *values: joined(" ", [text(each) for each in values]) + "\n")

define("typeOf", "any")(type_of)
define("kindOf", "any")(kind_of)
define("typeIs", "string any")(lambda name, value: type_of(value) == name)
define("typeIsLike", "string any")(lambda name, value: type_of(value) in (name, f"*{name}"))
define("kindIs", "string any")(lambda name, value: kind_of(value) == name)
define("deepEqual", "any any")(lambda left, right: identity(left) == identity(right))


@define("include", "run string any")
def _include(run: Run, name: str, dot: Value) -> str:
    return run.render(name, dot)


@define("fail", "string")
def _fail(message: str) -> None:
    raise CallError("was called: ", message)


@define("call", "any any...")
def _call(*_: Value) -> None:
    raise CallError("needs a function, and no value is one")


@define("len", "any")
def _length(value: Value) -> Int:
    if isinstance(value, str):
        spend_on_text(0 if value.isascii() else len(value))
        return Int(byte_length(value))
    if isinstance(value, list | dict):
        return Int(len(value))
    raise CallError(f"cannot measure {_described(value)}")


@define("index", "any any...")
def _index(value: Value, *keys: Value) -> Value:
    if value is None:
        raise CallError("is given nothing to look in")
    spend_on_keys(keys)
    for key in keys:
        if isinstance(value, dict):
            if type(key) is not str and not (isinstance(value, AnyMap) and not isinstance(key, list | dict)):
                raise CallError(f"needs a string as a map's key, and is given {_described(key)}")
            found = value.get(key)
            value = zero_item(value) if found is None else found
        elif isinstance(value, list):
            value = value[_position(key, len(value))]
        elif isinstance(value, str):
            spend_on_text(len(value))
            data = to_bytes(value)
            value = Byte(data[_position(key, len(data))])
        else:
            raise CallError(f"cannot look in {_described(value)}")
    return value


def _position(key: Value, size: int) -> int:
    if not isinstance(key, int) or isinstance(key, bool):
        raise CallError(f"needs an integer as a list's index, and is given {_described(key)}")
    if not 0 <= key < size:
        raise CallError(f"is given an index outside the {size} items that there are")
    return int(key)


def _described(value: Value) -> str:
    return "nothing" if value is None else type_of(value)


def _basic_kind(value: Value) -> str | None:
    for kind, name in _BASIC_KINDS:
        if isinstance(value, kind):
            if isinstance(value, str):
                spend_on_text(len(value))
            return name
    return None


def _incomparable(left: Value, right: Value) -> CallError:
    return CallError(f"cannot compare {_described(left)} with {_described(right)}")


def _equal(left: Value, right: Value) -> bool:
    if type(left) is type(right) and (type(left) is Int or (type(left) is str and len(left) <= SHORT_TEXT)):
        return bool(left == right)
    if left is None or right is None:
        return all(each is None or isinstance(each, Nil) for each in (left, right))
    kind = _basic_kind(left)
    if kind != _basic_kind(right) or (not kind and kind_of(left) != kind_of(right)):
        raise _incomparable(left, right)
    if isinstance(left, Nil) or isinstance(right, Nil):
        return isinstance(left, Nil) and isinstance(right, Nil)
    if isinstance(right, list | dict):
        raise _incomparable(left, right)
    return bool(left == right)


def _less(left: Value, right: Value) -> bool:
    kind = _basic_kind(left)
    if kind not in ("integer", "float", "string") or kind != _basic_kind(right):
        raise _incomparable(left, right)
    return to_bytes(left) < to_bytes(right) if kind == "string" else bool(left < right)


@define("eq", "any any...")
def _equal_to_any(left: Value, *others: Value) -> bool:
    if len(others) == 1:
        return _equal(left, others[0])
    if not others:
        raise CallError("needs a second value to compare with")
    return any(_equal(left, other) for other in others)


define("ne", "any any")(lambda left, right: not _equal(left, right))
define("lt", "any any")(_less)
define("le", "any any")(lambda left, right: _less(left, right) or _equal(left, right))
define("gt", "any any")(lambda left, right: not (_less(left, right) or _equal(left, right)))
define("ge", "any any")(lambda left, right: not _less(left, right))


def _to_escape(values: tuple[Value, ...]) -> str:
    return sprint(*["<no value>" if each is None else each for each in values])


def _for_javascript(character: str) -> str:
    if character in "\\'\"":
        return "\\" + character
    plain = character == "\x7f" or "\udc80" <= character <= "\udcff" or is_printable(character)
    return character if plain and character not in "<>&=" else f"\\u{ord(character):04X}"


define("html", "any...")(lambda *values: rewrite(_to_escape(values), lambda chunk: chunk.translate(_HTML)))
define("js", "any...")(
    lambda *values: rewrite(_to_escape(values), lambda chunk: map_characters(chunk, _for_javascript))
)
define("urlquery", "any...")(lambda *values: rewrite(_to_escape(values), lambda chunk: quote_plus(to_bytes(chunk))))
