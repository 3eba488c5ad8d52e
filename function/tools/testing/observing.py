"""Reconciles a test's XR again and again, until every resource that the test observes has come to exist."""

from dataclasses import dataclass, replace

from function.kube.crossplane import ENVIRONMENT_KEY, RESOURCE_NAME
from function.tools.files.documents import Document
from function.tools.pipeline.cluster import Cluster
from function.tools.pipeline.reconciling import ClusterState, Reconcile, reconciles
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import FatalError
from function.tools.testing.subject import Compiled, Subject
from function.tools.testing.suite import Case, merged
from function.values import Json


@dataclass(frozen=True)
class LastReconcile:
    result: Outcome | FatalError
    state: ClusterState
    unmet: dict[str, Document]
    """What the test observes, and no reconcile rendered."""


def reconcile(case: Case, subject: Subject, compiled: Compiled, xr: Document) -> LastReconcile:
    observed = {each.at("metadata", "annotations", RESOURCE_NAME).text(): each for each in case.live}
    # The runner skips, or refuses, what has no name in the pipeline.
    unnamed = [each for each in case.live if not each.at("metadata", "annotations", RESOURCE_NAME).text()]
    observed.pop("", None)
    context = {ENVIRONMENT_KEY: case.environment} if case.environment else {}
    pending = dict(case.overlays)

    def run(state: ClusterState, number: int) -> Outcome:
        pipeline = subject.pipeline(compiled, xr, Cluster.of(state.others))
        return pipeline.run(xr, [*unnamed, *state.observed.values()], context, number)

    def observe(state: ClusterState, resources: dict[str, Json]) -> ClusterState:
        """The cluster once these exist, with the test's fields merged over them."""
        observed, others = dict(state.observed), list(state.others)
        for name, resource in resources.items():
            layers = pending.pop(name)
            for layer in layers:
                resource = merged(resource, layer.value)
            observed[name] = replace(layers[-1], value=resource)
            if name in case.connection_details.mapping():
                observed[name], secret = _connected(observed[name], case.connection_details.at(name))
                others.append(secret)
        return ClusterState(xr, observed, tuple(others))

    def between(last: Reconcile) -> ClusterState | None:
        rendered = last.result.resources if isinstance(last.result, Outcome) else {}
        created = {name: rendered[name] for name in pending if name in rendered}
        if created and last.number == 1:
            compiled.first_outcomes[key] = last.outcome()
        created = created or {
            name: _left_over(name, xr, last.result) for name, layers in pending.items() if _is_whole(layers[0])
        }
        return observe(last.state, created) if created else None

    existing = {name: observed[name].value for name in pending if name in observed}
    start = observe(ClusterState(xr, observed, tuple(case.required)), existing)
    key = repr([[each.value for each in part] for part in ([xr], unnamed, start.observed.values(), start.others)])
    key += repr(context)
    first = compiled.first_outcomes.get(key)
    # Another test's outcome points into that test's lines, so it must not be the last one here.
    first = first if first and pending.keys() & first.resources.keys() else None
    *_, last = reconciles(run, start, between, first=first)
    return LastReconcile(last.result, last.state, {name: layers[0] for name, layers in pending.items()})


def _is_whole(resource: Document) -> bool:
    return bool(resource.kind and resource.at("apiVersion").value)


def _left_over(name: str, xr: Document, result: Outcome | FatalError) -> dict[str, Json]:
    """The metadata of a resource that exists though nothing renders it."""
    metadata = result.given["metadata"] if isinstance(result, Outcome) else xr.at("metadata").mapping()
    own = {"name": name.lower(), "namespace": metadata.get("namespace"), "annotations": {RESOURCE_NAME: name}}
    return {"metadata": merged({}, own)}


def _connected(resource: Document, details: Document) -> tuple[Document, Document]:
    """The resource with a reference to its connection Secret, and that Secret."""
    metadata, reference = resource.at("metadata"), resource.at("spec", "writeConnectionSecretToRef")
    name = reference.at("name").text() or f"{metadata.at('name').text()}-connection"
    namespace = metadata.at("namespace").text() or reference.at("namespace").text()
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "namespace": namespace},
        "stringData": details.texts(),
    }
    value = merged(resource.value, {"spec": {"writeConnectionSecretToRef": {"name": name}}})
    return replace(resource, value=value), replace(details, value=secret)
