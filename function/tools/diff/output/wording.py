"""The words that the text and Markdown reports share."""

import json

from function.tools.diff.model import Action, Change, Group, Report
from function.values import Json
from function.values.hints import counted, printable

VERDICTS = {
    Action.DELETED: "DELETED",
    Action.KIND: "KIND CHANGES",
    Action.GROUP: "GROUP CHANGES",
    Action.EXTERNAL_NAME: "EXTERNAL NAME CHANGES",
    Action.MAYBE_DELETED: "MAY BE DELETED",
    Action.STUCK: "MAY WAIT FOR EVER",
}
FATAL = "NEW fails, so nothing is applied"

_MOST_NAMED, _MOST_NAMED_IF_UNSAFE = 5, 50


def what_happens(change: Change) -> str:
    return VERDICTS.get(change.action, change.action.value)


def subject(change: Change) -> str:
    return printable(change.name) or ("resources of the XR" if change.action.loses else "the XR")


def value(given: Json) -> str:
    """Whole, since the difference may be at its end."""
    return printable(json.dumps(given, ensure_ascii=False, sort_keys=True))


def named(group: Group) -> tuple[list[str], str]:
    """The XRs to list, and words for the rest."""
    most = _MOST_NAMED_IF_UNSAFE if group.effect.unsafe else _MOST_NAMED
    rest = len(group.xrs) - most
    return [printable(name) for name in group.xrs[:most]], f" and {rest:,} more" if rest > 0 else ""


def headline(report: Report) -> str:
    affected = sum(len(group.xrs) for group in report.groups if group.effect.differs)
    if not affected:
        return f"No difference for {counted(report.total, 'XR')}"
    return f"{affected:,} of {counted(report.total, 'XR')} affected"


def totals(report: Report) -> list[tuple[str, bool]]:
    """Each count, and whether it is severe."""
    counts = [
        (f"{count:,} {action.value}" if index else f"{counted(count, 'resource')} {action.value}", action.loses)
        for index, (action, count) in enumerate(report.tally())
    ]
    failing = sum(len(group.xrs) for group in report.groups if group.effect.errors)
    return counts + [(f"{counted(failing, 'XR')} failing", True)] * bool(failing)
