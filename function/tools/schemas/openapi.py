"""Reads a kind's schema out of an OpenAPI v3 document, as `kubectl get --raw /openapi/v3/...` gives one.

A custom kind's schema there is its CRD's. A built-in kind's only describes a Go type, and the API server does not
validate by it, so it is loosened until it refuses nothing that the server takes.
"""

from function.schema.keywords import IMPLICIT, INT_OR_STRING, OPEN, TAKES, Path, Schema, known_keywords, typed
from function.schema.validation.fields import as_schema
from function.values import Json
from function.values.hints import name_some

TYPES = "x-kubernetes-group-version-kind"
RELEASE = "x-patchwork-kubernetes"
"""On a map: the Kubernetes release that its fields are from. The user's cluster may have more."""

_GO_PACKAGES = ("io.k8s.api.", "io.k8s.apimachinery.", "io.k8s.apiextensions-apiserver.", "io.k8s.kube-aggregator.")
_QUANTITY = r"^\s*[+-]?[0-9]*\.?[0-9]*([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?\s*$"
_BASE64 = r"^[\r\n]*(([A-Za-z0-9+/][\r\n]*){4})*(([A-Za-z0-9+/][\r\n]*){2}[A-Za-z0-9+/=][\r\n]*=[\r\n]*)?$"
_SCALARS: dict[str, Schema] = {
    "IntOrString": {INT_OR_STRING: True},
    "Quantity": {
        "anyOf": [{"type": "number"}, {"type": "string", "pattern": _QUANTITY}],
        TAKES: "a quantity, such as 500m or 2Gi",
    },
}
# Elsewhere, a field that is called required may have a default, or be valid when empty.
_REALLY_REQUIRED = frozenset(
    (
        *("DeploymentSpec", "StatefulSetSpec", "DaemonSetSpec", "JobSpec", "CronJobSpec", "PodSpec", "Container"),
        *("ContainerPort", "EnvVar", "ConfigMapKeySelector", "SecretKeySelector", "HTTPGetAction", "TCPSocketAction"),
        *("Volume", "VolumeMount", "KeyToPath", "PersistentVolumeClaimVolumeSource", "LabelSelectorRequirement"),
        *("ServicePort", "HTTPIngressPath", "IngressServiceBackend", "RoleBinding", "ClusterRoleBinding", "RoleRef"),
        *("PolicyRule", "Subject", "HorizontalPodAutoscalerSpec", "CrossVersionObjectReference"),
    )
)
_NEVER_REQUIRED = ("apiGroup", "serviceName")
# Kubernetes 1.35 added comparisons to this one.
_GROWN_ENUMS = (("Toleration", "operator"),)


class OpenApi:
    """`release` says that the document is not from the user's own cluster. Methods raise DefinitionError."""

    def __init__(self, document: Json, release: str = "") -> None:
        self._written = as_schema(as_schema(as_schema(document).get("components")).get("schemas"))
        self._release = release
        self._read: dict[str, Schema] = {}
        self._kinds: dict[tuple[str, str], Schema | None] = {}

    def of(self, api_version: str, kind: str) -> Schema | None:
        if (api_version, kind) not in self._kinds:
            self._kinds[api_version, kind] = self._find(api_version, kind)
        return self._kinds[api_version, kind]

    def _find(self, api_version: str, kind: str) -> Schema | None:
        group, _, version = api_version.rpartition("/")
        wanted = {"group": group, "version": version, "kind": kind}
        for name, written in self._written.items():
            if wanted in typed(as_schema(written).get(TYPES), list, ("components", "schemas", name, TYPES)):
                # A kind gains no fields at its top, and `of_object` supplies those that every kind has.
                schema = {key: each for key, each in self._named(name).items() if key != RELEASE}
                own = {key: each for key, each in schema.get("properties", {}).items() if key not in IMPLICIT}
                return schema | {"properties": own}
        return None

    def _named(self, name: str) -> Schema:
        if name not in self._read:
            # This stays for a name that is not defined, and stands in where a type contains itself.
            self._read[name] = {OPEN: True}
            if name in self._written:
                path: Path = ("components", "schemas", name)
                go_type = name.rpartition(".")[2] if name.startswith(_GO_PACKAGES) else ""
                schema = known_keywords(self._written[name], path)
                self._read[name] = _SCALARS.get(go_type) or self._resolved(schema, go_type)
        return self._read[name]

    def _resolved(self, schema: Schema, go_type: str, field: str = "") -> Schema:
        # To give a reference a default or a description, Kubernetes wraps it in allOf.
        wrapped = schema["allOf"][0] if len(schema.get("allOf", ())) == 1 else {}
        if reference := schema.get("$ref") or wrapped.get("$ref"):
            beside = {key: each for key, each in schema.items() if key not in ("$ref", "allOf")}
            return self._named(reference.rpartition("/")[2]) | ({"nullable": True} if go_type else beside)
        schema = dict(schema)
        if "properties" in schema:
            fields = schema["properties"].items()
            schema["properties"] = {name: self._resolved(each, go_type, name) for name, each in fields}
        for key in ("items", "additionalProperties"):
            if isinstance(schema.get(key), dict):
                schema[key] = self._resolved(schema[key], go_type)
        return self._loosened(schema, go_type, field) if go_type else schema

    def _loosened(self, schema: Schema, go_type: str, field: str) -> Schema:
        """Go reads a null or an empty string as unset. The defaults are mostly Go's zero values, so they go."""
        kept = ("type", "format", "properties", "items", "additionalProperties")
        loose = {key: schema[key] for key in kept if key in schema} | {"nullable": True}
        if go_type in _REALLY_REQUIRED and "required" in schema:
            loose["required"] = [name for name in schema["required"] if name not in _NEVER_REQUIRED]
        if "enum" in schema and not (self._release and (go_type, field) in _GROWN_ENUMS):
            loose |= {"anyOf": [{"enum": [*schema["enum"], ""]}], TAKES: f"one of {name_some(schema['enum'])}"}
        if schema.get("format") == "byte":
            loose |= {"format": "", "anyOf": [{"pattern": _BASE64}], TAKES: "base64"}
        if "properties" in schema:
            return loose | ({RELEASE: self._release} if self._release else {})
        is_described = schema.get("type") not in ("object", None) or "additionalProperties" in schema
        return loose if is_described else loose | {OPEN: True}
