"""Turns YAML or JSON text into one kind of event stream, so that the rest of reading is the same for both.

JSON is not left to the YAML parser, which refuses surrogate pairs, leading tabs and one object after another.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from function.values.work import spend

_SPACE = re.compile(r"[ \t\r\n]*")
_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}\n]|[^\s,:\[\]{}"]+')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(text: str) -> Iterator[Any]:
    """Yields PyYAML events. Neither parser recurses, so the caller can stop at any depth."""
    return _json_events(text) if _is_json(text) else yaml.parse(text, Loader=yaml.CSafeLoader)


def _is_json(text: str) -> bool:
    decoder = json.JSONDecoder(parse_int=str)
    text = text.strip(" \t\r\n")
    position = 0
    while text.startswith(("{", "["), position):
        spend(2)
        try:
            _, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            return False
        space = _SPACE.match(text, end)
        position = space.end() if space else end
    return position == len(text)


def _json_events(text: str) -> Iterator[Any]:
    spend(text.count("\n") // 2)
    line = line_start = 0
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line, line_start = line + 1, match.end()
            continue
        mark = yaml.Mark("", match.start(), line, match.start() - line_start, None, 0)
        if token == "{":
            yield yaml.MappingStartEvent(None, None, True, mark)
        elif token == "[":
            yield yaml.SequenceStartEvent(None, None, True, mark)
        elif token == "}":
            yield yaml.MappingEndEvent(mark)
        elif token == "]":
            yield yaml.SequenceEndEvent(mark)
        elif token[0] == '"':
            string = _LONE_SURROGATE.sub("\ufffd", json.loads(token)) if "\\" in token else token[1:-1]
            yield yaml.ScalarEvent(None, None, (False, True), string, mark, style='"')
        else:
            yield yaml.ScalarEvent(None, None, (True, False), token, mark)
