"""Stands in for the API server: the objects, Secrets and schemas that Crossplane would fetch for a function."""

import base64
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct

from function.kube.objects import group_of
from function.tools.files.documents import Document
from function.tools.pipeline.objects.secrets import encoded
from function.tools.report.problems import Problem
from function.values import Json
from function.values.limits import NESTING
from function.values.proto.structs import to_struct

STAND_IN = b"(hidden)"
"""What `render` prints for a generated value, and that value when its output is passed back."""

# The versions have the same fields, so an API server converts by changing the apiVersion alone.
_ENVIRONMENT_CONFIGS = {
    (f"apiextensions.crossplane.io/{version}", "EnvironmentConfig") for version in ("v1alpha1", "v1beta1")
}


class Identity(NamedTuple):
    api_version: str
    kind: str
    namespace: str
    name: str


class Reused(Document):
    """An observed resource that several reconciles of one XR share. It caches what each would compute again."""

    @cached_property
    def identity(self) -> Identity:
        return _identify(self)

    @cached_property
    def struct(self) -> Struct:
        return as_stored(self)

    @cached_property
    def names(self) -> dict[tuple[Identity, str], str]:
        """Its name in the pipeline, by the identity and uid of the XR that it was found to belong to."""
        return {}

    @cached_property
    def finished(self) -> dict[bytes, dict[str, Json]]:
        """What Crossplane would apply to it, by the bytes of what a pipeline desired."""
        return {}


def identify(document: Document) -> Identity:
    """Raises unless the document has the shape of a Kubernetes object."""
    return document.identity if isinstance(document, Reused) else _identify(document)


def _identify(document: Document) -> Identity:
    api_version, kind = document.required("apiVersion"), document.required("kind")
    metadata = document.at("metadata")
    name = metadata.required("name")
    for entries in (metadata.at("labels"), metadata.at("annotations")):
        if not all(type(text) is str for text in entries.mapping().values()):
            entries.texts()
    return Identity(api_version, kind, metadata.at("namespace").text(), name)


def as_stored(document: Document) -> Struct:
    """The object as an API server returns it, which has moved a Secret's `stringData` into its `data`."""
    value = document.value
    is_secret = (value.get("apiVersion"), value.get("kind")) == ("v1", "Secret")
    if is_secret and isinstance(data := value.get("data"), dict):
        stand_ins = [key for key, text in data.items() if text == STAND_IN.decode()]
        value = value | {"data": data | dict.fromkeys(stand_ins, base64.b64encode(STAND_IN).decode())}
        document = Document(value, document.source, document.path)
    if is_secret and isinstance(value.get("stringData"), dict):
        value = encoded(value | {"data": document.at("data").mapping()})
    return to_struct(value)


@dataclass(frozen=True)
class Cluster:
    objects: dict[Identity, Document]
    # OpenAPI v3 documents, as `kubectl get --raw /openapi/v3/...` gives them.
    openapi: tuple[Document, ...] = ()
    unmatched: list[fnv1.ResourceSelector] = field(default_factory=list, compare=False)
    """What a step asked for, and nothing matched."""

    @classmethod
    def of(cls, objects: Iterable[Document] = (), openapi: Iterable[Document] = ()) -> "Cluster":
        return cls({identify(document): document for document in objects}, tuple(openapi))

    def beneath(self, objects: Iterable[Document]) -> "Cluster":
        """This cluster with more objects, which do not replace its own."""
        return Cluster(Cluster.of(objects).objects | self.objects, self.openapi)

    def select(self, selector: fnv1.ResourceSelector) -> fnv1.Resources:
        if not (found := self.find(selector)):
            self.unmatched.append(selector)
        return fnv1.Resources(items=[fnv1.Resource(resource=as_stored(each)) for each in found])

    def find(self, selector: fnv1.ResourceSelector) -> list[Document]:
        found = sorted(self._served(selector), key=lambda identity: f"{identity.namespace}/{identity.name}")
        return [_in_version(self.objects[each], selector.api_version) for each in found]

    def has(self, selector: fnv1.ResourceSelector) -> bool:
        return any(self._served(selector))

    def version_warnings(self) -> list[Problem]:
        """For each object that a step asked for in vain, only because it is given in another version."""
        asked = {
            identity: selector.api_version
            for selector in self.unmatched
            for identity in self.objects
            if self._matches(identity, selector)
        }
        return [
            self.objects[identity]
            .at("apiVersion")
            .warning(f"a step asks for this {identity.kind} as {version}, not {identity.api_version}. Give it as that.")
            for identity, version in asked.items()
        ]

    def _served(self, selector: fnv1.ResourceSelector) -> Iterator[Identity]:
        for identity in self.objects:
            if self._matches(identity, selector):
                wanted = identity._replace(api_version=selector.api_version)
                is_convertible = {identity[:2], wanted[:2]} <= _ENVIRONMENT_CONFIGS
                if identity == wanted or (is_convertible and wanted not in self.objects):
                    yield identity

    def _matches(self, identity: Identity, selector: fnv1.ResourceSelector) -> bool:
        """In any version."""
        if identity.kind != selector.kind or group_of(identity.api_version) != group_of(selector.api_version):
            return False
        if selector.HasField("match_name"):
            # For a cluster-scoped kind, a cluster disregards the namespace.
            return identity.name == selector.match_name and identity.namespace in ("", selector.namespace)
        labels = self.objects[identity].at("metadata", "labels").texts()
        return selector.namespace in ("", identity.namespace) and all(
            labels.get(key) == value for key, value in selector.match_labels.labels.items()
        )

    def secret(self, reference: Document, namespace: str = "") -> dict[str, bytes] | None:
        """The data of the Secret that a {name, namespace} reference names. `namespace` overrides the reference's."""
        identity = Identity("v1", "Secret", namespace or reference.at("namespace").text(), reference.at("name").text())
        secret = self.objects.get(identity)
        if secret is None:
            return None
        data = {key: _decoded(secret.at("data", key)) for key in secret.at("data").mapping()}
        return data | {key: text.encode() for key, text in secret.at("stringData").texts().items()}

    def schema(self, selector: fnv1.SchemaSelector) -> fnv1.Schema:
        group, _, version = selector.api_version.rpartition("/")
        wanted = {"group": group, "version": version, "kind": selector.kind}
        for document in self.openapi:
            schemas = document.at("components", "schemas")
            for name in schemas.mapping():
                if any(item.value == wanted for item in schemas.at(name, "x-kubernetes-group-version-kind").items()):
                    return fnv1.Schema(openapi_v3=to_struct(_inlined(schemas.value[name], schemas, (name,), 0)))
        return fnv1.Schema()


def _in_version(document: Document, api_version: str) -> Document:
    if document.value["apiVersion"] == api_version:
        return document
    return Document(document.value | {"apiVersion": api_version}, document.source, document.path)


def _decoded(entry: Document) -> bytes:
    if entry.value == STAND_IN.decode():
        return STAND_IN
    try:
        return base64.b64decode("".join(entry.text().split()), validate=True)
    except ValueError:
        raise entry.error("this value is not valid base64. Plain text belongs in stringData.") from None


def _inlined(schema: Json, schemas: Document, within: tuple[str, ...], depth: int) -> Json:
    """Replaces references by the schemas they name. One that leads back to itself becomes an open object."""
    if depth > NESTING:
        raise schemas.at(within[0]).error(f"this schema is nested too deeply: the limit is {NESTING} levels")
    if isinstance(schema, list):
        return [_inlined(item, schemas, within, depth + 1) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if isinstance(schema.get("$ref"), str):
        name = schema["$ref"].rpartition("/")[2]
        if name in within or name not in schemas.value:
            return {"type": "object"}
        return _inlined(schemas.value[name], schemas, (*within, name), depth + 1)
    return {key: _inlined(item, schemas, within, depth + 1) for key, item in schema.items()}
