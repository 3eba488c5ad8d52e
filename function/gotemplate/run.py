"""The state of one run of a template, and the frames that its closures work on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from function.gotemplate.errors import CallError
from function.gotemplate.kinds import Value
from function.values.errors import LimitError
from function.values.go.strings import rejoined
from function.values.limits import TEMPLATE_CALLS, check_string_size
from function.values.work import built, spend, spend_on_text

Frame: TypeAlias = list[Any]
"""One call of a named template: the slots below, and then one for each variable and each `.` of a with or range."""
RUN, WRITE, ROOT, DOLLAR = range(4)

Evaluate: TypeAlias = Callable[[Frame], Value]
Execute: TypeAlias = Callable[[Frame], str | None]
"""Gives "break" or "continue" to leave the blocks around it."""

NULL: Any = object()
"""A null read from a map or list. Unlike a missing key, it has no fields and is no empty map. It lives only in frames
and on the way to a field or a map parameter; anywhere else it is None."""


class World(Protocol):
    """Where randomness and the time come from."""

    def random_bytes(self, count: int, /) -> bytes: ...

    def now(self) -> int:
        """In nanoseconds since 1970."""


@dataclass(frozen=True, slots=True)
class Routine:
    """A named template, compiled."""

    execute: Execute
    slots: int


class Run:
    __slots__ = ("_depth", "_routines", "has_decoded", "locator", "missing_key", "regexps", "trace", "world")

    def __init__(self, routines: dict[str, Routine], world: World, missing_key: str, trace: Any = None) -> None:
        self._routines = routines
        self._depth = 0
        self.world = world
        self.missing_key = missing_key
        self.trace = trace
        self.locator: Any = None
        self.regexps: dict[str, Any] = {}
        self.has_decoded = False
        """Secrets arrive in base64. Once one may have been decoded, any computed text may be a form of it."""

    def call(self, name: str, dot: Value, write: Callable[[str], None]) -> None:
        routine = self._routines.get(name)
        if routine is None:
            raise CallError("names a template that is not defined: ", name)
        if self._depth > TEMPLATE_CALLS:
            raise LimitError(f"templates call each other too deeply: the limit is {TEMPLATE_CALLS:,} levels")
        spend(4 + routine.slots // 8)
        self._depth += 1
        routine.execute([self, write, dot, dot, *[None] * routine.slots])
        self._depth -= 1

    def render(self, name: str, dot: Value) -> str:
        pieces: list[str] = []
        self.call(name, dot, pieces.append)
        return joined_output(pieces)


def joined_output(pieces: list[str]) -> str:
    size = sum(map(len, pieces))
    check_string_size(size)
    spend_on_text(size)
    return built(rejoined("".join(pieces)))
