"""One thing that went wrong for one XR, and the line to blame."""

from dataclasses import dataclass, replace
from functools import cached_property

from function.schema.keywords import Path
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.account import account_for
from function.tools.provenance.faults import writer_of
from function.tools.provenance.model import CROSSPLANE, FUNCTION, XR, Subject, overlap
from function.tools.report.findings import Finding, Rule
from function.tools.report.problems import Location
from function.tools.settling.mishaps import Mishap
from function.values.hints import quote


@dataclass(frozen=True)
class Flaw:
    rule: Rule
    location: Location
    message: str
    doubt: str = ""
    """If it may not be so in a cluster: why, and what to supply."""
    detail: str = ""
    """Tells it from other flaws of its rule at the same line."""
    mishap: Mishap | None = None

    @property
    def key(self) -> tuple[str, Location, str]:
        """The same for every XR, mishap and item of a loop that shows it."""
        return self.rule.name, self.location, self.detail

    def finding(self, *more: str) -> Finding:
        rule = replace(self.rule, severity="note") if self.doubt else self.rule
        return Finding(rule, self.location, "\n  ".join(filter(None, (self.message, self.doubt, *more))))


class Lines:
    """Where the fields of a traced outcome were written. The resource "" is the XR."""

    def __init__(self, outcome: Outcome, fallback: Location) -> None:
        self._outcome, self._fallback = outcome, fallback

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        return {"" if each.node == XR else each.name: each for each in account_for(self._outcome) if each.kind}

    def of(self, resource: str, path: Path = ()) -> Location:
        return (resource in self.subjects and writer_of(self.subjects[resource], path)) or self._fallback

    def is_exact(self, resource: str, path: Path = ()) -> bool:
        """False if all that is known is the step, whose function gives no lines."""
        fields = self.subjects[resource].fields if resource in self.subjects else ()
        return any(each.origin.cause not in (FUNCTION, CROSSPLANE) for each in fields if overlap(each.path, path))


def subject_of(resource: str) -> str:
    return f"resource {quote(resource)}" if resource else "the XR"
