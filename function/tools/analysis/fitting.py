"""Whether a value fits the field that it goes to."""

from function.step.notices import Place
from function.tools.analysis import rules
from function.tools.analysis.context import StepCheck
from function.tools.analysis.flow import Flow
from function.tools.analysis.values import refusal
from function.tools.schemas.shapes import Shape, type_name
from function.values.hints import quote


def check_fit(check: StepCheck, place: Place, flow: Flow, target: Shape, subject: str) -> None:
    wanted, exact = type_name(target), flow.exact and not check.guarded
    if wanted and flow.types and (flow.types - {wanted} if exact else wanted not in flow.types):
        given = min(flow.types - {wanted})
        check.report(
            rules.TYPE_MISMATCH,
            place,
            f"the value is {given}, and {subject} takes {wanted}. {conversion_advice(given, wanted)}",
        )
        return
    for example in flow.examples if exact else ():
        if reason := refusal(target, example):
            check.report(rules.TYPE_MISMATCH, place, f"the value may be {quote(example)}, but {subject} {reason}.")
            return


def conversion_advice(given: str, wanted: str) -> str:
    if wanted == "a list":
        return "To set one item, end the path with [0]."
    return "Check both paths." if {given, wanted} & {"a list", "a map"} else "Add a convert transform."
