"""How every tool prints: results to standard output, problems to standard error, and an exit status for each."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO

import click

from function.tools.report.findings import Finding
from function.tools.report.problems import FatalError, Location, Problem, ToolError
from function.values.hints import printable

_COLOURS = {"error": "red", "breaking": "red", "warning": "yellow", "note": "cyan"}


def print_result(text: str) -> None:
    """Writes UTF-8 whatever the locale, since the result is a file's content."""
    click.echo(text.encode(), nl=False)


def print_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        line = _line(finding.location, finding.rule.severity, finding.message, f" [{finding.rule.name}]")
        print_result(f"{line if takes_colour(sys.stdout) else click.unstyle(line)}\n")


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        _print_aside(_line(problem.location, problem.severity, problem.message))


def print_note(message: str) -> None:
    _print_aside(_line(None, "note", message))


def print_asides(lines: Iterable[str]) -> None:
    for line in lines:
        _print_aside(line)


def report(error: ToolError) -> int:
    """Prints why a tool gave up, and returns the exit status."""
    print_problems(error.problems)
    return 1 if isinstance(error, FatalError) else 2


def _line(location: Location | None, severity: str, message: str, tag: str = "") -> str:
    place = click.style(printable(f"{location or 'patchwork'}:"), bold=True)
    # A message goes on in indented lines, such as the caret under an expression. Any other break is a user's text.
    first, *rest = map(printable, message.split("\n  "))
    tag = tag and click.style(tag, dim=True)
    return "\n  ".join([f"{place} {click.style(f'{severity}:', fg=_COLOURS[severity], bold=True)} {first}{tag}", *rest])


def _print_aside(line: str) -> None:
    click.echo(line, err=True, color=takes_colour(sys.stderr))


def takes_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")
