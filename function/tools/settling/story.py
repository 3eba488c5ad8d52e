"""Tells what each reconcile did, and why the XR did not end complete and ready."""

from collections.abc import Iterator

from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import held_back, waits
from function.tools.report.problems import Problem
from function.tools.settling.judging.unrest import is_ready, unrest
from function.tools.settling.settler import Settlement
from function.values.hints import counted, printable

_MOST_NAMED = 12


def story(settlement: Settlement, indent: str = "") -> Iterator[str]:
    """The lines. Those of a nested XR follow, indented."""
    told: set[str] = set()
    for number, each in enumerate(settlement.rounds, 1):
        outcome, observed = each.result, each.state.observed
        if not isinstance(outcome, Outcome):
            yield f"{indent}reconcile {number}: fatal result"
            continue
        earlier = settlement.rounds[number - 2].result if number > 1 else None
        old = earlier.resources if isinstance(earlier, Outcome) else {}
        deeds = {
            "created": [name for name in outcome.resources if name not in observed],
            "changed": [name for name, new in outcome.resources.items() if old.get(name, new) != new],
            "deleted": outcome.deleted,
        }
        done = "; ".join(f"{verb} {_listed(names)}" for verb, names in deeds.items() if names)
        by_cause: dict[str, list[str]] = {}
        awaited = dict.fromkeys(held_back(outcome), "a required field") | {
            it["resource"]: it["for"] for it in waits(outcome)
        }
        for name, cause in awaited.items():
            by_cause.setdefault(cause, []).append(name)
        lines = [
            f"{_listed(names)} wait{'s' * (len(names) == 1)} for {printable(cause)}"
            for cause, names in by_cause.items()
        ]
        if done or (lines and not told):
            yield f"{indent}reconcile {number}: {done or 'created nothing'}"
            yield from (f"{indent}  {line}" for line in lines if line not in told)
            told = set(lines)
    result, count = settlement.last.result, counted(len(settlement.rounds), "reconcile")
    ready = "ready" if isinstance(result, Outcome) and is_ready(result) else "not ready"
    yield (
        f"{indent}at rest after {count}, and {ready}" if settlement.is_at_rest else f"{indent}not at rest after {count}"
    )
    for name, nested in settlement.trial.nested.items():
        yield f"{indent}nested XR {printable(name)}:"
        yield from story(nested, indent + "  ")


def troubles(settlement: Settlement) -> list[Problem]:
    """Empty if it and its nested XRs are at rest, complete and ready. The caller reports its own fatal result."""
    problems = []
    for name, each in (("", settlement), *settlement.nested()):
        if isinstance(result := each.last.result, Outcome):
            found = [Problem(flaw.location, flaw.finding().message) for flaw in unrest(each)]
        else:
            found = [problem for problem in result.problems if name and problem.severity == "error"]
        problems += [
            Problem(it.location, f"in the nested XR {printable(name)}: " * bool(name) + it.message) for it in found
        ]
    return list(dict.fromkeys(problems))


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return printable(", ".join(names[:_MOST_NAMED])) + f" and {more} more" * (more > 0)
