"""Says, for a leaf that one of our steps wrote, where in the Composition it is written and what it was made from."""

from function.compose.plan.expressions import Expression, ListOf, MapOf, Node, Text
from function.compose.plan.patches import Patch
from function.compose.runtime.resources.connection import given_details
from function.compose.runtime.state import Run
from function.compose.runtime.trace import PatchRun, PatchWrite
from function.step.notices import Place
from function.step.trace import Cause, Side, Write
from function.tools.pipeline.composition import Step
from function.tools.pipeline.waiting import WHY_KEPT
from function.tools.provenance.model import GIVEN, Origin, Path, Reading, overlap, within
from function.tools.provenance.readings import Readings
from function.tools.report.problems import Location
from function.values import Json
from function.values.document import ABSENT
from function.values.go.fmt import plain_text
from function.values.hints import quote

_DETAILS = {
    Cause.LIVE_NAME: "a resource that exists keeps its name and namespace",
    Cause.GENERATED: "made once, and from then on read from the Secret in the cluster",
    Cause.USAGE: "it orders deletion as dependsOn orders creation",
    Cause.METADATA: "it ties the resource to its XR",
}


class Origins:
    def __init__(self, step: Step, run: Run) -> None:
        assert run.trace
        self.step = step
        self.run, self.trace = run, run.trace
        self.plan = run.plan
        self.readings = Readings(run)
        self._of_patches: dict[int, Origin] = {}

    def locate(self, place: Place) -> Location:
        return self.step.locate(place)

    def of(self, write: Write, leaf: Path) -> Origin:
        if isinstance(write, PatchWrite):
            if write.target is Side.ENVIRONMENT and not overlap(leaf, write.patch.patch.to_path.segments):
                return Origin(GIVEN, detail="from the context or an EnvironmentConfig")
            return self._of_patch(write.patch)
        if write.cause is Cause.SECRET:
            return self._of_secret(write, leaf)
        if write.cause is Cause.MUTATION:
            return self._of_mutation(write, leaf)
        place, readings, detail = write.place, list[Reading](), _DETAILS.get(write.cause, "")
        if write.cause is Cause.BASE:
            place = (*place, *leaf)
        elif write.cause is Cause.TEMPLATE:
            body = next(each.body for each in self.plan.templates if each.place == place[:-1])
            place, readings = self._descend(body, place, leaf, write.resource)
        elif write.cause is Cause.DEFAULT:
            body = next(each.body for each in self.plan.defaults if each.place == place[:-1])
            place, readings = self._descend(body, place, leaf, write.resource)
        elif write.cause is Cause.STATUS:
            place, readings = self._descend(self.plan.status, place, leaf[1:], "")
        elif write.cause is Cause.KEPT and (kept := self.run.kept.get(write.resource)) and kept.is_whole:
            detail = f"kept, since {WHY_KEPT[kept.because]}"
        elif write.cause is Cause.KEPT:
            waits = [each for each in self.run.waits if each.place == place]
            wait = next((each for each in waits if each.resource == write.resource), waits[0] if waits else None)
            detail = f"kept while it waits for {wait.error}" if wait else "kept while its source is absent"
        return Origin(write.cause.value, self.step.name, self.locate(place), detail, readings)

    def claims(self, write: Write, leaf: Path) -> bool:
        """Whether the write set this leaf, even if to the value that it had. A merge sets only what it changes."""
        if write.path is None:
            return write.cause in (Cause.BASE, Cause.TEMPLATE, Cause.SECRET, Cause.USAGE)
        segments = write.path.segments
        return (
            bool(segments)
            and within(leaf, segments)
            and not (isinstance(write, PatchWrite) and write.patch.patch.merge)
        )

    def patch_set(self, patch: Patch) -> str:
        names = [each.name for each in self.plan.patch_sets if within(patch.place, each.place)]
        return f"patch set {quote(names[0])}" if names else ""

    def _of_patch(self, ran: PatchRun) -> Origin:
        if id(ran) not in self._of_patches:
            patch = ran.patch
            detail = ", ".join(filter(None, [self.patch_set(patch), "merged" if patch.merge else ""]))
            location, readings = self.locate(patch.place), self.readings.of_patch(ran)
            self._of_patches[id(ran)] = Origin(Cause.PATCH.value, self.step.name, location, detail, readings)
        return self._of_patches[id(ran)]

    def _of_mutation(self, write: Write, leaf: Path) -> Origin:
        for mutation in self.plan.mutations:
            if mutation.place == write.place:
                _, readings = self._descend(mutation.value, (), leaf[len(mutation.path.segments) :], "")
                return Origin(write.cause.value, self.step.name, self.locate(write.place), mutation.reason, readings)
        return Origin("pause", self.step.name, detail="the XR is paused")

    def _of_secret(self, write: Write, leaf: Path) -> Origin:
        if leaf[0] == "metadata":
            for ran in reversed(self.trace.patches):
                names_secret = not ran.resource and ran.patch.target is Side.RESOURCE
                if names_secret and ran.skipped is None and ran.patch.to_path.segments == leaf[1:]:
                    return self._of_patch(ran)
        if leaf[0] != "data":
            return Origin(write.cause.value, self.step.name, self.locate(write.place))
        named = [(t, each) for t in self.plan.templates for each in t.connection_details if (each.name,) == leaf[1:]]
        if not named:
            return Origin("connection detail", self.step.name, detail=self._undeclared_source(str(leaf[-1])))
        live = {self.readings.node(name) for name in self.run.live}
        template, detail = ([each for each in named if self.readings.node(each[0].name) in live] or named)[-1]
        source = f"its {detail.path}" if detail.path else "an expression" if detail.expression else "a fixed value"
        source = f"its key {quote(detail.key)}" if detail.key else source
        readings = [Reading("touches", "", node=self.readings.node(template.name))]
        told = f"of {quote(template.name)}, from {source}"
        return Origin("connection detail", self.step.name, self.locate(detail.place), told, readings)

    def _undeclared_source(self, key: str) -> str:
        if key not in self.run.request.desired.composite.connection_details:
            for name, composed in self.run.composed.items():
                if name in self.run.kept and key in given_details(composed.desired):
                    return f"kept as it is published, since it came from the protected {quote(name)}"
        return "from an earlier step"

    def _descend(self, node: Node | None, place: Place, leaf: Path, owner: str) -> tuple[Place, list[Reading]]:
        """Follows a filled-in leaf back to what is written. List items may have been left out, and keys computed."""
        if isinstance(node, Expression | Text):
            expressions = node.expressions if isinstance(node, Text) else (node,)
            readings = [reading for each in expressions for reading in self.readings.of_expression(each, owner)]
            if isinstance(node, Text) and not leaf:
                readings.append(Reading("transform", "as text", self._text(node, owner)))
            return place, readings
        if isinstance(node, ListOf) and leaf and isinstance(leaf[0], int):
            kept = [index for index, item in enumerate(node.items) if not self._is_left_out(item, owner)]
            for index in kept[leaf[0] :][:1]:
                return self._descend(node.items[index], (*place, index), leaf[1:], owner)
        if isinstance(node, MapOf) and leaf:
            for key, child in node.fields:
                if key == leaf[0]:
                    return self._descend(child, (*place, leaf[0]), leaf[1:], owner)
                if isinstance(key, Text) and self._text(key, owner) == leaf[0]:
                    inner, readings = self._descend(child, key.expressions[0].place, leaf[1:], owner)
                    return inner, [
                        each for part in key.expressions for each in self.readings.reads(part, owner)
                    ] + readings
        return (*place, *leaf), []

    def _is_left_out(self, node: Node, owner: str) -> bool:
        if isinstance(node, MapOf) and node.condition:
            return self.readings.result(node.condition, owner) is False
        return isinstance(node, Expression) and self.readings.result(node, owner) is ABSENT

    def _text(self, node: Text, owner: str) -> Json:
        parts = [part if isinstance(part, str) else self.readings.result(part, owner) for part in node.parts]
        return "".join(plain_text(part) for part in parts if isinstance(part, str | int | float))
