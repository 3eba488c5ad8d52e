"""What the steps of a pipeline read: from its Plan for a `Resources` step, and from its trace for a Go template."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from function.compose.plan.expressions import Expression
from function.compose.plan.plan import Plan
from function.compose.plan.resources import ReadinessCheck, Template
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.state import Run, Wait
from function.gotemplate.tracing import Read
from function.kube.objects import TEMPLATE_ANNOTATION
from function.schema.keywords import Path
from function.step.trace import Side
from function.templating.state import TemplateRun
from function.tools.files.documents import Document
from function.tools.pipeline.composition import Step
from function.tools.pipeline.functions import Answer
from function.tools.pipeline.runner import FailedReconcileError, Outcome
from function.tools.pipeline.templates.failure import FailedTemplate
from function.tools.pipeline.templates.output import in_our_terms
from function.tools.report.problems import FatalError
from function.tools.settling.stand_in.guesses import CONNECTION
from function.tools.settling.stand_in.providers import CONDITIONS
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import WILDCARD

# What follows a computed key, as in resources.subnet[zone].status.atProvider.id, is in no Reference.
_STATUS_CHAIN = re.compile(r"(?<!\bxr)\.\??(status(?:\.\??\w+\b(?!\()|\[\??\d+\])+)")
_COMPARISON = re.compile(r"""self\.([\w.?]+)\s*==\s*(?:['"]([^'"]*)['"]|(true|false|\d+)\b)""")
_ANY_DETAIL = (CONNECTION, "endpoint")


@dataclass(frozen=True)
class LiveRead:
    """A step reads this path of a live resource."""

    resource: str
    path: Path
    value: Json = ABSENT
    """What a readiness check needs there."""
    is_check: bool = False


@dataclass
class TemplateReads:
    """By path, as an expression would name it."""

    found: set[Path] = field(default_factory=set)
    absent: set[Path] = field(default_factory=set)
    last: set[Path] = field(default_factory=set)
    """Those of the action that failed."""


def answers_of(result: Outcome | FatalError) -> list[tuple[Step, Answer]]:
    """The fatal one too."""
    outcome = outcome_of(result)
    return outcome.steps if outcome else []


def outcome_of(result: Outcome | FatalError) -> Outcome | None:
    """For a fatal result, as far as the reconcile got."""
    if isinstance(result, FailedReconcileError):
        return result.outcome
    return result if isinstance(result, Outcome) else None


def template_reads(result: Outcome | FatalError) -> TemplateReads:
    found = TemplateReads()
    for _, answer in answers_of(result):
        reads: frozenset[Read] | set[Read] = set()
        if isinstance(answer, FailedTemplate):
            reads = answer.failure.reads
            found.last = {in_our_terms(each.path) for each in answer.failure.last_reads}
        elif isinstance(answer.run, TemplateRun):
            reads = answer.run.rendering.recording.reads
        for each in reads:
            (found.found if each.found else found.absent).add(in_our_terms(each.path))
    return found


def live_read_of(path: Path) -> LiveRead | None:
    match path:
        case ("resources", str(name), *rest) if rest:
            return LiveRead(name, tuple(rest))
        case ("connections", str(name), *rest):
            return LiveRead(name, (CONNECTION, rest[0]) if rest else _ANY_DETAIL)
    return None


def unmet_reads(result: Outcome | FatalError, observed: Mapping[str, Document]) -> list[LiveRead]:
    """What a traced reconcile looked for in the live resources, and did not find."""
    needs = [live_read_of(path) for path in sorted(template_reads(result).absent, key=repr)]
    for _, answer in answers_of(result):
        if isinstance(run := answer.run, Run):
            needs += [awaited(wait, run) for wait in run.waits]
    return [each for each in needs if each and each.resource in observed]


def awaited(wait: Wait, run: Run) -> LiveRead | None:
    """The field of a resource that is waited for."""
    if not isinstance(error := wait.error, WaitError) or error.path[:1] not in (("resources",), ("connections",)):
        return None
    # A loop's resource is named by its template and its key.
    template = run.plan.by_name.get(str(error.path[1]))
    end = 3 if template and template.for_each else 2
    return live_read_of((error.path[0], error.resource or "-".join(map(str, error.path[1:end])), *error.path[end:]))


class PlannedReads:
    """Those that the Plans of a pipeline's `Resources` steps spell out."""

    def __init__(self, plans: list[tuple[Step, Plan]]) -> None:
        needs = [need for step, plan in plans for template in plan.templates for need in _own(step, template)]
        needs += [need for _, plan in plans for each in plan.expressions for need in _of_others(plan, each)]
        self._by_template: dict[str, list[LiveRead]] = {}
        for need in needs:
            self._by_template.setdefault(need.resource, []).append(need)

    def of(self, name: str, resource: Document) -> list[LiveRead]:
        template = resource.at("metadata", "annotations", TEMPLATE_ANNOTATION).text()
        needs = (need for each in dict.fromkeys((name, template)) for need in self._by_template.get(each, ()))
        return [
            LiveRead(name, tuple(0 if key == WILDCARD else key for key in each.path), each.value, each.is_check)
            for each in needs
        ]


def _own(step: Step, template: Template) -> Iterator[LiveRead]:
    name, details = template.name, template.connection_details
    for check in template.readiness_checks:
        yield from (
            LiveRead(name, path, value, is_check=True)
            for path, value in _needs(step.document.at("input", *check.place), check)
        )
    paths = [path for patch in template.patches if patch.source is Side.RESOURCE for path in patch.from_paths]
    yield from (LiveRead(name, path.segments) for path in (*paths, *(each.path for each in details if each.path)))
    yield from (LiveRead(name, (CONNECTION, each.key)) for each in details if each.key)
    expressions = [*(each.expression for each in details), *(each.passes for each in template.readiness_checks)]
    expressions += [each for patch in template.patches for each in patch.expressions]
    for expression in (each for each in expressions if isinstance(each, Expression)):
        for reference in expression.program.references:
            if reference.path and reference.variable in ("self", CONNECTION):
                yield LiveRead(name, (CONNECTION,) * (reference.variable == CONNECTION) + reference.path)


def _needs(written: Document, check: ReadinessCheck) -> Iterator[tuple[Path, Json]]:
    kind, wanted = written.at("type").value, written.at("matchCondition")
    if isinstance(check.passes, Expression):
        for path, text, other in _COMPARISON.findall(check.passes.program.source):
            yield tuple(path.replace("?", "").split(".")), json.loads(other) if other else text
    elif kind == "MatchCondition" and wanted.at("type").value not in (None, "Ready", "Synced"):
        yield (*CONDITIONS, wanted.at("type").value), wanted.at("status").value or "True"
    elif check.path:
        matches = {f"Match{each}": written.at(f"match{each}").value for each in ("String", "Integer")}
        yield check.path.segments, (matches | {"MatchTrue": True, "MatchFalse": False}).get(kind, ABSENT)


def _of_others(plan: Plan, expression: Expression) -> Iterator[LiveRead]:
    for reference in expression.program.references:
        path: Path = (reference.variable, *reference.path)
        if path[:2] == ("observed", "resources"):
            path = in_our_terms(path)
        if path[0] not in ("resources", "connections") or len(path) < 2:
            continue
        template = plan.by_name.get(str(path[1]))
        inside = path[3:] if template and template.for_each else path[2:]
        if inside and (need := live_read_of((*path[:2], *inside))):
            yield need
        elif path[0] == "resources":
            for chain in _STATUS_CHAIN.findall(expression.program.source):
                yield LiveRead(str(path[1]), tuple(int(k) if k.isdigit() else k for k in re.findall(r"\w+", chain)))
