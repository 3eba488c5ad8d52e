"""The syntax tree of an expression, and its text for messages."""

from dataclasses import dataclass
from typing import Literal

from function.values import Json
from function.values.fieldpath import format_path
from function.values.hints import quote

Form = Literal["literal", "name", "step", "call", "method", "list", "map"]

_LONGEST_TEXT = 320
_OPTIONAL_SOURCES = ("optional", "variables", "first", "last", "extract", "when", "named", "validate")
# A list or a map is quick to make, but takes more memory than a unit stands for.
_WORK = {"call": 2, "method": 2, "list": 2, "map": 3}


@dataclass(frozen=True, slots=True)
class Node:
    """What `parts` holds depends on the form.

    A step (`a.b`, `a[b]`) has its operand and its key; a call has its arguments, after the receiver for a method; a
    list has its items; a map has keys and values by turns. Operators are calls, with names such as `_+_`.
    """

    form: Form
    offset: int
    name: str = ""
    parts: tuple["Node", ...] = ()
    value: Json = None
    optional: bool = False
    """Whether a step is written `.?b` or `[?b]`."""
    dotted: bool = False
    """Whether a step is written with a dot."""
    marked: frozenset[int] = frozenset()
    """The positions in `parts` of the items and map values that are marked with `?`."""

    def size(self) -> int:
        """About how many units of work one evaluation takes, but for loops and what functions spend."""
        own = _WORK.get(self.form, 1)
        text = len(self.value) // 64 if isinstance(self.value, str) else 0
        return own + text + sum(part.size() for part in self.parts)

    def gives_optional(self) -> bool:
        """Whether it is a chain with a `.?` or `[?]` in it."""
        return self.form == "step" and (self.optional or self.parts[0].gives_optional())

    def may_give_optional(self) -> bool:
        """False only if it certainly does not."""
        if self.form == "method" and self.name in ("orValue", "value"):
            return False
        return self.optional or self.name in _OPTIONAL_SOURCES or any(part.may_give_optional() for part in self.parts)

    def text(self) -> str:
        """As it was written, but with arguments and items left out."""
        if self.form == "step":
            operand, key = self.parts
            if key.form == "literal" and isinstance(key.value, str):
                return operand.text() + format_path(("_", _shortened(key.value)))[1:]
            return f"{operand.text()}[{key.text()}]"
        if self.form == "literal":
            return "b'...'" if isinstance(self.value, bytes) else quote(_shortened(self.value))
        if self.form == "method":
            return f"{self.parts[0].text()}.{self.name}(...)"
        if self.form == "call":
            return f"{self.name}(...)" if self.name[0].isalpha() else "(...)"
        return {"list": "[...]", "map": "{...}"}.get(self.form, self.name)


def _shortened(value: Json) -> Json:
    return value[:_LONGEST_TEXT] if isinstance(value, str) else value
