"""Writes YAML in the layout of kubectl and the Crossplane CLI, with every string safe from being misread."""

import functools
import io
import re
from collections.abc import Iterable
from itertools import takewhile

import yaml

from function.values import Json
from function.values.go.strings import byte_length, valid_utf8
from function.values.limits import check_string_size
from function.values.work import spend, spend_on_text
from function.values.yaml.scalars import read_plain, write_plain

_YAML_1_1 = yaml.resolver.Resolver()
_TIME = re.compile(
    r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt ][0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}(?:\.[0-9]+)?(?:Z|[-+][0-9:]{5})?)?"
    r"|[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?"
)
_UNICODE_BREAK = re.compile("[\x85\u2028\u2029]")
_SORTS_PLAINLY = re.compile("[-./a-zA-Z]*")
_DIGITS = "0123456789"
_EVENT_WORK = 7


class _BoundedText(io.StringIO):
    """Stops libyaml, which writes in small chunks, once the text is too long. Indenting can multiply its size."""

    _size = 0

    def write(self, chunk: str) -> int:
        self._size += byte_length(chunk)
        check_string_size(self._size)
        spend_on_text(len(chunk))
        return super().write(chunk)


def dumps(value: Json, *, bounded: bool = True) -> str:
    """One document, with no `---` line. When `bounded`, it is held to the limit on a string."""
    spend(4 * _EVENT_WORK)
    events: list[yaml.Event] = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]
    _add_events(events, value)
    events += (yaml.DocumentEndEvent(), yaml.StreamEndEvent())
    out = _BoundedText() if bounded else io.StringIO()
    yaml.emit(events, out, Dumper=yaml.CSafeDumper, allow_unicode=True)
    text = out.getvalue()
    # libyaml closes a document with "..." after a string that ends in blank lines.
    return text[:-4] if text.endswith("\n...\n") else text


def _add_events(events: list[yaml.Event], value: Json) -> None:
    spend(_EVENT_WORK)
    if isinstance(value, dict):
        events.append(yaml.MappingStartEvent(None, None, True))
        for key in in_natural_order(value):
            _add_events(events, key)
            _add_events(events, value[key])
        events.append(yaml.MappingEndEvent())
    elif isinstance(value, list):
        events.append(yaml.SequenceStartEvent(None, None, True))
        for item in value:
            _add_events(events, item)
        events.append(yaml.SequenceEndEvent())
    elif isinstance(value, str):
        spend(len(value) // 8)
        events.append(_string(valid_utf8(value)))
    else:
        events.append(yaml.ScalarEvent(None, None, (True, True), write_plain(value)))


def _string(text: str) -> yaml.ScalarEvent:
    style = None
    if _UNICODE_BREAK.search(text):
        style = '"'
    elif "\n" in text:
        style = "|"
    elif _passes_for_another_type(text):
        style = '"'
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)


def _passes_for_another_type(text: str) -> bool:
    tag = _YAML_1_1.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    return not tag.endswith((":str", ":yaml")) or read_plain(text) != text or _TIME.fullmatch(text) is not None


def in_natural_order(keys: Iterable[str], *, letters_first_after_digit: bool = False) -> list[str]:
    """As go-yaml sorts a map's keys. Its third version puts a letter before a sign or digit if a digit precedes."""
    ordered = sorted(keys)
    if len(ordered) < 2 or all(map(_SORTS_PLAINLY.fullmatch, ordered)):
        spend(len(ordered) + sum(map(len, ordered)) // 64)
        return ordered
    compare = functools.partial(_compare_keys, letters_first_after_digit=letters_first_after_digit)
    return sorted(ordered, key=functools.cmp_to_key(compare))


def _compare_keys(left: str, right: str, letters_first_after_digit: bool) -> int:
    """Orders keys by their first difference: the shorter, then signs, then numbers by value, then letters."""
    shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(left, right, strict=False)))
    spend(8 + len(shared) // 8 + (len(left) + len(right)) // 64)
    ranks = _rank(left, shared), _rank(right, shared)
    flipped = letters_first_after_digit and shared[-1:].isdigit() and {ranks[0][0], ranks[1][0]} == {1, 2}
    return -1 if (ranks[0] < ranks[1]) != flipped else 1


def _rank(key: str, shared: str) -> tuple[int, int, str, int, str]:
    rest = key[len(shared) :]
    if not rest:
        return (0, 0, "", 0, "")
    if rest[0].isalpha():
        return (2, 0, "", 0, rest[0])
    number = key[len(shared.rstrip(_DIGITS)) : len(key) - len(rest.lstrip(_DIGITS))]
    significant = number.lstrip("0")
    return (1, len(significant), significant, len(number), rest[0])
