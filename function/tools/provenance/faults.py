"""Judges what a reconcile would apply, and points each fault at the line that wrote the field."""

from collections.abc import Callable
from dataclasses import dataclass

from function.tools.pipeline.runner import Outcome
from function.tools.provenance.model import XR, Path, Subject
from function.tools.report.problems import Location
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.judging import Fault, judge
from function.values import Json


@dataclass(frozen=True)
class PlacedFault:
    resource: str | None
    """Its name in the pipeline, or None for the XR's status."""
    fault: Fault
    location: Location | None


def faults_of(
    outcome: Outcome, schemas: Schemas, is_invented: Callable[[Json], bool] | None = None
) -> list[PlacedFault]:
    """Those of each composed resource and, if the run had an XRD, of the XR's status. The run must be traced."""
    found: dict[str | None, list[Fault]] = {
        name: judge(resource, schemas, is_invented) for name, resource in outcome.resources.items()
    }
    if outcome.xrd and outcome.steps:
        found[None] = outcome.xrd.status_faults(outcome.composite, is_invented)
    if not any(found.values()):
        return []
    # Most runs have no fault, and this is slow to load.
    from function.tools.provenance.account import account_for

    subjects = {None if each.node == XR else each.name: each for each in account_for(outcome) if each.kind}
    return [
        PlacedFault(name, fault, writer_of(subjects[name], fault.path))
        for name, faults in found.items()
        # What is kept was applied once, and may be only a sketch that `-o` gave.
        if subjects[name].state != "kept"
        for fault in faults
    ]


def writer_of(subject: Subject, path: Path) -> Location | None:
    """For a map, or a field that is absent, the first line that wrote anything there."""
    for depth in reversed(range(len(path) + 1)):
        places = [each.origin.location for each in subject.fields if each.path[:depth] == path[:depth]]
        if known := [each for each in places if each]:
            return min(known, key=lambda each: (each.line or 0, each.column or 0))
    return None
