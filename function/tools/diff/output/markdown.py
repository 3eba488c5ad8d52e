"""The report for a pull request. Whatever comes from a user's file is inside code, where it cannot be markup."""

import re
from collections.abc import Iterator

from function.tools.diff.model import Change, Group, Report
from function.tools.diff.output import wording
from function.tools.report.field_changes import ABSENT
from function.values.fieldpath import format_path
from function.values.hints import counted, printable


def as_markdown(report: Report) -> str:
    counts = ", ".join(f"**{text}**" if grave else text for text, grave in wording.totals(report))
    blocks = [f"### {wording.headline(report)}", counts]
    blocks += [block for group in report.groups for block in _group(group)]
    blocks += ["> " + re.sub(r'".*"', lambda name: _code(name[0]), note) for note in report.notes]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _group(group: Group) -> Iterator[str]:
    names, rest = wording.named(group)
    yield f"#### {counted(len(group.xrs), 'XR')}"
    yield ", ".join(map(_code, names)) + rest
    if group.varying or group.messages_vary:
        yield f"What varies is shown for {_code(names[0])}."
    for change in group.effect.changes:
        what_happens = f"**{wording.what_happens(change)}**" if change.action.loses else wording.what_happens(change)
        subject = _code(change.name) if change.name else wording.subject(change)
        kind = f" ({_code(change.kind)})" if change.kind else ""
        yield f"- {subject}{kind} {what_happens}" + (f": {_code(change.detail)}" if change.detail else "")
        if change.fields:
            yield _fenced("diff", list(_fields(change, group)))
    for title, problems in ((f"**{wording.FATAL}**", group.effect.errors), ("Warnings", group.effect.warnings)):
        if problems:
            yield f"- {title}"
            yield _fenced("text", [line for problem in problems for line in str(problem).split("\n  ")])


def _fields(change: Change, group: Group) -> Iterator[str]:
    for field in change.fields:
        varies = "  (varies)" if (change.name, field.path) in group.varying else ""
        for mark, side in (("-", field.old), ("+", field.new)):
            if side is not ABSENT:
                yield f"{mark} {format_path(field.path)}: {wording.value(side)}{varies}"


def _code(text: str) -> str:
    text = printable(text)
    ticks, space = _ticks(text, 1), " " if "`" in text else ""
    return f"{ticks}{space}{text}{space}{ticks}"


def _fenced(language: str, lines: list[str]) -> str:
    """Indented, to belong to the list item before it."""
    fence = _ticks(" ".join(lines), 3)
    return "\n".join(f"  {printable(line)}" for line in (fence + language, *lines, fence))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
