"""How every tool prints: results to standard output, problems to standard error, and an exit status for each."""

import os
import sys
from collections.abc import Iterable

import click

from function.tools.problems import FatalError, Problem, ToolError
from function.values.hints import printable

_COLOURS = {"error": "red", "warning": "yellow"}


def print_result(text: str) -> None:
    """Writes UTF-8 whatever the locale, since the result is a file's content."""
    click.echo(text.encode(), nl=False)


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        place = click.style(printable(f"{problem.location or 'patchwork'}:"), bold=True)
        severity = click.style(f"{problem.severity}:", fg=_COLOURS[problem.severity], bold=True)
        # Only the engine breaks lines, to set a caret under an expression. The indent shows that they go on.
        message = "\n  ".join(map(printable, problem.message.split("\n  ")))
        colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
        click.echo(f"{place} {severity} {message}", err=True, color=colour)


def report(error: ToolError) -> int:
    """Prints why a tool gave up, and returns the exit status."""
    print_problems(error.problems)
    return 1 if isinstance(error, FatalError) else 2
