"""The cluster around one XR: what a reconcile finds in it, and what becomes of it after."""

import base64
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from function.tools.files.documents import Document
from function.tools.pipeline.composition import Composition
from function.tools.pipeline.objects.cluster import Reused
from function.tools.pipeline.objects.composite import Composite
from function.tools.pipeline.objects.placeholders import placeholder
from function.tools.pipeline.reconciling import ClusterState
from function.tools.pipeline.runner import Outcome
from function.tools.settling.stand_in.given import Given, merged
from function.tools.settling.stand_in.guesses import CONNECTION, Guess, Guesses
from function.tools.settling.stand_in.providers import Providers
from function.tools.settling.stand_in.storing import Object, Stored, apply, reapplied
from function.values import Json

_VIEWS_KEPT = 4

_View = tuple[Document, Document | None]


@dataclass(frozen=True)
class World:
    """Two are equal if a reconcile would find the same in them."""

    xr: Object
    resources: dict[str, Stored]
    published: dict[str, bytes] = field(default_factory=dict)
    """A legacy XR's connection details."""
    silent: frozenset[str] = frozenset()
    """The resources that have no status until after the next reconcile."""
    written: Object = field(default_factory=dict, compare=False)
    """The status that the last reconcile wrote to the XR."""


class StandIn:
    """`nested` gives the status of a resource that is itself an XR with a known Composition, and None for any other."""

    def __init__(
        self,
        xr: Document,
        composite: Composite,
        composition: Composition,
        providers: Providers,
        given: Given,
        nested: Callable[[str, Document], Object | None],
    ) -> None:
        self.guesses = Guesses()
        self.given = given
        self._xr, self._providers, self._nested = xr, providers, nested
        self._whole = composite.own_resources(given.whole)
        self._views: defaultdict[str, list[tuple[Object, Guess | None, _View]]] = defaultdict(list)
        reference = composite.reconciling(composition, {}).at("spec", "writeConnectionSecretToRef")
        self._secret = {key: reference.at(key).text() for key in ("name", "namespace")} if composite.legacy else {}

    def start(self) -> World:
        return World(self._xr.value, {name: Stored.given(each) for name, each in self._whole.items()})

    def is_given(self, name: str) -> bool:
        """Whether the user wrote any of the resource's status."""
        return any(
            each.at("status").value for each in (*self.given.overlays.get(name, ()), self._whole.get(name)) if each
        )

    def state(self, world: World) -> ClusterState:
        views = {name: self._view(name, each.value, name in world.silent) for name, each in world.resources.items()}
        others = [secret for _, secret in views.values() if secret]
        if world.published and self._secret.get("name"):
            data = {key: base64.b64encode(each).decode() for key, each in world.published.items()}
            others.append(
                replace(self._xr, value={"apiVersion": "v1", "kind": "Secret", "metadata": self._secret, "data": data})
            )
        observed = {name: each for name, (each, _) in views.items()}
        return ClusterState(replace(self._xr, value=world.xr), observed, tuple(others))

    def after(self, world: World, outcome: Outcome | None) -> World:
        """Once Crossplane has applied the outcome, which is None for a fatal result, and the providers have acted."""
        if outcome is None or not outcome.steps:
            return replace(world, silent=frozenset())
        resources = {name: apply(each, world.resources.get(name)) for name, each in outcome.resources.items()}
        written = outcome.composite["status"]
        status = reapplied(world.xr.get("status"), world.written, written)
        details = outcome.steps[-1][1].response.desired.composite.connection_details
        return World(world.xr | {"status": status}, resources, world.published | dict(details), written=written)

    def _view(self, name: str, stored: Object, is_silent: bool) -> _View:
        guess, views = self.guesses.by_resource[name], self._views[name]
        key = None if is_silent else guess
        for value, known, view in views:
            if known is key and value == stored:
                return view
        resource, secret = self._observed(name, stored, guess)
        value = {key: each for key, each in resource.value.items() if key != "status" or not is_silent}
        views[:] = (stored, key, (Reused(value, resource.source, resource.path), secret)), *views[:_VIEWS_KEPT]
        return views[0][2]

    def _observed(self, name: str, stored: Object, guess: Guess) -> _View:
        place = self._whole.get(name, self._xr)
        value: Json = stored
        if (status := self._nested(name, replace(place, value=stored))) is not None:
            value = stored | {"status": self._providers.typed(name, stored, status, ("status",))}
        elif stored.get("kind"):
            value = self._providers.provide(name, stored, {k: v for k, v in guess.items() if k[0] != CONNECTION})
        if "status" in stored:
            value = merged(value, {"status": stored["status"]})
        details = {str(path[1]): placeholder(name, path[:2]) for path in guess if path[0] == CONNECTION}
        return self.given.over(name, replace(place, value=value), details)
