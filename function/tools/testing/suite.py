"""Reads a test file. Every field is checked, since a misspelt expectation would otherwise pass unnoticed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from function.compose.compiler.expressions import caret
from function.expressions.compile import compile_program
from function.expressions.model import CompileError, Program
from function.tools.cluster.connecting import names_cluster
from function.tools.files.documents import Document, Reader, files_at
from function.tools.report.problems import Location, Problem, UnusableError
from function.tools.report.simulation_rules import SIMULATION_RULES
from function.tools.settling.mishaps import Mishap
from function.tools.settling.stand_in.given import Given, merged
from function.values import Json
from function.values.errors import LimitError
from function.values.hints import describe_type, quote, suggest
from function.values.work import Budget

SUFFIXES = (".test.yaml", ".test.yml")

_FILE_FIELDS = ("composition", "xrd", "functions", "skipSteps", "schemas", "recursive", "tests")
_TEST_FIELDS = ("name", "xr", "observed", "connectionDetails", "environment", "required", "settle", "mishap", "expect")
_EXPECTATIONS = (
    "resources",
    "absent",
    "ready",
    "status",
    "conditions",
    "warnings",
    "assert",
    "snapshot",
    "fatal",
    "noFindings",
)
_VARIABLES = ("resources", "xr", "unready", "deleted", "kept", "warnings", "context")


@dataclass(frozen=True)
class Case:
    """One test, with its files read."""

    test: Document
    xrs: list[Document]
    given: Given
    environment: dict[str, Json]
    required: list[Document]
    expect: Document
    assertions: list[tuple[Document, Program]]
    mishap: Mishap | None
    no_findings: list[str]
    """The rules of `simulate` under which nothing may be found."""

    @property
    def settles(self) -> bool:
        return bool(self.test.at("settle").value or self.mishap or self.no_findings)


def find_files(paths: Sequence[str]) -> list[str]:
    """The test files in the folders. A file that is named directly may have any name."""
    found: dict[Path, str] = {}
    for path in paths:
        for file in files_at(path, recursive=True):
            if file == path or file.endswith(SUFFIXES):
                found.setdefault(Path(file).absolute(), file)
    if not found:
        message = f"no *.test.yaml file is in {', '.join(paths)}. `patchwork test --help` shows how to write one."
        raise UnusableError(Problem(None, message))
    return list(found.values())


def read_suites(file: str, reader: Reader) -> list["Suite"]:
    source = reader.source(file)
    documents = [each for each in source.documents() if each.value is not None]
    if not documents:
        message = "this is empty. A test file has composition and tests."
        raise UnusableError(Problem(Location(source.name, 1, 1), message))
    return [Suite(document, reader) for document in documents]


class Suite:
    """One document of a test file. A mistake in one of its tests is raised only when that test is read."""

    def __init__(self, document: Document, reader: Reader) -> None:
        _check_fields(document, "a test file", _FILE_FIELDS)
        document.required("composition")
        self.document = document
        self.tests = document.at("tests").items()
        if not self.tests:
            raise document.at("tests").error("there are no tests. List at least one under tests.")
        self._reader = reader
        self._files: dict[str, list[Document]] = {}
        self._names: dict[str, Document] = {}

    def path(self, reference: Document) -> str:
        return str(Path(self.document.source.name).parent / reference.text())

    def paths(self, field: str) -> list[str]:
        """Those of a field that takes one, or a list of them."""
        part = self.document.at(field)
        listed = part.items() if isinstance(part.value, list | None) else [part]
        return [each.text() if names_cluster(each.text()) else self.path(each) for each in listed]

    def read(self, reference: Document) -> list[Document]:
        """The documents of the file or folder that a field names. There are none if the field is not set."""
        if reference.value is None:
            return []
        path = self.path(reference)
        if path not in self._files:
            if not reference.text() or not _exists(path):
                siblings = sorted(each.name for each in Path(self.document.source.name).parent.glob("*.y*ml"))
                raise reference.error(f"there is no file {quote(path)}.{suggest(reference.text(), siblings)}")
            self._files[path] = self._reader.read(path)
        return self._files[path]

    def case(self, test: Document) -> Case:
        _check_fields(test, "a test", _TEST_FIELDS)
        first = self._names.setdefault(test.required("name"), test)
        if first is not test:
            raise test.at("name").error(f"the test at line {first.location.line} has this name too. Rename one.")
        _check_expectations(test.at("expect"))
        if not isinstance(settle := test.at("settle").value, bool | None):
            raise test.at("settle").error(f"settle must be true or false, not {describe_type(settle)}")
        given = Given()
        for layer in _layers(test.at("observed")):
            if isinstance(layer.value, str):
                given.add(self.read(layer))
            else:
                given.add_overlays(layer)
        given.add_connection_details(test.at("connectionDetails"))
        return Case(
            xrs=self._xrs(test.at("xr")),
            test=test,
            given=given,
            mishap=None if test.at("mishap").value is None else Mishap.read(test.at("mishap")),
            no_findings=_rules(test.at("expect", "noFindings")),
            environment=test.at("environment").mapping(),
            required=[each for layer in _layers(test.at("required")) for each in self._objects(layer)],
            expect=test.at("expect"),
            assertions=[(each, _compile(each)) for each in _layers(test.at("expect", "assert"), maps=False)],
        )

    def _objects(self, layer: Document) -> list[Document]:
        return self.read(layer) if isinstance(layer.value, str) else [layer]

    def _xrs(self, given: Document) -> list[Document]:
        layers = _layers(given)
        if not layers:
            raise given.error("this test has no xr. Name a file, or write the XR inline.")
        xrs = self._objects(layers[0])
        for layer in layers[1:]:
            xrs = [Document(merged(xr.value, layer.mapping()), xr.source, xr.path) for xr in xrs]
        return xrs


def _rules(part: Document) -> list[str]:
    if part.value is True:
        return list(SIMULATION_RULES)
    if not isinstance(part.value, list | None):
        raise part.error("noFindings must be true, or a list of simulate's rules")
    for item in part.items():
        if item.text() not in SIMULATION_RULES:
            raise item.error(f"simulate has no rule {quote(item.text())}.{suggest(item.text(), SIMULATION_RULES)}")
    return [item.text() for item in part.items()]


def _exists(path: str) -> bool:
    try:
        return Path(path).exists()
    except OSError:
        return False


def _layers(part: Document, *, maps: bool = True) -> list[Document]:
    """The items of a field that takes one value, or a list of them."""
    layers = part.items() if isinstance(part.value, list | None) else [part]
    for layer in layers:
        if not isinstance(layer.value, str | dict if maps else str):
            wanted = "a file's name or a map" if maps else "an expression in quotes"
            raise layer.error(f"this must be {wanted}, not {describe_type(layer.value)}")
    return layers


def _check_fields(part: Document, what: str, known: Sequence[str]) -> None:
    for key in part.mapping():
        if key not in known:
            nested = known is _TEST_FIELDS and key in _EXPECTATIONS
            hint = " Move it under expect." if nested else suggest(key, known)
            raise part.at(key).error(f"{what} has no field {quote(key)}.{hint}")


def _check_object(part: Document, meaning: str) -> None:
    if part.value is None:
        raise part.error(f"this has no value. To say only {meaning}, write {{}}.")
    part.mapping()


def _check_expectations(expect: Document) -> None:
    _check_fields(expect, "expect", _EXPECTATIONS)
    for key, value in expect.mapping().items():
        if value is None:
            raise expect.at(key).error(f"{key} has no value. Give it one, or remove it.")
    for name in expect.at("resources").mapping():
        _check_object(expect.at("resources", name), "that it is rendered")
    for item in expect.at("absent").items():
        item.text()
    expect.at("status").mapping()
    expect.at("snapshot").text()
    _check_outcomes(expect)
    ready = expect.at("ready")
    if not isinstance(ready.value, bool | None):
        raise ready.error(f"ready must be true or false, not {describe_type(ready.value)}")
    stated = [
        key for key, value in expect.mapping().items() if value not in ("", [], {}) or (key, value) == ("warnings", [])
    ]
    if not stated:
        raise expect.error(f"this test expects nothing. Under expect, give one of {', '.join(_EXPECTATIONS)}.")
    if "fatal" in expect.mapping():
        if not expect.at("fatal").text().strip():
            raise expect.at("fatal").error("fatal is empty. Give a part of the message.")
        if others := [key for key in stated if key != "fatal"]:
            raise expect.at(others[0]).error(f"{others[0]} cannot go with fatal, since a fatal result renders nothing")


def _check_outcomes(expect: Document) -> None:
    for name in expect.at("conditions").mapping():
        _check_condition(expect.at("conditions", name))
    for item in expect.at("warnings").items():
        if not item.text().strip():
            raise item.error("this warning is empty. Give a part of the message.")


def _check_condition(part: Document) -> None:
    if isinstance(part.value, dict):
        _check_fields(part, "a condition", ("status", "reason", "message"))
        part = part.at("status")
    if not isinstance(part.value, bool | None) and part.value not in ("True", "False", "Unknown"):
        raise part.error(f"a condition's status is True, False or Unknown, not {quote(part.value)}")


def _compile(assertion: Document) -> Program:
    try:
        with Budget():
            return compile_program(assertion.text(), _VARIABLES)
    except CompileError as error:
        raise assertion.error(f"{error}\n{caret(assertion.text(), error.offset)}") from None
    except LimitError as error:
        raise assertion.error(str(error)) from None
