"""The results as text for a person: each failure with its diff, then each file, the coverage and the total."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from click import style

from function.tools.report.field_changes import ABSENT, FieldChange
from function.tools.report.problems import Location
from function.tools.testing.coverage import KINDS, Coverage
from function.tools.testing.results import Result
from function.values import Json
from function.values.fieldpath import format_path
from function.values.hints import printable
from function.values.yaml.writer import dumps

UNLIMITED = 1_000_000

_MOST_DIFFERENCES = 20
_LONGEST_INLINE = 100


def text_report(results: list[Result], written: Sequence[str], coverage: Coverage | None, width: int) -> str:
    """With colour, which the caller removes where it is not wanted."""
    lines: list[str] = []
    for result in results:
        if result.warnings or not result.passed:
            word = "WARN " if result.passed else "ERROR" if result.mistakes else "FAIL "
            word = style(word, fg="yellow" if result.passed else "red", bold=True)
            title = [style(each, bold=True) for each in _wrapped(result.name or result.file, 6, width)]
            lines += [f"{word} {title[0].replace(' ' * 6, '', 1)}", *title[1:], *details(result, width), ""]
    lines += _files(results, width)
    lines += [f"{style('+', fg='cyan')} wrote {printable(path)}" for path in written]
    if coverage:
        lines += _coverage(coverage, width)
    colour = "green" if all(each.passed for each in results) else "red"
    return "\n".join([*lines, "", style(_tally(results), fg=colour, bold=True), ""])


def details(result: Result, width: int = UNLIMITED) -> Iterator[str]:
    for mistake in result.mistakes:
        yield from _located(mistake.location, mistake.message, width)
    for failure in result.failures:
        yield from _located(failure.location, failure.message, width)
        for change in failure.differences[:_MOST_DIFFERENCES]:
            yield from _difference(change, width)
        if (more := len(failure.differences) - _MOST_DIFFERENCES) > 0:
            yield style(f"    and {more} more", dim=True)
    for warning in result.warnings:
        yield from _located(warning.location, f"warning: {warning.message}", width)


def _located(location: Location | None, message: str, width: int) -> Iterator[str]:
    place = printable(f"{location or 'patchwork'}:")
    # A message goes on in indented lines. Any other break is a user's text.
    first, *rest = map(printable, message.split("\n  "))
    if len(f"  {place} {first}") <= width:
        yield f"  {style(place, fg='cyan')} {first}"
    else:
        yield f"  {style(place, fg='cyan')}"
        yield from _wrapped(first, 4, width)
    # Wrapping would take a caret from under its expression.
    pointing = bool(rest) and rest[-1].strip() == "^"
    for line in rest:
        yield from _wrapped(line, 4, UNLIMITED if pointing else width)


def _wrapped(text: str, indent: int, width: int) -> list[str]:
    text, margin = printable(text), " " * indent
    lines = textwrap.wrap(text, max(width - indent, 20), break_long_words=False, break_on_hyphens=False)
    return [margin + line for line in lines or [""]]


def _difference(change: FieldChange, width: int) -> Iterator[str]:
    yield f"    {format_path(change.path)}"
    for label, value, colour in (("- expected", change.old, "red"), ("+ rendered", change.new, "green")):
        first, *rest = _lines_of(value, min(width - 18, _LONGEST_INLINE))
        yield style(f"      {label}  {first}", fg=colour)
        yield from (style(f"      {label[0]:<10}  {line}", fg=colour) for line in rest)


def _lines_of(value: Json, room: int) -> list[str]:
    if value is ABSENT:
        return ["(absent)"]
    text = json.dumps(value, ensure_ascii=False)
    if len(text) > room and isinstance(value, dict | list):
        return [printable(line) for line in dumps(value, bounded=False).rstrip("\n").split("\n")]
    return [printable(text)]


def _files(results: list[Result], width: int) -> Iterator[str]:
    files = [(printable(file), list(own)) for file, own in groupby(results, lambda each: each.file)]
    column = max(len(file) for file, _ in files)
    aligned = all(column + len(_tally(own)) + 4 <= width for _, own in files)
    for file, own in files:
        mark = style("✓", fg="green") if all(each.passed for each in own) else style("✗", fg="red")
        gap = "  " if len(file) + len(_tally(own)) + 4 <= width else "\n    "
        yield f"{mark} {file.ljust(column if aligned else 0)}{gap}{style(_tally(own), dim=True)}"


def _tally(results: list[Result]) -> str:
    counts = Counter("error" if each.mistakes else "failed" if each.failures else "passed" for each in results)
    words = {"error": "error" if counts["error"] == 1 else "errors", "failed": "failed", "passed": "passed"}
    return ", ".join(f"{counts[key]} {word}" for key, word in words.items() if counts[key])


def _coverage(coverage: Coverage, width: int) -> Iterator[str]:
    yield from ("", style("Coverage", bold=True))
    for covered in coverage.compositions.values():
        reached, total = covered.count()
        share = style(f"{100 * reached // total if total else 100:>3}%", fg="green" if reached == total else "yellow")
        counts = {kind: covered.count(kind) for kind in KINDS}
        parts = ", ".join(f"{some}/{every} {kind}" for kind, (some, every) in counts.items() if every)
        yield f"{share} {printable(covered.file)}"
        yield from (style(line, dim=True) for line in _wrapped(parts, 5, width) if parts)
        for location, gap in covered.gaps():
            yield from (f"   {line}" for line in _located(location, gap, width - 3))
