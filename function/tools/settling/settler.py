"""Reconciles an XR until nothing changes."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from function.compose.plan.plan import Plan
from function.schema.keywords import Path
from function.tools.files.documents import Document
from function.tools.pipeline.reconciling import ClusterState, Reconcile, reconciles
from function.tools.pipeline.runner import Outcome, Pipeline
from function.tools.report.field_changes import changes
from function.tools.report.problems import FatalError
from function.tools.schemas.catalog import Schemas
from function.tools.settling.learning import Learner
from function.tools.settling.mishaps import Mishap
from function.tools.settling.reads import PlannedReads
from function.tools.settling.stand_in.cluster import StandIn, World
from function.tools.settling.stand_in.given import Given
from function.tools.settling.stand_in.providers import Providers
from function.tools.settling.stand_in.storing import Object, Stored
from function.tools.settling.states import GoodStates
from function.values import Json

MOST_RECONCILES = 100
MOST_CHANGES = 8
"""A field that changes this often while no new resource appears, or a resource that comes and goes, never rests."""
DEEPEST_NESTING = 5


@dataclass
class Settlement:
    """The reconciles that led from one state of the cluster to rest, or to giving up."""

    trial: "Trial"
    world: World
    rounds: list[Reconcile] = field(default_factory=list)
    is_at_rest: bool = False
    restless: list[tuple[str, Path]] = field(default_factory=list)
    """What keeps changing: a resource, or "" for the XR, and a field. The path is empty if it comes and goes."""

    @property
    def last(self) -> Reconcile:
        return self.rounds[-1]

    @property
    def outcomes(self) -> list[Outcome]:
        return [each.result for each in self.rounds if isinstance(each.result, Outcome)]

    def nested(self) -> Iterator[tuple[str, "Settlement"]]:
        """Those of the nested XRs at any depth, each by the names that lead to it."""
        for name, each in self.trial.nested.items():
            if name in self.world.resources:
                yield name, each
                yield from ((f"{name}/{inner}", deeper) for inner, deeper in each.nested())


@dataclass
class Settler:
    """A pipeline and the schemas of its resources. Build it once, and use it for any number of XRs."""

    pipeline: Pipeline
    """Traced."""
    schemas: Schemas
    context: Mapping[str, Json] = field(default_factory=dict)
    quick: Pipeline | None = None
    """The same without tracing, for mishaps."""
    for_nested: Callable[[Document], "Settler | None"] = lambda _: None

    def settle(self, xr: Document, given: Given | None = None, depth: int = 0) -> Settlement:
        trial = Trial(self, xr, given or Given(), depth)
        return trial.settle(trial.stand_in.start())

    @cached_property
    def providers(self) -> Providers:
        return Providers(self.schemas)

    @cached_property
    def plans(self) -> list[Plan]:
        return [plan for _, plan in self.pipeline.plans]

    @cached_property
    def planned(self) -> PlannedReads:
        return PlannedReads(self.pipeline.plans)

    @cached_property
    def good_states(self) -> GoodStates:
        return GoodStates(self.pipeline.composition.steps)


class Trial:
    """One XR. What the stand-in learns of the steps' reads stays here, so that no XR's result depends on another's."""

    def __init__(self, settler: Settler, xr: Document, given: Given, depth: int) -> None:
        self.settler, self._depth = settler, depth
        composite = settler.pipeline.composite(xr)
        self.xr = composite.document
        self.stand_in = StandIn(self.xr, composite, settler.pipeline.composition, settler.providers, given, self._nest)
        self.nested: dict[str, Settlement] = {}
        self._learner = Learner(self.xr, self.stand_in, settler.planned, settler.good_states, self.reconcile)
        self._pending = set(given.overlays)

    def settle(self, world: World, after: int | None = None) -> Settlement:
        """`after` is the number of the last reconcile before these."""
        return self._run(world, after, self._learner.reconcile, None)

    def play(self, mishap: Mishap, rest: Settlement, *, traced: bool = False) -> Settlement:
        """Until the XR is at rest again."""
        pipeline = self.settler.pipeline if traced else self.settler.quick or self.settler.pipeline

        def run(world: World, number: int) -> Reconcile:
            return self.reconcile(self.stand_in.state(world), number, pipeline)

        return self._run(mishap.strike(rest.world), rest.last.outcome().reconcile, run, None if traced else rest.world)

    def handed_to(self, settler: Settler) -> "Trial":
        """The same XR under another Composition. What the providers have written stays."""
        trial = Trial(settler, self.xr, self.stand_in.given, self._depth)
        trial.stand_in.guesses.by_resource.update(self.stand_in.guesses.by_resource)
        return trial

    def has_existed(self, given: str) -> bool:
        """Of a resource that the user gave in the short form."""
        return given not in self._pending

    def reconcile(self, state: ClusterState, number: int, pipeline: Pipeline | None = None) -> Reconcile:
        run = (pipeline or self.settler.pipeline).run
        try:
            return Reconcile(
                number, state, run(state.xr, state.observed.values(), self.settler.context, number, state.others)
            )
        except FatalError as error:
            return Reconcile(number, state, error)

    def _run(
        self, world: World, after: int | None, run: Callable[[World, int], Reconcile], rest: World | None
    ) -> Settlement:
        found, changed, seen = Settlement(self, world), Counter[tuple[str, Path]](), set(world.resources)

        def reconcile(_: ClusterState, number: int) -> Outcome:
            # Its state may have more in it than the loop knows of: what the steps turned out to read.
            found.rounds.append(run(found.world, number))
            return found.last.outcome()

        def between(last: Reconcile) -> ClusterState | None:
            before = found.world
            now = found.world = self.stand_in.after(before, last.result if isinstance(last.result, Outcome) else None)
            self._pending.difference_update(now.resources)
            if now == before and (left := self.stand_in.given.left_over(sorted(self._pending), now.xr)):
                self._pending.difference_update(left)
                found.world = replace(
                    now, resources=now.resources | {name: Stored(each, {}) for name, each in left.items()}
                )
            elif now in (before, rest):
                found.is_at_rest = True
                return None
            if not seen.issuperset(now.resources):
                seen.update(now.resources)
                changed.clear()
            if last.number > 1:
                changed.update(_changed(before, now))
            found.restless = [each for each, count in changed.items() if count >= MOST_CHANGES]
            return None if found.restless else last.state

        start = ClusterState(self.xr, dict.fromkeys(world.resources, self.xr))
        for _ in reconciles(reconcile, start, between, limit=MOST_RECONCILES, after=after):
            pass
        return found

    def _nest(self, name: str, resource: Document) -> Object | None:
        if (settler := self.settler.for_nested(resource)) is None:
            return None
        if self._depth == DEEPEST_NESTING:
            message = (
                f"XRs are nested too deeply: the limit is {DEEPEST_NESTING} levels. Does one compose its own kind?"
            )
            raise settler.pipeline.composition.document.at("spec", "compositeTypeRef").error(message)
        if (
            name not in self.nested
            or self.nested[name].trial.xr.value != settler.pipeline.composite(resource).document.value
        ):
            self.nested[name] = settler.settle(resource, depth=self._depth + 1)
        status: Object = self.nested[name].world.xr.get("status", {})
        return status


def _changed(before: World, now: World) -> Iterator[tuple[str, Path]]:
    for name in sorted(before.resources.keys() | now.resources.keys()):
        old, new = before.resources.get(name), now.resources.get(name)
        if old is None or new is None:
            yield name, ()
        elif old is not new:
            yield from ((name, each.path) for each in changes(old.applied, new.applied))
    statuses = ({"status": world.xr.get("status", {}) | {"conditions": None}} for world in (before, now))
    yield from (("", each.path) for each in changes(*statuses))
