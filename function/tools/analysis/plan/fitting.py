"""Whether a value fits the field that it goes to."""

from function.step.notices import Place
from function.tools.analysis import rules
from function.tools.analysis.context import StepCheck
from function.tools.analysis.plan.flow import Flow
from function.tools.analysis.values import refusal
from function.tools.schemas.shapes import Shape, type_name
from function.values.fieldpath import format_path
from function.values.hints import quote


def check_fit(check: StepCheck, place: Place, flow: Flow, target: Shape, subject: str, *, computed: bool) -> None:
    """`computed` says that an expression gives the value."""
    advise = _expression_advice if computed else conversion_advice
    wanted, exact = type_name(target), flow.exact and not check.guarded
    if wanted and flow.types and (flow.types - {wanted} if exact else wanted not in flow.types):
        given = min(flow.types - {wanted})
        check.report(
            rules.TYPE_MISMATCH,
            place,
            f"the value is {given}, and {subject} takes {wanted}. {advise(given, wanted)}",
        )
        return
    if computed and (clash := first_clash(flow.given.as_shape(), target)):
        where, given, wanted = clash
        message = f"the value{where} is {given}, and {subject} there takes {wanted}. {advise(given, wanted)}"
        check.report(rules.TYPE_MISMATCH, place, message)
        return
    for example in flow.examples if exact else ():
        if reason := refusal(target, example):
            check.report(rules.TYPE_MISMATCH, place, f"the value may be {quote(example)}, but {subject} {reason}.")
            return


def first_clash(source: Shape, target: Shape, where: str = "") -> tuple[str, str, str] | None:
    """The first place at which a value of one shape cannot be of the other, and the two types there."""
    given, wanted = type_name(source), type_name(target)
    if not given or not wanted:
        return None
    if given != wanted:
        return where, given, wanted
    pairs = [("[*]", source.get(key), target.get(key)) for key in ("items", "additionalProperties")]
    fields, others = source.get("properties"), target.get("properties")
    if type(fields) is dict and type(others) is dict:
        pairs += [("." + format_path((key,)), fields[key], others[key]) for key in fields if key in others]
    for step, inner, other in pairs:
        if type(inner) is dict and type(other) is dict and (clash := first_clash(inner, other, where + step)):
            return clash
    return None


def _expression_advice(given: str, wanted: str) -> str:
    if wanted == "a string":
        return "Use toJson(x), or join() for a list." if given in ("a list", "a map") else "Use string(x)."
    if given == "a string" and wanted in ("a number", "a boolean"):
        return f"Use {'int' if wanted == 'a number' else 'bool'}(x), with no text around the expression."
    return "For a list of one item, write [x]." if wanted == "a list" else "Check the expression and the field."


def conversion_advice(given: str, wanted: str) -> str:
    if wanted == "a list":
        return "To set one item, end the path with [0]."
    return "Check both paths." if {given, wanted} & {"a list", "a map"} else "Add a convert transform."
