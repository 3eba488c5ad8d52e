"""Writes YAML in the layout of kubectl and the Crossplane CLI, with every string safe from being misread."""

import functools
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

import yaml

from function.tools.files.scalars import read_plain, write_plain
from function.values import Json

_YAML_1_1 = yaml.resolver.Resolver()
_TIME = re.compile(
    r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt ][0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}(?:\.[0-9]+)?(?:Z|[-+][0-9:]{5})?)?"
    r"|[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?"
)
_UNICODE_BREAK = re.compile("[\x85\u2028\u2029]")
_DIGITS = "0123456789"


def to_yaml(documents: Iterable[Json]) -> str:
    """Each document after a `---` line. Control characters come out as escapes."""
    return "".join(f"---\n{_document(value)}" for value in documents)


def _document(value: Json) -> str:
    events = [
        yaml.StreamStartEvent(),
        yaml.DocumentStartEvent(),
        *_events(value),
        yaml.DocumentEndEvent(),
        yaml.StreamEndEvent(),
    ]
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True)
    # libyaml closes a document with "..." after a string that ends in blank lines.
    return text[:-4] if text.endswith("\n...\n") else text


def _events(value: Json) -> Iterator[yaml.Event]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True)
        for key in sorted(value, key=functools.cmp_to_key(_compare_keys)):
            yield _string(key)
            yield from _events(value[key])
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True)
        for item in value:
            yield from _events(item)
        yield yaml.SequenceEndEvent()
    elif isinstance(value, str):
        yield _string(value)
    else:
        yield yaml.ScalarEvent(None, None, (True, True), write_plain(value))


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


def _compare_keys(left: str, right: str) -> int:
    """Orders keys by their first difference: the shorter, then signs, then numbers by value, then letters."""
    shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(left, right, strict=False)))
    return -1 if _rank(left, shared) < _rank(right, shared) else 1


def _rank(key: str, shared: str) -> tuple[int, int, str, int, str]:
    rest = key[len(shared) :]
    if not rest:
        return (0, 0, "", 0, "")
    if rest[0].isalpha():
        return (2, 0, "", 0, rest[0])
    number = key[len(shared.rstrip(_DIGITS)) : len(key) - len(rest.lstrip(_DIGITS))]
    significant = number.lstrip("0")
    return (1, len(significant), significant, len(number), rest[0])
