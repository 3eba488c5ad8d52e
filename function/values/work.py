"""The bound on the work that one request may cause, whatever its input and XR hold.

Work is counted rather than timed, so that a request always gets the same answer. A unit is about one value read,
written or compared, or 64 bytes of text. Whatever can be made to repeat or grow must call `spend` first.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from types import TracebackType
from typing import TypeVar

from function.values.errors import LimitError
from function.values.limits import NESTING, WORK, check_nesting
from function.values.sizes import text_bytes

SHORT_TEXT = 256
"""Text up to this long is covered by the unit that its value costs."""
TINY_TEXT = 32
"""Text up to this long is not counted at all."""

UNINTERRUPTED: set[int] = set()
"""The identities of the code of the functions that are marked `uninterrupted`."""

_BYTES_PER_UNIT = 64
# For each unit of the limit. The values that it allows take up to 110 MiB, and this much text still fits beside them.
_FREE_TEXT_BYTES = 16
_TOO_MUCH = (
    f"the step does too much work: the limit is {WORK:,} units, of one value or 64 bytes of text each. "
    "Look for a large value that is copied many times, or split the step in two."
)

F = TypeVar("F", bound=Callable[..., object])


def uninterrupted(function: F) -> F:
    """Marks a short function that changes what runs share. Anywhere else, the server may pause or end a run."""
    UNINTERRUPTED.add(id(function.__code__))
    return function


class Budget:
    """Counts the work done inside its `with` block. Outside any, work is not bounded."""

    __slots__ = ("_token", "limit", "retained_bytes", "spent", "text_bytes")

    def __init__(self, limit: float = WORK) -> None:
        self.limit = limit
        self.spent = 0
        self.text_bytes = 0
        """The memory of the text that has been built."""
        self.retained_bytes = 0
        """The memory outside Python that what was built may hold on to."""

    def __enter__(self) -> "Budget":
        self._token = _current.set(self)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        _current.reset(self._token)


_current = ContextVar("budget", default=Budget(math.inf))  # noqa: B039


def spend(units: int) -> None:
    budget = _current.get()
    budget.spent += units
    if budget.spent > budget.limit:
        raise LimitError(_TOO_MUCH)


def spend_on_text(size: int) -> None:
    spend(size // _BYTES_PER_UNIT)


def built(text: str) -> str:
    """Pass each new string through this. Past a run's free text, its memory counts as work."""
    if len(text) > TINY_TEXT:
        budget, size = _current.get(), text_bytes(text)
        budget.text_bytes += size
        if budget.text_bytes > budget.limit * _FREE_TEXT_BYTES:
            spend((size + _BYTES_PER_UNIT - 1) // _BYTES_PER_UNIT)
    return text


def spend_on_pieces(count: int) -> None:
    """Call before splitting a text. Each piece takes up to 96 bytes, however short it is."""
    spend(count * 96 // _BYTES_PER_UNIT)


def spent() -> int:
    return _current.get().spent


def enter(depth: int, size: int) -> None:
    """Call before walking a list or map of `size` values."""
    if depth > NESTING:
        check_nesting(depth)
    budget = _current.get()
    budget.spent += size + 1
    if budget.spent > budget.limit:
        spend(0)


def retain(size: int) -> None:
    """Call after building something that holds memory outside Python, such as a regexp."""
    _current.get().retained_bytes += size
