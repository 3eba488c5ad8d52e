"""Reads files, folders and standard input into documents that can say where each of their parts was written."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from function.tools.files.strings import Strings
from function.tools.files.templated import blaming_template
from function.tools.report.problems import Location, Problem, UnusableError
from function.values import Json
from function.values.hints import describe_type, did_you_mean
from function.values.yaml.blocks import read_file
from function.values.yaml.reader import Builder, Marks, YamlError, position_after

STDIN = "-"
SUFFIXES = (".yaml", ".yml", ".json")

Key = str | int
T = TypeVar("T")


@dataclass(frozen=True)
class Source:
    """The text of one file."""

    name: str
    text: str

    def documents(self) -> list["Document"]:
        """Every document, as it is written."""
        return [Document(value, self, (index,)) for index, value in enumerate(self._build(None))]

    def locate(self, path: tuple[Key, ...]) -> Location:
        value, marks = self._marked
        location = Location(self.name)
        for key in path:
            mark = marks.get(id(value), {}).get(key)
            if mark is None or not _holds(value, key):
                break
            value, location = value[key], Location(self.name, mark.line + 1, mark.column + 1)
        return location

    def locate_within(self, path: tuple[Key, ...], offset: int) -> Location:
        entry = self.locate(path)
        found = entry.line and entry.column and self._strings.position((entry.line - 1, entry.column - 1), offset)
        return Location(self.name, found[0] + 1, found[1] + 1) if found else entry

    @cached_property
    def _strings(self) -> Strings:
        return Strings(self.text)

    @cached_property
    def _marked(self) -> tuple[Json, Marks]:
        # Most files never need a location, so the marks come from a second reading.
        marks: Marks = {}
        return self._build(marks), marks

    def _build(self, marks: Marks | None) -> list[Json]:
        try:
            return read_file(self.text) if marks is None else Builder(marks).build(self.text)
        except YamlError as error:
            problem = Problem(Location(self.name, error.line, error.column), str(error))
            raise UnusableError(blaming_template(problem, self.text)) from None


@dataclass(frozen=True, init=False)
class Document:
    """A document, or a part of one. `path` starts with the document's number in its file.

    The typed readers raise an UnusableError that points at a value of the wrong type.
    """

    value: Json
    source: Source
    path: tuple[Key, ...]

    def __init__(self, value: Json, source: Source, path: tuple[Key, ...]) -> None:
        # Twice as fast as a frozen dataclass's own, and a run makes hundreds.
        fields = self.__dict__
        fields["value"], fields["source"], fields["path"] = value, source, path

    def at(self, *path: Key) -> "Document":
        """The part at a path. Its value is None if it is absent."""
        value = self.value
        for key in path:
            value = value.get(key) if type(value) is dict else value[key] if _holds(value, key) else None
        return Document(value, self.source, self.path + path)

    @property
    def location(self) -> Location:
        """Where this part is written or, if it is absent, its nearest parent."""
        return self.source.locate(self.path)

    def location_at(self, offset: int | None) -> Location:
        """Where a character of this string is written. With no offset or no string, where the part is."""
        if offset is None or type(self.value) is not str:
            return self.location
        return self.source.locate_within(self.path, offset)

    @property
    def kind(self) -> Json:
        return self.value.get("kind") if isinstance(self.value, dict) else None

    @property
    def group(self) -> str:
        return str(self.at("apiVersion").value).rpartition("/")[0]

    def error(self, message: str) -> UnusableError:
        return UnusableError(Problem(self.location, message))

    def warning(self, message: str) -> Problem:
        return Problem(self.location, message, "warning")

    def text(self) -> str:
        return self._typed(str)

    def mapping(self) -> dict[str, Json]:
        return self._typed(dict)

    def texts(self) -> dict[str, str]:
        return {key: self.at(key).text() for key in self.mapping()}

    def items(self) -> list["Document"]:
        return [self.at(index) for index in range(len(self._typed(list)))]

    def required(self, *path: str) -> str:
        """The string at a path, which may not be absent or empty."""
        found = self.value
        for key in path:
            found = found.get(key) if type(found) is dict else None
        if found and type(found) is str:
            return found
        part = self
        for key in path:
            siblings = part.mapping()
            part = part.at(key)
            if key not in siblings:
                near = [each for each in siblings if abs(len(each) - len(key)) <= 2 and did_you_mean(each, [key])]
                if near:
                    raise Document(None, self.source, (*part.path[:-1], near[0])).error(
                        f"{part._field} is missing, and {near[0]} is set.{did_you_mean(near[0], [key])}"
                    )
        if not part.text():
            raise part.error(f"{part._field} is missing")
        return part.text()

    @property
    def _field(self) -> str:
        steps = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.path[1:])
        return "".join(steps).removeprefix(".") or "this document"

    def _typed(self, wanted: type[T]) -> T:
        if self.value is None:
            return wanted()
        if isinstance(self.value, wanted):
            return self.value
        advice = ". Put it in quotes." if wanted is str and isinstance(self.value, int | float) else ""
        raise self.error(f"{self._field} must be {describe_type(wanted())}, not {describe_type(self.value)}{advice}")


class Reader:
    """Reads the paths of one command, several of which may be standard input."""

    def read(self, path: str, *, recursive: bool = False) -> list[Document]:
        """The documents at a path, without the empty ones, and with lists replaced by their items."""
        sources = [self.source(file) for file in files_at(path, recursive=recursive)]
        return [item for source in sources for document in source.documents() for item in unlisted(document)]

    def source(self, file: str) -> Source:
        name = "<stdin>" if file == STDIN else file
        try:
            return Source(name, (self._stdin if file == STDIN else Path(file).read_bytes()).decode("utf-8-sig"))
        except OSError as error:
            raise _unreadable(name, error) from None
        except UnicodeDecodeError as error:
            location = Location(name, *position_after(error.object[: error.start]))
            raise UnusableError(Problem(location, "this is not UTF-8 text. Save the file as UTF-8.")) from None

    @cached_property
    def _stdin(self) -> bytes:
        return sys.stdin.buffer.read() if sys.stdin else b""


def files_at(path: str, *, recursive: bool = False) -> list[str]:
    """The path itself or, for a folder, its YAML and JSON files in order of name. Hidden ones are left out."""
    try:
        if path == STDIN or not Path(path).is_dir():
            return [path]
        files = [str(file) for file in _walk(Path(path), recursive)]
    except OSError as error:
        raise _unreadable(path, error) from None
    if not files:
        raise UnusableError(Problem(Location(path), "this folder has no .yaml, .yml or .json file"))
    return files


def _walk(folder: Path, recursive: bool) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            if entry.suffix.lower() in SUFFIXES:
                yield entry
        elif recursive and not entry.is_symlink():
            yield from _walk(entry, recursive)


def unlisted(document: Document) -> Iterator[Document]:
    if isinstance(document.value, list):
        for item in document.items():
            yield from unlisted(item)
    elif document.kind == "List" or (str(document.kind).endswith("List") and "items" in document.value):
        for item in document.at("items").items():
            yield from unlisted(item)
    elif document.value is not None:
        yield document


def _holds(value: Json, key: Key) -> bool:
    if isinstance(value, list):
        return isinstance(key, int) and 0 <= key < len(value)
    return isinstance(value, dict) and key in value


def _unreadable(name: str, error: OSError) -> UnusableError:
    return UnusableError(Problem(Location(name), f"cannot read this: {error.strerror}"))
