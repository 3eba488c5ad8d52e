"""Reading a template's output as Kubernetes reads a stream of YAML or JSON documents."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from function.values import Json
from function.values.errors import BadValueError
from function.values.go import json as gojson
from function.values.work import spend
from function.values.yaml.blocks import UnusualError, read_blocks
from function.values.yaml.reader import GoBuilder, Marks, YamlError

_SEPARATOR = re.compile(r"\n---(.*)")
_JSON_START = re.compile(r"\s{0,1023}+\{")
_SPACE = re.compile(r"[ \t\r\n]*")
_REST_OF_LINE = re.compile(r"[^\S\n]*\n?")
_JSON = json.JSONDecoder(parse_int=str)
_DOCUMENT_WORK = 10


class OutputError(Exception):
    """The output is wrong at that offset."""

    def __init__(self, message: str, offset: int, *, may_quote: bool = False) -> None:
        super().__init__(message)
        self.offset = offset
        self.may_quote = may_quote
        """Whether the message may have text of the output in it."""


@dataclass(slots=True)
class OutputDocument:
    value: Json
    start: int
    """Its offset in the output."""
    text: str

    @property
    def first_line(self) -> int:
        """The offset in the output of the first thing in it that is no comment."""
        skipped = re.match(r"(?:\s|#.*+)*+", self.text)
        return self.start + (skipped.end() if skipped else 0)

    def with_marks(self) -> tuple[Json, Marks]:
        """Read again, and with where each key and item is in `text`."""
        marks: Marks = {}
        return GoBuilder(marks).first(self.text), marks


def read_documents(output: str) -> Iterator[OutputDocument]:
    """Those that are not empty."""
    start = 0
    if _JSON_START.match(output):
        documents, start = _leading_json(output)
        yield from documents
    # With a break before it, the first line can be a separator too. Offsets in `lines` are one too high.
    lines = "\n" + output[start:]
    position = 1
    for separator in chain(_SEPARATOR.finditer(lines), [None]):
        spend(2)
        text = lines[position : separator.start() + 1 if separator else None]
        if text and (value := _read_yaml(text, start + position - 1)) is not None:
            yield OutputDocument(value, start + position - 1, text)
        if separator:
            if separator[1].strip()[:1] not in ("", "#"):
                message = 'invalid YAML: only a comment may follow "---". Did a "-}}" remove the line break after it?'
                raise OutputError(message, start + separator.start())
            position = separator.end() + 1


def _leading_json(output: str) -> tuple[list[OutputDocument], int]:
    """The JSON values that the output starts with, and where YAML takes over. After two of them, it cannot."""
    documents: list[OutputDocument] = []
    end = 0
    # Finding where a value ends builds it.
    spend(output.count("[") + output.count("{"))
    while (space := _SPACE.match(output, end)) and space.end() < len(output):
        spend(_DOCUMENT_WORK)
        start = space.end()
        try:
            text = output[start : _JSON.raw_decode(output, start)[1]]
            documents.append(OutputDocument(gojson.loads(text), start, text))
        except (ValueError, RecursionError, BadValueError):
            if len(documents) > 1:
                raise OutputError("invalid JSON: after two JSON documents, all must be JSON", start) from None
            break
        end = start + len(text)
    rest = _REST_OF_LINE.match(output, end)
    is_all = not output[end:].strip(" \t\r\n")
    return [each for each in documents if each.value is not None], len(
        output
    ) if is_all else rest.end() if rest else end


def _read_yaml(text: str, start: int) -> Json:
    # `read_blocks` counts by the line, and each dash of a line may start a list.
    spend(_DOCUMENT_WORK + text.count("\n") + 2 * text.count("- "))
    whole_lines = text if text.endswith("\n") else text + "\n"
    try:
        return read_blocks(whole_lines)
    except UnusualError:
        pass
    try:
        return GoBuilder().first(whole_lines)
    except YamlError as error:
        offset = sum(len(line) + 1 for line in text.split("\n")[: error.line - 1]) + error.column - 1
        # The line numbers in the message would be the document's, and mislead.
        message = re.sub(r" that starts on line \d+", "", str(error))
        raise OutputError(message, start + min(offset, len(text)), may_quote="invalid YAML" not in message) from None
