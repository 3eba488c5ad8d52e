"""Compares the last reconcile of a test with what the test expects."""

import re
from collections.abc import Callable, Iterator

from function.compose.runtime.expressions.tracked import track
from function.expressions.model import EvaluationError, Program
from function.kube.crossplane import ENVIRONMENT_KEY
from function.tools.files.documents import Document
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import kept, waits
from function.tools.provenance.model import ENVIRONMENT, XR
from function.tools.provenance.redaction import HIDDEN, Redactor
from function.tools.report.field_changes import ABSENT, FieldChange, FieldPath, same
from function.tools.report.problems import FatalError, Problem
from function.tools.testing.observing import LastReconcile
from function.tools.testing.results import Failure
from function.tools.testing.subject import Compiled
from function.tools.testing.suite import Case
from function.values import Json
from function.values.errors import LimitError
from function.values.fieldpath import format_path
from function.values.hints import did_you_mean, name_some, quote, suggest
from function.values.work import Budget

_NAME_TESTED = re.compile(
    r"""(?<![+\w])(?<!\+ )(["'])([\w.-]+)\1\s+in\s+(?:deleted|kept|unready|resources)\b(?![.\[])"""
)


def check_names(case: Case, last: LastReconcile, compiled: Compiled) -> None:
    """Raises for a name that no XR could make the Composition render, since such a resource is always absent."""
    if isinstance(last.result, FatalError):
        return
    known = {*last.result.resources, *last.state.observed}
    resources = case.expect.at("resources")
    named = [*last.unmet.items(), *((name, resources.at(name)) for name in resources.mapping())]
    for name, part in (*named, *names_tested(case)):
        if name not in known and not compiled.could_render(name, last.result.given["metadata"]["name"]):
            hint = suggest(name, sorted({*known, *compiled.template_names()}))
            raise part.error(f"the Composition can never render a resource called {quote(name)}.{hint}")


def names_tested(case: Case) -> list[tuple[str, Document]]:
    """Those in `absent` and `assert`, where a test may pass though there is no such resource."""
    named = [(each.text(), each) for each in case.expect.at("absent").items()]
    for part, expression in case.assertions:
        named += [
            (str(each.path[0]), part) for each in expression.references if each.variable == "resources" and each.path
        ]
        named += [(match[2], part) for match in _NAME_TESTED.finditer(expression.source)]
    return named


def check_fatal(case: Case, last: LastReconcile, error: FatalError) -> Iterator[Failure]:
    wanted = case.expect.at("fatal")
    errors = [each for each in error.problems if each.severity == "error"]
    if not wanted.value:
        yield from (Failure(each.location, f"fatal result: {each.message}") for each in errors)
    elif not any(_one_line(wanted.value) in _one_line(each.message) for each in errors):
        yield Failure(wanted.location, f"the fatal result does not say {quote(wanted.value)}")
        yield from (Failure(each.location, f"it says: {each.message}") for each in errors)
    else:
        for name, part in last.unmet.items():
            yield Failure(part.location, f"the fatal result comes before resource {quote(name)} is ever observed")


def check_outcome(
    case: Case, last: LastReconcile, outcome: Outcome, redactor: Callable[[], Redactor]
) -> Iterator[Failure]:
    expect = case.expect
    if fatal := expect.at("fatal").value:
        yield Failure(expect.at("fatal").location, f"expected a fatal result that says {quote(fatal)}, and got none")
    for name, part in last.unmet.items():
        why = _why_missing(name, outcome)
        yield Failure(part.location, f"resource {quote(name)} cannot be observed, as no reconcile renders it.{why}")
    for name in expect.at("resources").mapping():
        part = expect.at("resources", name)
        if name in outcome.resources:
            yield from _compare(part, outcome, name, redactor)
        else:
            yield Failure(part.location, f"resource {quote(name)} is not rendered.{_why_missing(name, outcome)}")
    for item in expect.at("absent").items():
        if item.value in outcome.resources:
            yield Failure(item.location, f"resource {quote(item.value)} is rendered, and should be absent")
    yield from _readiness(expect.at("ready"), outcome)
    if expect.at("status").value:
        yield from _compare(expect.at("status"), outcome, None, redactor)
    for kind in expect.at("conditions").mapping():
        yield from _compare_condition(expect.at("conditions", kind), kind, outcome, redactor)
    yield from _warnings(expect.at("warnings"), outcome)
    for part, expression in case.assertions:
        yield from _assertion(part, expression, outcome, redactor)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _condition(outcome: Outcome, kind: str) -> dict[str, Json]:
    return next((each for each in outcome.composite["status"]["conditions"] if each["type"] == kind), {})


def _why_missing(name: str, outcome: Outcome) -> str:
    for wait in waits(outcome):
        if wait["resource"] == name:
            return f" {quote(name)} waits for {wait['for']}."
    return did_you_mean(name, outcome.resources) or f" Rendered: {name_some(outcome.resources) or 'nothing'}."


def _readiness(wanted: Document, outcome: Outcome) -> Iterator[Failure]:
    ready = _condition(outcome, "Ready")
    if wanted.value is False and ready.get("status") == "True":
        yield Failure(wanted.location, "the XR is ready, and should not be")
    elif wanted.value and ready.get("status") != "True":
        why = ready.get("message") or _condition(outcome, "Composed").get("message", "")
        yield Failure(wanted.location, f"the XR is not ready. {why}".strip())


def _compare_condition(
    expected: Document, kind: str, outcome: Outcome, redactor: Callable[[], Redactor]
) -> Iterator[Failure]:
    actual = _condition(outcome, kind)
    if expected.value is None:
        if actual:
            yield Failure(expected.location, f"the XR has the condition {quote(kind)}, and should not")
        return
    if not actual:
        hint = suggest(kind, [each["type"] for each in outcome.composite["status"]["conditions"]])
        yield Failure(expected.location, f"the XR has no condition {quote(kind)}.{hint}")
        return
    wanted = dict(expected.value) if isinstance(expected.value, dict) else {"status": expected.value}
    # YAML reads an unquoted True as a boolean.
    if isinstance(wanted.get("status"), bool):
        wanted["status"] = str(wanted["status"])
    if found := list(_mismatches(wanted, actual, ())):
        shown = tuple(redactor().mismatch(each, redactor().value(actual)) for each in found)
        yield Failure(expected.location, f"the condition {quote(kind)} differs", shown)


def _raised(outcome: Outcome) -> list[Problem]:
    """Without those about the test's own files."""
    ours = outcome.cluster.version_warnings()
    return [each for each in outcome.warnings if each not in ours]


def _warnings(expected: Document, outcome: Outcome) -> Iterator[Failure]:
    if expected.value == [] and _raised(outcome):
        yield Failure(expected.location, "there should be no warning")
    for item in expected.items():
        if not any(_one_line(item.value) in _one_line(each.message) for each in _raised(outcome)):
            yield Failure(item.location, f"no warning says {quote(item.value)}")


def _compare(
    expected: Document, outcome: Outcome, name: str | None, redactor: Callable[[], Redactor]
) -> Iterator[Failure]:
    """With the resource of that name or, for None, with the XR's status."""
    actual = outcome.composite["status"] if name is None else outcome.resources[name]
    if found := list(_mismatches(expected.value, actual, ())):
        if name is None:
            what, safe = "the XR's status", redactor().resource({"status": actual}, XR)["status"]
        else:
            what, safe = f"resource {quote(name)}", redactor().resource(actual, name)
        shown = tuple(redactor().mismatch(each, safe) for each in found)
        yield Failure(expected.at(*found[0].path).location, f"{what} differs", shown)


def _mismatches(expected: Json, actual: Json, path: FieldPath) -> Iterator[FieldChange]:
    """A map is a subset, in which null asks for an absence. A list has the same length, and its items are subsets."""
    if expected is None:
        if actual is not None and actual is not ABSENT:
            yield FieldChange(path, ABSENT, actual)
    elif isinstance(expected, dict) and isinstance(actual, dict):
        for key, each in expected.items():
            yield from _mismatches(each, actual.get(key, ABSENT), (*path, key))
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, each in enumerate(expected):
            yield from _mismatches(each, actual[index], (*path, index))
    elif not same(expected, actual):
        yield FieldChange(path, expected, actual)


def _assertion(
    part: Document, expression: Program, outcome: Outcome, redactor: Callable[[], Redactor]
) -> Iterator[Failure]:
    values = {
        "resources": outcome.resources,
        "xr": outcome.given | {"status": outcome.composite["status"]},
        "unready": outcome.unready,
        "deleted": outcome.deleted,
        "kept": sorted(kept(outcome)),
        "warnings": [each.message for each in _raised(outcome)],
        "context": outcome.context,
    }
    try:
        with Budget():
            result = expression.evaluate({name: track(value, (name,)) for name, value in values.items()})
    except (EvaluationError, LimitError) as error:
        yield Failure(part.location, f"cannot evaluate {_source(expression, redactor())}\n  {error}")
        return
    if result is not True:
        shown = Document(_without_secrets(values, redactor()), part.source, ())
        paths = dict.fromkeys((each.variable, *each.path) for each in expression.references)
        reads = "".join(f"\n  {format_path(path)} {_described(path, shown.at(*path).value)}" for path in paths)
        finding = "is false" if result is False else "is neither true nor false"
        yield Failure(part.location, f"{_source(expression, redactor())} {finding}{reads}")


def _without_secrets(values: dict[str, Json], redactor: Redactor) -> Json:
    context = dict(values["context"])
    if isinstance(context.get(ENVIRONMENT_KEY), dict):
        context[ENVIRONMENT_KEY] = redactor.resource(context[ENVIRONMENT_KEY], ENVIRONMENT)
    resources = {name: redactor.resource(each, name) for name, each in values["resources"].items()}
    return redactor.value(
        values | {"resources": resources, "xr": redactor.resource(values["xr"], XR), "context": context}
    )


def _source(expression: Program, redactor: Redactor) -> str:
    return "this assertion" if redactor.value(expression.source) == HIDDEN else _one_line(expression.source)


def _described(path: FieldPath, value: Json) -> str:
    if path == ("resources",):
        return f"has {len(value)}: {name_some(value)}"
    return "is absent" if value is None else f"is {quote(value)}"
