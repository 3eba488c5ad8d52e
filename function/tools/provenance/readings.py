"""What went into a value in one step: a patch's sources and transforms, and what an expression read."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from function.compose.plan.expressions import Constant, Expression, ListOf, MapOf, Node, Text
from function.compose.plan.patches import Step
from function.compose.plan.resources import Template
from function.compose.runtime.resources.instances import ConditionResult, InstanceLister, Instances, check_conditions
from function.compose.runtime.state import Run
from function.compose.runtime.trace import PatchRun
from function.expressions.model import EvaluationError, LazyMap, PendingError, Reference
from function.expressions.result import to_json
from function.step.notices import FatalError
from function.step.trace import Side
from function.tools.provenance.model import ENVIRONMENT, XR, Reading, node_of, node_read
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import LimitError
from function.values.fieldpath import format_path

_OBJECTS = ("resources", "required", "observed", "desired")


class Readings:
    """The trace has each expression's result. What it read is looked up afterwards, in the finished run."""

    def __init__(self, run: Run) -> None:
        assert run.trace
        self.run = run
        self._results = {(each.resource, id(each.expression)): each.result for each in run.trace.evaluations}
        self.listed = list(self._listed())
        self.templates: dict[str, Template] = {}
        """By resource."""
        self._scopes: dict[str, Mapping[str, Json]] = {}
        for template, instances in self.listed:
            self._scopes |= {instance.name: instance.scope for instance in instances.desired}
            for name in (*(instance.name for instance in instances.desired), *instances.switched_off):
                self.templates.setdefault(name, template)
        for name, composed in run.composed.items():
            if composed.template_name:
                self.templates[name] = run.plan.by_name[composed.template_name]

    def _listed(self) -> Iterator[tuple[Template, Instances]]:
        lister, condition = InstanceLister(self.run), self.run.plan.condition
        # Patches may have changed the environment since, so that what passed then fails now.
        with suppress(FatalError, LimitError):
            lister.step = check_conditions([condition] if condition else [], self.run.scope, None, ConditionResult())
        for template in self.run.plan.templates:
            with suppress(FatalError, LimitError):
                yield template, lister.of(template)

    def result(self, expression: Expression, owner: str) -> Json:
        """None if it was never evaluated."""
        return self._results.get((owner, id(expression)))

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
            readings += self.of_expression(patch.expression, owner)
        for step in patch.steps:
            if isinstance(step.apply, Expression) and (owner, id(step.apply)) in self._results:
                readings += self.reads(step.apply, owner)
                readings.append(Reading("transform", f"cel {source_of(step.apply)}", self._value(step.apply, owner)))
            elif step.place in ran.steps:
                readings.append(Reading("transform", _describe(step), ran.steps[step.place][1]))
        return readings

    def of_expression(self, expression: Expression, owner: str) -> list[Reading]:
        reads, source, value = self.reads(expression, owner), source_of(expression), self._value(expression, owner)
        references = expression.program.references
        if len(references) == 1 and source.replace("?", "") == _label(references[0]):
            return [Reading("from", source, value, _node(references[0])), *reads[1:]]
        return [*reads, Reading("expression", source, value)]

    def reads(self, expression: Expression, owner: str) -> list[Reading]:
        """What it names, then what the variables and the loop item among those read in turn."""
        found: dict[str, Reading] = {}
        queue = [(reference, True) for reference in expression.program.references]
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
                        queue += [(each, shown) for each in variable.program.references]
            elif reference.variable == "item" and loop:
                queue += [(each, False) for items in expressions_in(loop.items) for each in items.program.references]
        return list(found.values())

    def _value(self, expression: Expression, owner: str) -> Json:
        result = self._results.get((owner, id(expression)), ABSENT)
        return ABSENT if isinstance(result, PendingError) else result

    def _read(self, reference: Reference, owner: str) -> Reading:
        reading = Reading("reads", _label(reference), ABSENT, _node(reference))
        value = self._scopes.get(owner, self.run.scope).get(reference.variable, ABSENT)
        # A whole object is too much to show, and the environment may have changed since it was read.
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


def source_of(expression: Expression) -> str:
    return " ".join(expression.program.source.split())


def expressions_in(node: Node) -> Iterator[Expression]:
    if isinstance(node, Expression):
        yield node
    elif isinstance(node, Text):
        yield from node.expressions
    elif isinstance(node, ListOf):
        for item in node.items:
            yield from expressions_in(item)
    elif isinstance(node, MapOf):
        yield from [node.condition] if node.condition else []
        for key, child in node.fields:
            yield from expressions_in(Constant(key) if isinstance(key, str) else key)
            yield from expressions_in(child)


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
    return node_read((reference.variable, *reference.path))


def _describe(step: Step) -> str:
    transform = step.transform
    if transform is None:
        return "combine"
    if transform.type == "string" and transform.string:
        return f"string {transform.string.convert or transform.string.type}"
    if transform.type == "math" and transform.math:
        return f"math {transform.math.type}"
    return f"convert to {transform.convert.to_type}" if transform.convert else transform.type
