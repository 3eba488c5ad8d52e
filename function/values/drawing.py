"""Unbiased choices, from a source of random bytes that the caller hands in."""

from collections.abc import Callable
from typing import TypeAlias

from function.values.limits import check_string_size
from function.values.work import spend

RandomBytes: TypeAlias = Callable[[int], bytes]

_DRAW_WORK = 4


def draw_below(random_bytes: RandomBytes, bound: int) -> int:
    bits = (bound - 1).bit_length()
    while True:
        spend(_DRAW_WORK)
        number = int.from_bytes(random_bytes((bits + 7) // 8)) >> (-bits % 8)
        if number < bound:
            return number


def draw_text(random_bytes: RandomBytes, alphabet: str, length: int) -> str:
    """The alphabet has at most 256 characters."""
    check_string_size(length)
    spend(_DRAW_WORK + max(length, 0) // 4)
    fair, drawn = 256 - 256 % len(alphabet), ""
    while len(drawn) < length:
        drawn += "".join(alphabet[byte % len(alphabet)] for byte in random_bytes(length - len(drawn)) if byte < fair)
    return drawn
