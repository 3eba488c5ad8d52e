"""Sorts what a Composition's steps say by template, and by what it decides."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from function.kube.objects import group_of
from function.tools.diff import parts
from function.tools.diff.parts import Definition, Part, Source, a_map, expression, interpolated, maps
from function.values import Json
from function.values.fieldpath import Segment

_NAMES = ("name", "generateName", "namespace")
_PASSING = (parts.RESOURCES, parts.REQUIRED, parts.ENVIRONMENT, parts.CONTEXT, parts.STATUS)


@dataclass
class Outline:
    """A template, as written. The one with no name is the XR's status."""

    single: bool = True
    allows_deletion: bool = False
    # Whether the deletion rules hold every one of its gates back, unless it allows deletion.
    passing: bool = True
    depends_on: set[str] = field(default_factory=set)
    # What decides which resources there are, and of what type.
    gates: list[Part] = field(default_factory=list)
    types: list[Part] = field(default_factory=list)
    # What gives a new object its name and namespace. A live one keeps its own, so rendering hides these.
    naming: list[Part] = field(default_factory=list)
    # Its patches, expressions, mutations and readiness checks.
    fields: list[Part] = field(default_factory=list)
    # All of it, as reading what its gates read: none of it can be compared while they are shut.
    gated: list[Part] = field(default_factory=list)

    @property
    def existence(self) -> Part:
        return Part.joined([*self.gates, *self.types])

    def add_write(self, part: Part, path: tuple[Segment, ...]) -> None:
        self.fields.append(part)
        if path == ("metadata",) or path in [("metadata", key) for key in _NAMES]:
            self.naming.append(part)
        elif path in (("kind",), ("apiVersion",)):
            self.types.append(part)


def outlines(inputs: Iterable[Json]) -> dict[str, Outline]:
    pipeline = _Pipeline()
    for each in inputs:
        _Step(a_map(each), pipeline).read()
    for outline in pipeline.outlines.values():
        for each in (outline.gates, outline.types, outline.naming, outline.fields, outline.gated):
            each[:] = [part.spelt_out(pipeline.shared) for part in each]
    return pipeline.outlines


@dataclass
class _Pipeline:
    outlines: dict[str, Outline] = field(default_factory=lambda: {"": Outline()})
    bodies: dict[str, dict[str, Json]] = field(default_factory=dict)
    # What writes the environment and the XR's status, which any step may read.
    shared: list[Definition] = field(default_factory=list)


class _Step:
    def __init__(self, written: dict[str, Json], pipeline: _Pipeline) -> None:
        self._written, self._pipeline = written, pipeline
        self._sets = {str(each.get("name")): maps(each.get("patches")) for each in maps(written.get("patchSets"))}
        self._definitions = sorted(self._named(), key=lambda each: each.source)
        self._conditions = self._conditions_of(written)

    def read(self) -> None:
        xr, environment = self._pipeline.outlines[""], a_map(self._written.get("environment"))
        if loading := {key: value for key, value in environment.items() if key not in ("patches", "defaultData")}:
            self._share(Source(parts.ENVIRONMENT), Part.of(loading), self._conditions)
        for key, value in sorted(a_map(environment.get("defaultData")).items()):
            self._share(Source(parts.ENVIRONMENT, key), Part.of({key: value}), self._conditions)
        self._add_patches(xr, environment, None, self._conditions)
        status = a_map(self._written.get("status"))
        xr.fields += map(self._spelt_out, parts.computed_fields(status))
        for key, value in sorted(status.items()):
            source = Source(parts.STATUS, "" if "$" in key else key)
            self._share(source, self._spelt_out(interpolated({key: value})), self._conditions)
        if status or environment:
            xr.fields += _behind(self._conditions, Part.of([status, environment]))
        for template in maps(self._written.get("resources")):
            self._add_template(str(template.get("name")), template)
        for mutation in maps(self._written.get("mutations")):
            self._add_mutation(mutation)

    def _named(self) -> Iterator[Definition]:
        for each in maps(self._written.get("variables")):
            yield Definition(Source(parts.VARIABLES, str(each.get("name"))), expression(each.get("expression")))
        for each in maps(self._written.get("required")):
            yield Definition(Source(parts.REQUIRED, str(each.get("name"))), interpolated(each))

    def _spelt_out(self, part: Part) -> Part:
        return part.spelt_out(self._definitions)

    def _conditions_of(self, owner: dict[str, Json]) -> list[Part]:
        condition = owner.get("condition")
        return [] if condition is None else [self._spelt_out(expression(condition))]

    def _share(self, source: Source, part: Part, gates: list[Part]) -> None:
        self._pipeline.shared.append(Definition(source, Part.joined([part, *gates])))

    def _add_template(self, name: str, template: dict[str, Json]) -> None:
        outline = self._pipeline.outlines.setdefault(name, Outline())
        gates = list(self._conditions)
        if for_each := a_map(template.get("forEach")):
            gates += [self._spelt_out(expression(for_each.get(key))) for key in ("items", "key")]
        if resource_name := template.get("resourceName"):
            gates.append(self._spelt_out(interpolated(resource_name)))
        gates += self._conditions_of(template)
        outline.single &= not (for_each or resource_name)
        outline.allows_deletion |= bool(template.get("allowDeletion"))
        if isinstance(awaited := template.get("dependsOn"), list):
            outline.depends_on.update(map(str, awaited))
        own = [self._spelt_out(each) for each in parts.computed_fields(template.get("template"))]
        if checks := maps(template.get("readinessChecks")):
            reads = [source for each in checks for source in expression(each.get("expression")).reads]
            own.append(self._spelt_out(Part.of(checks, [Source(parts.RESOURCES, name), *reads])))
        outline.fields += own
        body = a_map(template.get("base") or template.get("template"))
        if body:
            self._add_body(name, body)
        own += self._add_patches(outline, template, name, gates)
        whole = _behind(gates, Part.joined([Part.of(body), *own]))
        if body:
            outline.gates += gates
            outline.passing &= all(any(source.root in _PASSING for source in gate.reads) for gate in gates)
        # A loop may lack only some of its items, and a template with no body does not decide what is rendered.
        (outline.gated if body and outline.single else outline.fields).extend(whole)

    def _add_body(self, name: str, body: dict[str, Json]) -> None:
        outline, metadata = self._pipeline.outlines[name], body.get("metadata")
        self._pipeline.bodies[name] = body
        version = str(body.get("apiVersion"))
        types = [version if "${" in version else group_of(version), body.get("kind")]
        outline.types.append(self._spelt_out(interpolated(types)))
        names = {key: metadata[key] for key in _NAMES if metadata.get(key)} if isinstance(metadata, dict) else metadata
        if names:
            outline.naming.append(self._spelt_out(interpolated(names)))

    def _add_patches(self, outline: Outline, owner: dict[str, Json], name: str | None, gates: list[Part]) -> list[Part]:
        added = []
        for listed in maps(owner.get("patches")):
            for written in self._sets.get(str(listed.get("patchSetName")), [listed]):
                part, target, path = parts.patch(written, name)
                added.append(part := self._spelt_out(part))
                outline.add_write(part, () if target else path)
                writer = Part.joined([Part.of(name), part])
                if target == "Environment":
                    self._share(Source.at(parts.ENVIRONMENT, path), writer, gates)
                elif target == "Composite":
                    self._share(Source.at(parts.STATUS, path[1:]), writer, gates)
        return added

    def _add_mutation(self, mutation: dict[str, Json]) -> None:
        effective = {key: value for key, value in mutation.items() if key != "reason"}
        part = self._spelt_out(Part.of(effective, interpolated(mutation.get("value")).reads))
        part = Part.joined([part, *self._conditions, *self._conditions_of(mutation)])
        matched = [name for name in self._pipeline.bodies if self._may_match(a_map(mutation.get("match")), name)]
        for name in matched:
            self._pipeline.outlines[name].add_write(part, parts.segments(mutation.get("fieldPath")))
        if not matched:
            # It may be meant for the resources of another function.
            self._pipeline.outlines[""].fields.append(part)

    def _may_match(self, globs: dict[str, Json], name: str) -> bool:
        known = self._pipeline.bodies[name] | {"name": name if self._pipeline.outlines[name].single else None}
        return all(
            not isinstance(text := known.get(key), str) or "${" in text or glob is None or fnmatchcase(text, str(glob))
            for key, glob in globs.items()
        )


def _behind(gates: list[Part], part: Part) -> list[Part]:
    return [Part(part.text, Part.joined(gates).reads)] if gates else []
