"""Following a patch's value through its transforms, by running the compiled steps on values that stand for it."""

from dataclasses import dataclass, replace

from function.compose.plan.expressions import Expression
from function.compose.plan.patches import DeferredError, Operation, Patch, Step
from function.input.transforms import Transform
from function.step.notices import Place
from function.tools.analysis import rules
from function.tools.analysis.context import StepCheck
from function.tools.analysis.inference.model import UNKNOWN, Type, join, of_kind, of_shape, of_value
from function.tools.analysis.inference.step import infer_expression
from function.tools.schemas.shapes import Shape, type_name
from function.values import Json
from function.values.errors import BadSyntaxError, BadValueError, LimitError
from function.values.go.fmt import compile_sprintf
from function.values.go.json import whole_as_int
from function.values.hints import describe_type, name_some, quote

# The engine reads every number of an XR as a float.
_EXAMPLES: dict[str, Json] = {"a string": "1", "a number": 1.0, "a boolean": True, "a list": [], "a map": {}}
_CONVERTED: dict[str, Json] = {
    "string": "1",
    "bool": True,
    "int": 1,
    "int64": 1,
    "float64": 1.0,
    "object": {},
    "array": [],
}
_OUR_HEADER = "Under Patchwork's header"


@dataclass(frozen=True)
class Flow:
    """What is known of a value. With no examples, nothing is."""

    examples: tuple[Json, ...] = ()
    exact: bool = False
    """Whether it can be each of the examples and nothing else. Otherwise they show only its possible types."""
    whole: bool = False
    given: Type = UNKNOWN
    """Its type in full, until a transform changes it."""

    @classmethod
    def of(cls, shape: Shape) -> "Flow":
        name, allowed = type_name(shape), shape.get("enum")
        if not name:
            return cls()
        whole, given = shape["type"] == "integer", of_shape("value", shape)
        if type(allowed) is list and (fitting := [each for each in allowed if describe_type(each) == name]):
            examples = tuple(float(each) if type(each) is int else each for each in fitting)
            return cls(examples, exact=True, whole=whole, given=given)
        if name == "a boolean":
            return cls((True, False), exact=True, given=given)
        return cls((_EXAMPLES[name],), whole=whole, given=given)

    @classmethod
    def of_type(cls, given: Type) -> "Flow":
        """Of an expression's result."""
        result = given.unwrapped
        if result.direct and result.source:
            return cls.of(result.source.shape)
        examples = [_EXAMPLES[name] for name in sorted(result.written_as) if name in _EXAMPLES]
        if "int" in result.kinds:
            examples.insert(0, 1)
        return cls(tuple(examples), whole=result.kinds == {"int"}, given=result.through_json())

    def as_value(self) -> Type:
        """As a `cel` transform reads it."""
        if self.given.kinds:
            return self.given
        # An example stands for any value of its type, so it tells nothing of what is inside.
        kinds = (of_value(each).kinds for each in self.examples)
        numbers = of_kind("int", "double")
        return join(*(numbers if each <= numbers.kinds else Type(each) for each in kinds)) if self.examples else UNKNOWN

    @property
    def types(self) -> set[str]:
        return {describe_type(example) for example in self.examples} - {"null"}


_TEXT = Flow(("1",))


def flow_through(check: StepCheck, patch: Patch, sources: list[Flow]) -> Flow:
    flow = sources[0] if len(sources) == 1 else Flow()
    for step in patch.steps:
        if step.transform is not None:
            flow = _transformed(check, step, step.transform, flow)
        elif type(fmt := check.document.at(*step.place, "string", "fmt").value) is str and patch.combines:
            _check_format(check, (*step.place, "string", "fmt"), fmt, sources)
            flow = _TEXT
        else:
            flow = Flow()
    return flow


def _transformed(check: StepCheck, step: Step, spec: Transform, flow: Flow) -> Flow:
    if check.has_mistake(step.place):
        return Flow()
    if isinstance(step.apply, Expression):
        return Flow.of_type(infer_expression(check, step.apply, flow.as_value()).type)
    string = spec.string if spec.type == "string" else None
    if string and (string.type or "Format") == "Format":
        _check_format(check, (*step.place, "string", "fmt"), string.fmt or "", [flow])
    elif not check.plan.has_our_header:
        _note_header(check, step.place, spec, flow)
    if flow.exact and not check.guarded:
        results, failures = _try(step.apply, flow.examples)
        if not failures:
            return Flow(tuple(results), exact=True)
        _report_failures(check, step.place, spec, failures)
    elif flow.examples and _depends_on_type_alone(check, spec, flow):
        results, failures = _try(step.apply, flow.examples)
        if failures and not results:
            check.report(
                rules.TYPE_MISMATCH, step.place, f"the value {failures[0].reason}.{_header_advice(check, spec)}"
            )
    # Whoever wrote a map means each of its keys to be used.
    return replace(_result_of(spec, flow), exact=spec.type == "map" and not flow.exact)


def _try(apply: Operation, examples: tuple[Json, ...]) -> tuple[list[Json], list[BadValueError]]:
    results, failures = [], []
    for example in examples:
        try:
            results.append(apply(example))
        except BadValueError as error:
            failures.append(error)
        except (DeferredError, LimitError):
            continue
    return results, failures


def _depends_on_type_alone(check: StepCheck, spec: Transform, flow: Flow) -> bool:
    """Whether the transform failing on the examples means that it fails on every value."""
    if spec.type in ("map", "match"):
        return not flow.types & {"a string", *(("a number", "a boolean") if check.plan.has_our_header else ())}
    if spec.type == "convert":
        return "a string" not in flow.types
    return spec.type == "math" or (spec.string is not None and spec.string.type == "Join")


def _report_failures(check: StepCheck, place: Place, spec: Transform, failures: list[BadValueError]) -> None:
    values = [failure.value for failure in failures]
    if spec.type == "map" and (check.plan.has_our_header or all(type(value) is str for value in values)):
        message = f"the source may be {name_some(values)}, which the map lacks, and that would be fatal. Add it."
        check.report(rules.UNMAPPED_VALUE, (*place, "map"), message)
    elif not (spec.string and spec.type == "string" and (spec.string.type or "Format") == "Format"):
        message = f"the value may be {quote(values[0])}, which {failures[0].reason}.{_header_advice(check, spec)}"
        check.report(rules.TYPE_MISMATCH, place, message)


def _header_advice(check: StepCheck, spec: Transform) -> str:
    lookup = spec.type in ("map", "match") and not check.plan.has_our_header
    return f" {_OUR_HEADER} a number or boolean matches its text." if lookup else ""


def _result_of(spec: Transform, flow: Flow) -> Flow:
    if spec.type == "map":
        return Flow(tuple((spec.map or {}).values()))
    if spec.type == "match" and spec.match:
        if spec.match.fallback_to == "Input" and not flow.examples:
            return Flow()
        rest = flow.examples if spec.match.fallback_to == "Input" else (spec.match.fallback_value,)
        return Flow(tuple(each for each in (*(p.result for p in spec.match.patterns), *rest) if each is not None))
    if spec.type == "convert" and spec.convert:
        return Flow((_CONVERTED[spec.convert.to_type],), whole=spec.convert.to_type.startswith("int"))
    if spec.type == "math":
        # A clamp may give its bound, which is an int.
        multiplies = spec.math is not None and (spec.math.type or "Multiply") == "Multiply"
        return Flow(flow.examples[:1] if multiplies and flow.types == {"a number"} else (1, 1.0), whole=flow.whole)
    return _TEXT


def _check_format(check: StepCheck, place: Place, fmt: str, sources: list[Flow]) -> None:
    if check.has_mistake(place[:-2]):
        return
    try:
        corrected = compile_sprintf(fmt, len(sources), strict=True)
    except BadSyntaxError as error:
        check.report(rules.FORMAT_MISMATCH, place, f"{error}.")
        return
    # A value of unknown type prints well with any verb as an empty list.
    choices = [source.examples or ([],) for source in sources]
    tries = tuple([each[min(n, len(each) - 1)] for each in choices] for n in range(max(map(len, choices), default=0)))
    results, failures = _try(corrected, tries)
    if failures and not results:
        check.report(rules.FORMAT_MISMATCH, place, f"{describe_type(failures[0].value)} {failures[0].reason}.")
    elif check.legacy and check.plan.has_our_header and results:
        as_legacy = compile_sprintf(fmt, len(sources), strict=False)(whole_as_int(tries[0]))
        if as_legacy != results[0] and "%!" in as_legacy:
            message = (
                f"a legacy Composition prints text such as {quote(as_legacy)}, and a pipeline {quote(results[0])}."
            )
            check.report(rules.LEGACY_DIFFERENCE, place, f"{message} If that text names a live object, write it out.")
    elif not check.plan.has_our_header:
        printed, _ = _try(compile_sprintf(fmt, len(sources), strict=False), tries)
        if printed and all("%!" in text.replace("%%!", "") for text in printed) and "%%!" not in fmt:
            advice = f"Use %v, or convert the value first. {_OUR_HEADER} it prints as you would expect."
            check.report(rules.FORMAT_MISMATCH, place, f"this prints text such as {quote(printed[0])}. {advice}")
        elif "%v" in fmt and any(
            type(each) is float for source in sources if not source.exact for each in source.examples
        ):
            check.report(rules.HEADER_DIFFERENCE, place, f"%v prints 1000000 as 1e+06. {_OUR_HEADER} it does not.")


def _note_header(check: StepCheck, place: Place, spec: Transform, flow: Flow) -> None:
    if spec.type == "string" and spec.string and spec.string.type == "Join" and spec.string.join:
        if len(spec.string.join.separator.encode()) > 1:
            message = f"the result ends with all but the last byte of the separator. {_OUR_HEADER} it does not."
            check.report(rules.HEADER_DIFFERENCE, (*place, "string", "join", "separator"), message)
    elif spec.type == "math" and spec.math and spec.math.type.startswith("Clamp") and not flow.whole:
        message = f"a fraction is dropped before comparing, so 5.9 passes a ClampMax of 5. {_OUR_HEADER} it does not."
        check.report(rules.HEADER_DIFFERENCE, (*place, "math"), message)
