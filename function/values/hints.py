"""Pieces of messages: quoted values, and "did you mean"."""

import difflib
import heapq
import json
from collections.abc import Iterable
from itertools import islice, pairwise

from function.values import Json
from function.values.work import spend

_LONGEST_QUOTE = 120
_MOST_NAMED = 12
# Comparing words is quadratic, and the words come from the input.
_LONGEST_WORD = 100
_MOST_COMPARED = 200
_MOST_COMPARED_CLOSELY = 16

_json_pieces = json.JSONEncoder(ensure_ascii=False, sort_keys=True).iterencode


def quote(value: Json) -> str:
    """A value as short JSON on one line, with nothing in it that a terminal would act on."""
    if type(value) is float and value.is_integer() and abs(value) < 1e21:
        value = int(value)
    text = ""
    for piece in _json_pieces(value[:_LONGEST_QUOTE] if type(value) is str else value):
        text += piece[: _LONGEST_QUOTE + 1]
        if len(text) > _LONGEST_QUOTE:
            return printable(text[:_LONGEST_QUOTE] + "...")
    return printable(text)


def printable(text: str) -> str:
    """The text with control characters and stray bytes spelt out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_type(value: Json) -> str:
    names = {dict: "a map", list: "a list", str: "a string", bool: "a boolean", int: "a number", float: "a number"}
    return names.get(type(value), "null")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the nearest choice, with a space before it; empty when none is near."""
    by_folded = {choice[:_LONGEST_WORD].lower(): choice for choice in islice(choices, _MOST_COMPARED)}
    word = word[:_LONGEST_WORD].lower()
    pairs = set(pairwise(word))
    likely = heapq.nlargest(_MOST_COMPARED_CLOSELY, by_folded, lambda each: len(pairs.intersection(pairwise(each))))
    spend(len(by_folded) + len(word) * sum(map(len, likely)) // 4)
    nearest = difflib.get_close_matches(word, likely, n=1)
    return f" Did you mean {quote(by_folded[nearest[0]])}?" if nearest else ""


def suggest(word: str, choices: Iterable[str]) -> str:
    """As `did_you_mean`, but listing the choices when none is near."""
    choices = list(choices)
    return did_you_mean(word, choices) or (f" Use one of {name_some(choices)}." if choices else "")


def name_some(names: Iterable[str], most: int = _MOST_NAMED) -> str:
    """The names, quoted; a long list is cut short."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + rest
