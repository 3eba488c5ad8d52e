"""Findings for programs to read: JSON, SARIF 2.1.0, and the annotations of GitHub Actions."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from function.tools.report.findings import Finding
from function.tools.report.problems import Location, Problem
from function.values import Json
from function.values.hints import printable

FORMATS = ("text", "json", "sarif", "github")

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SARIF_LEVELS = {"breaking": "error", "error": "error", "warning": "warning", "note": "note"}
_GITHUB_LEVELS = _SARIF_LEVELS | {"note": "notice"}
_GITHUB_TEXT = str.maketrans({"%": "%25", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_TEXT | str.maketrans({":": "%3A", ",": "%2C"})


def to_json(findings: Sequence[Finding]) -> str:
    return _dump(
        [
            {
                "rule": finding.rule.name,
                "severity": finding.rule.severity,
                "file": finding.location.file,
                "line": finding.location.line,
                "column": finding.location.column,
                "message": finding.message,
            }
            for finding in findings
        ]
    )


def to_sarif(findings: Sequence[Finding], problems: Sequence[Problem] = ()) -> str:
    """`problems` are what kept a file from being checked."""
    # Reading the metadata of packages is slow to import.
    from importlib.metadata import version

    rules = {finding.rule.name: finding.rule for finding in findings}
    # A finding that is in doubt is a note, whatever its rule.
    rules |= {finding.rule.name: finding.rule for finding in findings if finding.rule.severity != "note"}
    driver = {
        "name": "patchwork",
        "version": version("function-patchwork"),
        "rules": [
            {
                "id": rule.name,
                "shortDescription": {"text": rule.summary},
                "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
            }
            for rule in rules.values()
        ],
    }
    invocation = {
        "executionSuccessful": all(problem.severity != "error" for problem in problems),
        "toolExecutionNotifications": [_sarif_entry(each.severity, each.location, each.message) for each in problems],
    }
    results = [
        {"ruleId": each.rule.name, **_sarif_entry(each.rule.severity, each.location, each.message)} for each in findings
    ]
    run = {"tool": {"driver": driver}, "invocations": [invocation], "columnKind": "unicodeCodePoints"}
    return _dump({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run | {"results": results}]})


def to_github(findings: Sequence[Finding], problems: Sequence[Problem] = ()) -> str:
    return "".join(
        [_annotation(each.rule.severity, each.location, each.message, each.rule.name) for each in findings]
        + [_annotation(each.severity, each.location, each.message, "patchwork") for each in problems]
    )


def _dump(value: Json) -> str:
    return json.dumps(value, indent=2) + "\n"


def _sarif_entry(severity: str, location: Location | None, message: str) -> dict[str, Json]:
    # A viewer would take [text](target) for a link, and {0} for a placeholder.
    if "](" in message:
        message = re.sub(r"[\\\[\]]", r"\\\g<0>", message)
    if re.search(r"\{\d+\}", message):
        message = re.sub(r"[{}]", r"\g<0>\g<0>", message)
    entry: dict[str, Json] = {"level": _SARIF_LEVELS[severity], "message": {"text": message}}
    if location:
        path = _from_here(location.file)
        uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
        place: dict[str, Json] = {"artifactLocation": {"uri": uri}}
        if location.line:
            place["region"] = {"startLine": location.line, "startColumn": location.column or 1}
        entry["locations"] = [{"physicalLocation": place}]
    return entry


def _annotation(severity: str, location: Location | None, message: str, title: str) -> str:
    place = {"file": _from_here(location.file), "line": location.line, "col": location.column} if location else {}
    properties = ",".join(
        f"{name}={_escaped(str(value), _GITHUB_PROPERTY)}" for name, value in {**place, "title": title}.items() if value
    )
    return f"::{_GITHUB_LEVELS[severity]} {properties}::{_escaped(message, _GITHUB_TEXT)}\n"


def _escaped(text: str, table: dict[int, str]) -> str:
    return printable(text.translate(table))


def _from_here(file: str) -> Path:
    """Code hosts match a finding to a file by its path in the repository."""
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
