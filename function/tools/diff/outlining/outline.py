"""Groups the parts of a Composition's inputs by template, and by what they decide about its resources."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from function.compose.plan.mutations import Matching, Mutation
from function.compose.plan.patches import Patch
from function.compose.plan.plan import Plan
from function.compose.plan.reads import CONTEXT, ENVIRONMENT, REQUIRED, RESOURCES, STATUS, Source
from function.compose.plan.resources import Template
from function.kube.crossplane import EXTERNAL_NAME
from function.kube.objects import group_of
from function.step.notices import Place
from function.step.trace import Side
from function.tools.diff.outlining.parts import Part, Parts
from function.values import Json
from function.values.fieldpath import Segment

_NAMES = ("name", "generateName", "namespace")
_TRANSIENT = (RESOURCES, REQUIRED, ENVIRONMENT, CONTEXT, STATUS)
# The expressions of any field that is not listed here count among the `fields` of its template, or of the XR.
_STEP_FIELDS = (
    "condition",
    "variables",
    "required",
    "environment",
    "patchSets",
    "resources",
    "mutations",
    "defaults",
    "validations",
    "statusConditions",
)
_TEMPLATE_FIELDS = ("condition", "forEach", "resourceName", "patches", "readinessChecks")
# connection.py compares the details.
_NOT_COMPARED = ("connectionDetails", "writeConnectionSecretToRef")


@dataclass
class Outline:
    """The parts of one template. That with no name has the XR's status, and what a Go template names as it runs."""

    single: bool = True
    """False if it has `forEach` or `resourceName`."""
    allows_deletion: bool = False
    protected: bool = False
    keeps_protected: bool = False
    """Whether any step does. Only the XR's outline says."""
    transient: bool = True
    """Whether each of its `conditions` reads transient data, and so deletes nothing without `allowDeletion`."""
    body: dict[str, Json] = field(default_factory=dict, compare=False)
    generated: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The length and alphabet of each key."""
    depends_on: set[str] = field(default_factory=set)
    conditions: list[Part] = field(default_factory=list)
    """What decides which resources there are: `condition`, `forEach` and `resourceName`."""
    types: list[Part] = field(default_factory=list)
    naming: list[Part] = field(default_factory=list)
    """What gives a new object its name and namespace. An observed one keeps its own, so rendering hides these."""
    external_name: list[Part] = field(default_factory=list)
    fields: list[Part] = field(default_factory=list)
    """Its patches, expressions, mutations and readiness checks."""
    conditional: list[Part] = field(default_factory=list)
    """The whole template, with what its `conditions` read. While one is false, none of it can be compared."""

    @property
    def existence(self) -> Part:
        return Part.joined([*self.conditions, *self.types])

    @property
    def may_appear(self) -> bool:
        """Whether transient data decides if it has resources."""
        return any(source.root in _TRANSIENT for each in self.conditions for source in each.reads)

    def add_write(self, part: Part, path: tuple[Segment, ...]) -> None:
        self.fields.append(part)
        if path == ("metadata",) or path in [("metadata", key) for key in _NAMES]:
            self.naming.append(part)
        elif path in (("kind",), ("apiVersion",)):
            self.types.append(part)
        elif path == EXTERNAL_NAME.segments:
            self.external_name.append(part)


def add_resources_step(plan: Plan, parts: Parts, found: dict[str, Outline], shared: list[tuple[Source, Part]]) -> None:
    _Step(parts, found, shared).add(plan)


class _Step:
    def __init__(self, parts: Parts, found: dict[str, Outline], shared: list[tuple[Source, Part]]) -> None:
        self._parts, self._outlines, self._shared = parts, found, shared
        self._conditions = parts.at("condition")

    def add(self, plan: Plan) -> None:
        parts, xr = self._parts, self._outlines[""]
        xr.keeps_protected |= plan.keeps_protected
        environment, status = parts.written("environment") or {}, parts.written("status") or {}
        if loading := {key: value for key, value in environment.items() if key not in ("patches", "defaultData")}:
            reads = [source for key in loading for source in parts.reads("environment", key)]
            self._share(Source(ENVIRONMENT), parts.part(loading, reads), self._conditions)
        for key, value in sorted(plan.default_environment.items()):
            self._share(Source(ENVIRONMENT, key), Part.of({key: value}), self._conditions)
        self._add_patches("", plan.environment_patches, self._conditions)
        xr.fields += self._other_expressions((), _STEP_FIELDS)
        for place in [each.place for each in plan.validations] + [each.place for each in plan.status_conditions]:
            xr.fields += [Part.joined([each, *self._conditions]) for each in parts.at(*place)]
        for key, value in sorted(status.items()):
            self._share(Source(STATUS, key), parts.part({key: value}, parts.reads("status", key)), self._conditions)
        if status or environment:
            xr.fields += _behind(self._conditions, Part.of([status, environment]))
        for template in plan.templates:
            self._add_template(template)
        for default in plan.defaults:
            for name in (each.name for each in plan.templates if each.defines):
                if _may_match(default, name, self._outlines[name]):
                    self._outlines[name].fields += parts.expressions(*default.place, "template")
                    self._add_identity(self._outlines[name], (*default.place, "template"))
        for mutation in plan.mutations:
            self._add_mutation(mutation)

    def _other_expressions(self, place: Place, handled: Collection[str]) -> list[Part]:
        keys = sorted(key for key in self._parts.written(*place) if key not in handled and key not in _NOT_COMPARED)
        return [part for key in keys for part in self._parts.expressions(*place, key)]

    def _share(self, source: Source, part: Part, conditions: list[Part]) -> None:
        self._shared.append((source, Part.joined([part, *conditions])))

    def _add_template(self, template: Template) -> None:
        parts, place, name = self._parts, template.place, template.name
        outline = self._outlines.setdefault(name, Outline())
        conditions = list(self._conditions)
        for at in (("forEach", "items"), ("forEach", "key"), ("resourceName",), ("condition",)):
            conditions += parts.at(*place, *at)
        outline.single &= not (template.for_each or template.resource_name)
        outline.allows_deletion |= template.allow_deletion
        outline.protected |= template.protect
        outline.generated |= {key.name: (key.length, key.alphabet) for key in template.generated}
        outline.depends_on.update(template.depends_on)
        own = self._other_expressions(place, _TEMPLATE_FIELDS)
        if checks := parts.written(*place, "readinessChecks"):
            own.append(parts.part(checks, {Source(RESOURCES, name), *parts.reads(*place, "readinessChecks")}))
        outline.fields += own
        body = (*place, "template" if template.body else "base")
        own += self._add_patches(name, template.patches, conditions)
        whole = _behind(conditions, Part.joined([Part.of(parts.written(*body)), *own]))
        if template.defines:
            self._add_body(name, body)
            outline.conditions += conditions
            outline.transient &= all(any(source.root in _TRANSIENT for source in each.reads) for each in conditions)
        # A loop may lack only some of its items, and a template with no body does not decide what is rendered.
        (outline.conditional if template.defines and outline.single else outline.fields).extend(whole)

    def _add_body(self, name: str, place: Place) -> None:
        parts, outline = self._parts, self._outlines[name]
        body = outline.body = parts.written(*place)
        version = str(body.get("apiVersion"))
        types = [version if "${" in version else group_of(version), body.get("kind")]
        outline.types.append(parts.part(types, parts.reads(*place, "apiVersion") | parts.reads(*place, "kind")))
        self._add_identity(outline, place)

    def _add_identity(self, outline: Outline, place: Place) -> None:
        parts = self._parts
        metadata = parts.written(*place, "metadata")
        annotations = metadata.get("annotations") if isinstance(metadata, dict) else None
        if isinstance(annotations, dict) and (written := annotations.get(EXTERNAL_NAME.last)):
            outline.external_name.append(parts.part(written, parts.reads(*place, *EXTERNAL_NAME.segments)))
        if not isinstance(metadata, dict):
            outline.naming += parts.at(*place, "metadata")
        elif names := {key: metadata[key] for key in _NAMES if metadata.get(key)}:
            reads = [source for key in names for source in parts.reads(*place, "metadata", key)]
            outline.naming.append(parts.part(names, reads))

    def _add_patches(self, name: str, patches: Iterable[Patch], conditions: list[Part]) -> list[Part]:
        added = []
        for patch in patches:
            part, path = self._parts.patch(patch, name), patch.to_path.segments
            added.append(part)
            self._outlines[name].add_write(part, path if patch.target is Side.RESOURCE else ())
            if patch.target is not Side.RESOURCE:
                target = Source.at(STATUS, path[1:]) if patch.target is Side.XR else Source.at(ENVIRONMENT, path)
                self._share(target, Part.joined([Part.of(name), part]), conditions)
        return added

    def _add_mutation(self, mutation: Mutation) -> None:
        written = {key: value for key, value in self._parts.written(*mutation.place).items() if key != "reason"}
        part = Part.joined([self._parts.part(written, self._parts.reads(*mutation.place)), *self._conditions])
        matched = [each for name, each in self._outlines.items() if each.body and _may_match(mutation, name, each)]
        for outline in matched:
            outline.add_write(part, mutation.path.segments)
        if not matched:
            # It may be meant for the resources of another function.
            self._outlines[""].fields.append(part)


def _may_match(rule: Matching, name: str, outline: Outline) -> bool:
    texts = (outline.body.get("apiVersion"), outline.body.get("kind"), name if outline.single else None)
    globs = zip((rule.api_version, rule.kind, rule.name), texts, strict=True)
    return all(not isinstance(text, str) or "${" in text or matches(text) for matches, text in globs)


def _behind(conditions: list[Part], part: Part) -> list[Part]:
    """The part's text, with what the conditions read."""
    return [Part(part.text, Part.joined(conditions).reads)] if conditions else []
