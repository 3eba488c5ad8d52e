"""The report for a terminal. It always has colour, which the caller strips where it does not belong."""

import textwrap
from collections.abc import Iterator

from click import style

from function.tools.diff.model import Action, Change, Group, Report
from function.tools.diff.output import wording
from function.tools.report.field_changes import ABSENT, FieldChange
from function.tools.report.problems import Problem
from function.values.fieldpath import format_path
from function.values.hints import counted, printable

_MARKS = {
    Action.DELETED: ("-", "red"),
    Action.KIND: ("!", "red"),
    Action.GROUP: ("!", "red"),
    Action.MAYBE_DELETED: ("?", "red"),
    Action.EXTERNAL_NAME: ("!", "red"),
    Action.STUCK: ("!", "red"),
    Action.KEPT: ("=", "yellow"),
    Action.WAITS: ("?", "yellow"),
    Action.CREATED: ("+", "green"),
    Action.CHANGED: ("~", "yellow"),
    Action.UNSURE: ("?", "magenta"),
}
_INDENT = " " * 6
_VARIES = "  (varies)"


def as_text(report: Report, width: int) -> str:
    lines = [line for group in report.groups for line in (*_group(group, width), "")]
    counts = wording.totals(report)
    headline = wording.headline(report) + (":" if counts else ".")
    styled = [style(text, fg="red", bold=True) if grave else text for text, grave in counts]
    if len(headline) + sum(len(text) + 2 for text, _ in counts) <= width:
        lines.append(f"{style(headline, bold=True)} {', '.join(styled)}".rstrip())
    else:
        lines += [style(headline, bold=True), *(f"  {text}" for text in styled)]
    lines += [style(line, dim=True) for note in report.notes for line in _wrapped(note, "", width)]
    return "".join(f"{line}\n" for line in lines)


def _group(group: Group, width: int) -> Iterator[str]:
    names, rest = wording.named(group)
    count = f"{counted(len(group.xrs), 'XR')}: " if len(group.xrs) > 1 else ""
    yield from (style(line, bold=True) for line in _wrapped(count + ", ".join(names) + rest, "", width))
    if group.varying or group.messages_vary:
        yield from (style(line, dim=True) for line in _wrapped(f"What varies is shown for {names[0]}.", "  ", width))
    for change in group.effect.changes:
        yield from _change(change, group, width)
    if group.effect.errors:
        yield style(f"  x {wording.FATAL}", fg="red", bold=True)
    for problem in group.effect.errors:
        yield from _problem(problem, width)
    for problem in group.effect.warnings:
        yield style("  ! warning", fg="yellow")
        yield from _problem(problem, width)


def _change(change: Change, group: Group, width: int) -> Iterator[str]:
    mark, colour = _MARKS[change.action]
    name, what_happens = f"  {mark} {wording.subject(change)}", wording.what_happens(change)
    kind = f" ({printable(change.kind)})" if change.kind else ""
    told = style(what_happens, fg=colour, bold=change.action.loses)
    if len(f"{name}{kind} {what_happens}") <= width:
        yield f"{style(name, fg=colour, bold=True)}{kind} {told}"
    else:
        yield f"{style(name, fg=colour, bold=True)} {told}"
        yield from _wrapped(change.kind, _INDENT, width)
    yield from _wrapped(change.detail, _INDENT, width)
    for field in change.fields:
        varies = _VARIES if (change.name, field.path) in group.varying else ""
        yield from _field(field, varies, width, marked=change.action is not Action.CREATED)


def _field(field: FieldChange, varies: str, width: int, *, marked: bool) -> Iterator[str]:
    path, aside = f"{_INDENT}{format_path(field.path)}:", varies and style(varies, dim=True)
    both = ("-", field.old, "red"), ("+", field.new, "green")
    sides = [(mark, wording.value(side), colour) for mark, side, colour in both if side is not ABSENT]
    lead = f"{sides[0][0]} " if marked and len(sides) == 1 else ""
    if len(f"{path} {lead}{' → '.join(text for _, text, _ in sides)}{varies}") <= width:
        yield f"{path} {' → '.join(style(lead + text, fg=colour) for _, text, colour in sides)}{aside}"
        return
    yield path + aside
    room = max(width - len(_INDENT) - 4, 20)
    for mark, text, colour in sides:
        for start in range(0, len(text), room):
            yield style(f"{_INDENT}  {' ' if start else mark} {text[start : start + room]}", fg=colour)


def _problem(problem: Problem, width: int) -> Iterator[str]:
    first, *rest = problem.message.split("\n  ")
    yield from _wrapped(f"{problem.location or 'patchwork'}: {first}", _INDENT, width)
    yield from (f"{_INDENT}  {printable(line)}" for line in rest)


def _wrapped(text: str, indent: str, width: int) -> list[str]:
    lines = textwrap.wrap(printable(text), max(width - len(indent), 20), break_long_words=False, break_on_hyphens=False)
    return [indent + line for line in lines]
