"""The comment `# patchwork: ignore RULE`, which silences a rule on its own line and on the next.

A Go template is a string, so there it is written `{{/* patchwork: ignore RULE */}}`.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile

import yaml

from function.tools.files.documents import Source
from function.tools.files.strings import LINE_BREAK
from function.tools.report.findings import Finding, Rule
from function.tools.report.problems import Location
from function.values.hints import quote, suggest
from function.values.yaml import events as yamlevents

UNKNOWN_RULE = Rule("unknown-rule", "warning", "An ignore comment names no rule that exists.")

_COMMENT = re.compile(
    r"(?:(?<!\S)#+|(?P<in_template>/\*))\s*patchwork:\s*ignore(?![\w-]):?\s*"
    r"(?P<names>[\w-]+(?:\s*,\s*[\w-]+)*)?(?P<rest>.*)"
)

_Position = tuple[int, int]


def without_ignored(findings: Iterable[Finding], source: Source, rules: Collection[str]) -> list[Finding]:
    """The source's findings that no comment silences, and one more for each name in a comment that is no rule."""
    findings = list(findings)
    if "patchwork:" not in source.text:
        return findings
    lines = LINE_BREAK.split(source.text)
    silenced: set[tuple[int | None, str]] = set()
    for number, comment in _comments(source.text, lines):
        location = Location(source.name, number, comment.start() + 1)
        names = re.findall(r"[\w-]+", comment["names"] or "")
        if not names:
            message = "this comment names no rule, so it silences nothing. Write: # patchwork: ignore RULE"
            findings.append(Finding(UNKNOWN_RULE, location, message))
        findings += [
            Finding(UNKNOWN_RULE, location, f"there is no rule {quote(name)}.{suggest(name, rules)}")
            for name in names
            if name not in rules and name != UNKNOWN_RULE.name
        ]
        # The rest is the author's reason, unless it goes on with rules.
        names += takewhile(lambda word: word in rules, comment["rest"].replace(",", " ").split())
        silenced.update((line, name) for line in (number, _next_line(lines, number)) for name in names)
    return [finding for finding in findings if (finding.location.line, finding.rule.name) not in silenced]


def _comments(text: str, lines: list[str]) -> Iterator[tuple[int, re.Match[str]]]:
    strings = list(_strings(text))
    for index, line in enumerate(lines):
        column = 0
        while match := _COMMENT.search(line, column):
            if match["in_template"] or not any(start <= (index, match.start()) < end for start, end in strings):
                yield index + 1, match
                break
            column = match.start() + 1


def _strings(text: str) -> Iterator[tuple[_Position, _Position]]:
    """Where the strings that look like our comment start and end, counted from 0."""
    for event in yamlevents.parse(text):
        if isinstance(event, yaml.ScalarEvent) and "patchwork:" in event.value and (start := event.start_mark):
            # A comment may follow the | that opens a block. Only JSON has no end marks, and it has no comments.
            first = (start.line + 1, 0) if event.style in ("|", ">") else (start.line, start.column)
            yield first, (event.end_mark.line, event.end_mark.column) if event.end_mark else (start.line + 1, 0)


def _next_line(lines: list[str], number: int) -> int:
    """Comments may be stacked above a line."""
    while number < len(lines) and lines[number].lstrip().startswith("#"):
        number += 1
    return number + 1
