"""What the user says of the observed resources, in `-o` or in a test. It wins over the stand-in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from function.kube.crossplane import RESOURCE_NAME
from function.tools.files.documents import Document
from function.tools.pipeline.reconciling import ClusterState, Reconcile, reconciles, reconciles_before
from function.tools.pipeline.runner import Outcome
from function.values import Json


@dataclass(frozen=True)
class Given:
    whole: list[Document] = field(default_factory=list)
    """Whole objects, which exist from the start."""
    overlays: dict[str, list[Document]] = field(default_factory=dict)
    """By resource, what is merged over it once it exists."""
    connection_details: dict[str, Document] = field(default_factory=dict)

    def add(self, documents: Iterable[Document]) -> "Given":
        """A map of maps, with no apiVersion or kind, is the short form."""
        for document in documents:
            value = document.value
            is_short = isinstance(value, dict) and not value.keys() & {"apiVersion", "kind", "metadata"}
            if is_short and all(isinstance(each, dict | None) for each in value.values()):
                self.add_overlays(document)
            else:
                self.whole.append(document)
        return self

    def add_overlays(self, by_name: Document) -> None:
        for name, value in by_name.mapping().items():
            if value is None:
                raise by_name.at(name).error("this has no value. To say only that it exists, write {}.")
            by_name.at(name).mapping()
            self.overlays.setdefault(name, []).append(by_name.at(name))

    def add_connection_details(self, by_name: Document) -> None:
        for name in by_name.mapping():
            (details := by_name.at(name)).texts()
            self.connection_details[name] = details
            self.overlays.setdefault(name, [replace(details, value={})])

    def over(self, name: str, resource: Document, details: dict[str, str]) -> tuple[Document, Document | None]:
        """The resource with the user's fields merged over it, and its connection Secret if it has any details."""
        for layer in self.overlays.get(name, ()):
            resource = replace(layer, value=merged(resource.value, layer.value))
        if name in self.connection_details:
            return _connected(resource, details | self.connection_details[name].texts())
        return _connected(resource, details) if details else (resource, None)

    def left_over(self, names: Iterable[str], xr: Json) -> dict[str, Json]:
        """Those of the resources that are given with their type, and so exist though nothing renders them."""
        namespace = xr["metadata"].get("namespace")
        return {
            name: merged(
                {}, {"metadata": {"name": name.lower(), "namespace": namespace, "annotations": {RESOURCE_NAME: name}}}
            )
            for name in names
            if (first := self.overlays[name][0]).kind and first.at("apiVersion").value
        }

    def observe(
        self,
        xr: Document,
        run: Callable[[Iterable[Document], tuple[Document, ...], int], Outcome],
        first_outcomes: dict[str, Outcome] | None = None,
        key: str = "",
    ) -> tuple[Reconcile, dict[str, Document]]:
        """With no providers: reconciles until all that is given exists, and nothing else comes to.

        `run` takes the observed resources, connection Secrets and the reconcile's number. Returns the last reconcile,
        and what none rendered. `first_outcomes` is a cache, in which `key` stands for what `run` adds by itself.
        """
        observed = {each.at("metadata", "annotations", RESOURCE_NAME).text(): each for each in self.whole}
        # The runner skips, or refuses, what has no name in the pipeline.
        unnamed = [each for each in self.whole if not each.at("metadata", "annotations", RESOURCE_NAME).text()]
        observed.pop("", None)
        pending, cache = dict(self.overlays), {} if first_outcomes is None else first_outcomes

        def create(state: ClusterState, resources: dict[str, Json]) -> ClusterState:
            made = {name: self.over(name, replace(xr, value=each), {}) for name, each in resources.items()}
            for name in made:
                del pending[name]
            secrets = (secret for _, secret in made.values() if secret)
            observed = state.observed | {name: each for name, (each, _) in made.items()}
            return ClusterState(xr, observed, (*state.others, *secrets))

        def between(last: Reconcile) -> ClusterState | None:
            outcome = last.result if isinstance(last.result, Outcome) else Outcome(xr.value)
            created = {name: outcome.resources[name] for name in pending if name in outcome.resources}
            if created and last.number == 1:
                cache[key] = outcome
            created = created or self.left_over(pending, outcome.given)
            return create(last.state, created) if created else None

        start = create(ClusterState(xr, observed), {name: observed[name].value for name in pending if name in observed})
        if pending:
            key += repr(
                [[each.value for each in part] for part in ([xr], unnamed, start.observed.values(), start.others)]
            )
        first, after = cache.get(key), reconciles_before([*unnamed, *observed])
        # Another test's outcome points into that test's lines, so it must not be the last one here.
        first = first if first and pending.keys() & first.resources.keys() else None
        *_, last = reconciles(
            lambda state, number: run([*unnamed, *state.observed.values()], state.others, number),
            start,
            between,
            first=first,
            after=after,
        )
        return last, {name: layers[0] for name, layers in pending.items()}


def merged(under: Json, over: Json) -> Json:
    """A JSON merge patch: maps are joined, null removes a field, and anything else replaces it."""
    if not isinstance(over, dict):
        return over
    fields = under if isinstance(under, dict) else {}
    kept = {key: value for key, value in fields.items() if key not in over}
    return kept | {key: merged(fields.get(key), value) for key, value in over.items() if value is not None}


def _connected(resource: Document, details: dict[str, str]) -> tuple[Document, Document]:
    """The resource with a reference to its connection Secret, and that Secret."""
    metadata, reference = resource.at("metadata"), resource.at("spec", "writeConnectionSecretToRef")
    name = str(reference.at("name").value or f"{metadata.at('name').text()}-connection")
    namespace = metadata.at("namespace").text() or reference.at("namespace").text()
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "namespace": namespace},
        "stringData": details,
    }
    value = merged(resource.value, {"spec": {"writeConnectionSecretToRef": {"name": name}}})
    return replace(resource, value=value), replace(resource, value=secret)
