"""Reconciles a test's XR again and again, until every resource that the test observes has come to exist."""

from dataclasses import dataclass, replace

from function.kube.crossplane import ENVIRONMENT_KEY, RESOURCE_NAME
from function.tools.files.documents import Document
from function.tools.pipeline.cluster import Cluster
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import FatalError
from function.tools.testing.subject import Compiled, Subject
from function.tools.testing.suite import Case, merged
from function.values import Json


@dataclass(frozen=True)
class LastPass:
    result: Outcome | FatalError
    live: dict[str, Document]
    unmet: dict[str, Document]
    """What the test observes, and no pass rendered."""


def reconcile(case: Case, subject: Subject, compiled: Compiled, xr: Document) -> LastPass:
    live = {each.at("metadata", "annotations", RESOURCE_NAME).text(): each for each in case.live}
    # The runner passes over, or refuses, what has no name in the pipeline.
    unnamed = [each for each in case.live if not each.at("metadata", "annotations", RESOURCE_NAME).text()]
    live.pop("", None)
    context = {ENVIRONMENT_KEY: case.environment} if case.environment else {}
    pending = dict(case.overlays)
    secrets: list[Document] = []
    arrivals = {name: live[name].value for name in pending if name in live}
    start = repr([each.value for each in (xr, *case.live, *case.required)] + [context]) if not arrivals else ""
    if first := compiled.first_passes.get(start):
        arrivals, start = {name: first[name] for name in pending if name in first}, ""
    while True:
        for name, resource in arrivals.items():
            layers = pending.pop(name)
            for layer in layers:
                resource = merged(resource, layer.value)
            live[name] = replace(layers[-1], value=resource)
            if name in case.connection_details.mapping():
                live[name], secret = _connected(live[name], case.connection_details.at(name))
                secrets.append(secret)
        pipeline = subject.pipeline(compiled, xr, Cluster.of([*case.required, *secrets]))
        result: Outcome | FatalError
        try:
            result = pipeline.run(xr, [*unnamed, *live.values()], context)
            arrivals = {name: result.resources[name] for name in pending if name in result.resources}
            if start and arrivals:
                compiled.first_passes[start] = result.resources
        except FatalError as error:
            result, arrivals = error, {}
        start = ""
        arrivals = arrivals or {
            name: _left_over(name, xr, result) for name, layers in pending.items() if _is_whole(layers[0])
        }
        if not arrivals:
            return LastPass(result, live, {name: layers[0] for name, layers in pending.items()})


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
