"""What is wrong with the resources that an XR gets."""

from collections.abc import Iterator

from function.step.notices import Code
from function.tools.pipeline.objects.placeholders import has_placeholder
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.faults import faults_of
from function.tools.provenance.model import overlap
from function.tools.report.simulation_rules import INVALID_OUTPUT
from function.tools.samples.trees import general, parts
from function.tools.settling.judging.doubts import INVENTED, Doubts
from function.tools.settling.judging.flaws import Flaw, Lines, subject_of
from function.tools.settling.settler import Settlement
from function.values.fieldpath import format_path
from function.values.hints import printable

_NEWER = "The schema at hand cannot tell. Pass your cluster's with --schemas cluster:CONTEXT."


def invalid_output(settlement: Settlement) -> Iterator[Flaw]:
    """Schemas judge only the end state: what is refused on the way, for lack of a value yet to come, is tried again."""
    misprinted = set()
    for each in settlement.rounds:
        doubts = Doubts(settlement.trial, each)
        for step, answer in each.result.steps if isinstance(each.result, Outcome) else ():
            for notice in answer.notices:
                if notice.code is Code.MISPRINT and (notice.resource or each is settlement.last):
                    location = step.locate(notice.place, notice.offset)
                    misprinted.add(location.line)
                    yield Flaw(INVALID_OUTPUT, location, notice.message, doubts.about_misprint(step, notice))
    if isinstance(outcome := settlement.last.result, Outcome):
        yield from (each for each in _refused(settlement, outcome) if each.location.line not in misprinted)


def _refused(settlement: Settlement, outcome: Outcome) -> Iterator[Flaw]:
    settler, doubts = settlement.trial.settler, Doubts(settlement.trial, settlement.last)
    lines = Lines(outcome, settler.pipeline.composition.document.at("spec", "pipeline").location)
    for each in faults_of(outcome, settler.schemas, has_placeholder):
        name, path = each.resource or "", each.fault.path
        fields = [field for field in lines.subjects[name].fields if overlap(field.path, path)]
        read = [reading for field in fields for reading in field.origin.readings]
        is_made_up = any(
            it.node.startswith("resources.") or it.label.startswith(("xr.status", "variables")) for it in read
        )
        doubt = "" if each.fault.is_certain else _NEWER
        if not each.fault.is_dropped:
            is_plain = bool(fields) and lines.is_exact(name, path) and all(it.node in ("", "xr") for it in read)
            doubt = doubt or INVENTED * is_made_up or (doubts.skipped if is_plain else doubts.lacking)
        # One line may write many wrong values, such as a whole map of the XR's. That is one mistake.
        is_value = bool(fields) and not each.fault.is_dropped and lines.is_exact(name, path)
        detail = "" if is_value else format_path(general(path)) + name * (not lines.is_exact(name))
        subject = subject_of(name) if name else "the XR's status"
        yield Flaw(INVALID_OUTPUT, lines.of(name, path), f"{subject}: {each.fault.message}", doubt, detail)
    if not all(settler.pipeline.functions.is_in_process(step) for step, _ in outcome.steps):
        for name, resource in outcome.resources.items():
            for path, value in parts(resource):
                if isinstance(value, str) and "<no value>" in value and not lines.is_exact(name, path):
                    message = f'{subject_of(name)} gets "<no value>" in {printable(format_path(path))}.'
                    yield Flaw(INVALID_OUTPUT, lines.of(name, path), message, doubts.lacking, f"{name} {general(path)}")
