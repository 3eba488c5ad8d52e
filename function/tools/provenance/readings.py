"""What went into a value in one step: a patch's sources and transforms, and what an expression read."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from function.compose.plan.expressions import Constant, Formula, ListOf, MapOf, Node, Text
from function.compose.plan.patches import Side, Step
from function.compose.plan.resources import Template
from function.compose.runtime.resources.instances import Members, Roster, Verdict, judge
from function.compose.runtime.trace import PatchRun, Trace
from function.expressions.model import EvaluationError, LazyMap, PendingError, Reference
from function.expressions.result import to_json
from function.step.notices import FatalError
from function.tools.provenance.model import ENVIRONMENT, XR, Reading, node_of
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import LimitError
from function.values.fieldpath import format_path

_OBJECTS = ("resources", "required", "observed", "desired")


class Readings:
    """The trace has each expression's result. What it read is looked up afterwards, in the finished run."""

    def __init__(self, trace: Trace) -> None:
        trace.stop()
        self.run = run = trace.run
        self._results = {(each.resource, id(each.formula)): each.result for each in trace.evaluations}
        self.rosters = list(self._rosters())
        self.templates: dict[str, Template] = {}
        """By resource."""
        self._scopes: dict[str, Mapping[str, Json]] = {}
        for template, roster in self.rosters:
            self._scopes |= {member.name: member.scope for member in roster.members}
            for name in (*(member.name for member in roster.members), *roster.switched_off):
                self.templates.setdefault(name, template)
        for name, composed in run.composed.items():
            if composed.member_of:
                self.templates[name] = run.plan.by_name[composed.member_of]

    def _rosters(self) -> Iterator[tuple[Template, Roster]]:
        members, condition = Members(self.run), self.run.plan.condition
        # Patches may have changed the environment since, so that what passed then fails now.
        with suppress(FatalError, LimitError):
            members.step = judge([condition] if condition else [], self.run.scope, None, Verdict())
        for template in self.run.plan.templates:
            with suppress(FatalError, LimitError):
                yield template, members.roster(template)

    def result(self, formula: Formula, owner: str) -> Json:
        """None if it was never evaluated."""
        return self._results.get((owner, id(formula)))

    def node(self, resource: str) -> str:
        return node_of(self.templates[resource].name if resource in self.templates else resource)

    def of_patch(self, ran: PatchRun) -> list[Reading]:
        patch, owner = ran.patch, ran.resource
        root = (XR, ENVIRONMENT, owner)[patch.source]
        node = self.node(owner) if patch.source is Side.RESOURCE else root
        readings = [
            Reading("from", format_path((root, *path.segments)), value, node)
            for path, value in zip(patch.from_paths, ran.sources or [ABSENT] * len(patch.from_paths), strict=True)
        ]
        if patch.expression:
            readings += self.of_formula(patch.expression, owner)
        for step in patch.steps:
            if isinstance(step.apply, Formula) and (owner, id(step.apply)) in self._results:
                readings += self.reads(step.apply, owner)
                readings.append(Reading("transform", f"cel {source_of(step.apply)}", self._value(step.apply, owner)))
            elif step.place in ran.steps:
                readings.append(Reading("transform", _describe(step), ran.steps[step.place][1]))
        return readings

    def of_formula(self, formula: Formula, owner: str) -> list[Reading]:
        reads, source, value = self.reads(formula, owner), source_of(formula), self._value(formula, owner)
        references = formula.expression.references
        if len(references) == 1 and source.replace("?", "") == _label(references[0]):
            return [Reading("from", source, value, _node(references[0])), *reads[1:]]
        return [*reads, Reading("expression", source, value)]

    def reads(self, formula: Formula, owner: str) -> list[Reading]:
        """What it names, then what the variables and the loop item among those read in turn."""
        found: dict[str, Reading] = {}
        queue = [(reference, True) for reference in formula.expression.references]
        loop = self.templates[owner].for_each if owner in self.templates else None
        for reference, shown in queue:
            if (label := _label(reference)) in found or reference.variable in ("value", "self", "connection"):
                continue
            found[label] = reading = self._read(reference, owner)
            if not shown:
                found[label] = replace(reading, role="touches")
            if reference.variable == "variables":
                for name, variable in self.run.plan.variables.items():
                    if reference.path[:1] in ((), (name,)):
                        queue += [(each, shown) for each in variable.expression.references]
            elif reference.variable == "item" and loop:
                queue += [(each, False) for items in formulas_in(loop.items) for each in items.expression.references]
        return list(found.values())

    def _value(self, formula: Formula, owner: str) -> Json:
        result = self._results.get((owner, id(formula)), ABSENT)
        return ABSENT if isinstance(result, PendingError) else result

    def _read(self, reference: Reference, owner: str) -> Reading:
        reading = Reading("reads", _label(reference), ABSENT, _node(reference))
        value = self._scopes.get(owner, self.run.scope).get(reference.variable, ABSENT)
        # A whole object says too much, and the environment may have changed since it was read.
        unshown = value is ABSENT or (reference.variable == ENVIRONMENT and self.run.plan.writes_environment)
        try:
            for key in reference.path:
                value = _child(value, key)
            unshown |= isinstance(value, LazyMap) and len(reference.path) <= 2 * (reference.variable in _OBJECTS)
            reading.value = value if value is ABSENT else to_json(value)
        except (EvaluationError, FatalError, LimitError):
            unshown = True
            if isinstance(value, LazyMap) and reference.variable == "resources":
                # Some of a loop's resources do not exist, and it may have read any of the others.
                names = [name for name in self.run.live if self.node(name) == reading.node]
                reading.value = [each.whole() for each in map(self.run.observed, names) if each]
        return replace(reading, role="touches") if unshown else reading


def source_of(formula: Formula) -> str:
    return " ".join(formula.expression.source.split())


def formulas_in(node: Node) -> Iterator[Formula]:
    if isinstance(node, Formula):
        yield node
    elif isinstance(node, Text):
        yield from node.formulas
    elif isinstance(node, ListOf):
        for item in node.items:
            yield from formulas_in(item)
    elif isinstance(node, MapOf):
        yield from [node.condition] if node.condition else []
        for key, child in node.fields:
            yield from formulas_in(Constant(key) if isinstance(key, str) else key)
            yield from formulas_in(child)


def _child(value: Json, key: str | int) -> Json:
    if isinstance(value, LazyMap):
        return value.get(str(key))
    if value is not ABSENT and not isinstance(value, dict | list):
        value = to_json(value)
    if isinstance(value, list):
        return value[key] if isinstance(key, int) and 0 <= key < len(value) else ABSENT
    return value.get(key, ABSENT) if isinstance(value, dict) else ABSENT


def _label(reference: Reference) -> str:
    return format_path((reference.variable, *reference.path))


def _node(reference: Reference) -> str:
    match (reference.variable, *reference.path):
        case ("resources", name, *_) | ("observed" | "desired", "resources", name, *_):
            return node_of(str(name))
        case ("required", name, *_):
            return f"required.{name}"
        case ("observed" | "desired", "composite", *_):
            return XR
    return reference.variable if reference.variable in (XR, ENVIRONMENT, "context") else ""


def _describe(step: Step) -> str:
    transform = step.transform
    if transform is None:
        return "combine"
    if transform.type == "string" and transform.string:
        return f"string {transform.string.convert or transform.string.type}"
    if transform.type == "math" and transform.math:
        return f"math {transform.math.type}"
    return f"convert to {transform.convert.to_type}" if transform.convert else transform.type
