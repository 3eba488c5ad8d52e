"""Which CRDs to sync, and what a target's copy of each should contain."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from function.tools.cluster.client import CRDS, Cluster, Object, Query
from function.tools.report.problems import Problem, UnusableError
from function.values.errors import BadSyntaxError
from function.values.globs import compile_glob
from function.values.hints import name_some, quote

# A server refuses a CRD in a group under k8s.io or kubernetes.io without this annotation.
_APPROVAL = "api-approved.kubernetes.io"
# Up to this many CRDs are asked for by name, since a cluster's whole list can be hundreds of megabytes.
_FEW = 5


class Selection:
    """CRDs by name, by globs of their group, or by a label selector."""

    def __init__(self, names: Iterable[str] = (), groups: Iterable[str] = (), selector: str = "") -> None:
        self.names = frozenset(names)
        self._groups = list(groups)
        self._selector = selector.strip()
        if sum(map(bool, (self.names, self._groups, self._selector))) != 1:
            raise UnusableError(Problem(None, "choose the CRDs in one way: by NAME, with --group, or with -l."))
        self._globs = [_glob(group) for group in self._groups]

    @property
    def query(self) -> dict[str, Query]:
        return {"labelSelector": self._selector} if self._selector else {}

    def takes(self, name: str) -> bool:
        """Labels are left to the server."""
        if self.names:
            return name in self.names
        return not self._globs or any(matches(name.partition(".")[2]) for matches in self._globs)

    def __str__(self) -> str:
        if self.names:
            return f"named {name_some(sorted(self.names))}"
        return f"in the group {name_some(self._groups)}" if self._groups else f"labelled {quote(self._selector)}"


@dataclass(frozen=True)
class Original:
    """A CRD of the source. `spec` and `annotations` are as a target gets them, and `hash` is that spec's."""

    name: str
    uid: str
    generation: int
    spec: Object
    hash: str
    annotations: dict[str, str]
    had_webhook: bool
    deleting: bool

    @classmethod
    def of(cls, crd: Object) -> "Original":
        metadata = crd["metadata"]
        spec = crd["spec"] | {"conversion": {"strategy": "None"}}
        return cls(
            name=metadata["name"],
            uid=metadata.get("uid", ""),
            generation=metadata["generation"],
            spec=spec,
            hash=digest(spec),
            annotations={key: value for key, value in metadata.get("annotations", {}).items() if key == _APPROVAL},
            had_webhook=has_webhook(crd),
            deleting="deletionTimestamp" in metadata,
        )

    def warnings(self) -> list[Problem]:
        versions = [version for version in self.spec["versions"] if version["served"] or version["storage"]]
        if not (self.had_webhook and schemas_differ(versions)):
            return []
        message = (
            f"{self.name}: the versions {name_some(version['name'] for version in versions)} have different schemas, "
            "and a target has no conversion webhook. There, a field that the stored version lacks is lost."
        )
        return [Problem(None, message, "warning")]


def read_crds(cluster: Cluster, selection: Selection) -> tuple[dict[str, Object], str]:
    """The selected CRDs by name, and a resource version from which a watch misses no change to them."""
    queries = [selection.query]
    if 0 < len(selection.names) <= _FEW:
        queries = [{"fieldSelector": f"metadata.name={name}"} for name in sorted(selection.names)]
    found: dict[str, Object] = {}
    since = ""
    for query in queries:
        crds, version = cluster.gather(
            CRDS, lambda crd: [crd] if selection.takes(crd["metadata"]["name"]) else [], **query
        )
        since = since or version
        found |= {crd["metadata"]["name"]: crd for crd in crds}
    return found, since


def digest(spec: Object) -> str:
    return "sha256:" + hashlib.sha256(json.dumps(spec, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def has_webhook(crd: Object) -> bool:
    return bool(crd["spec"].get("conversion", {}).get("strategy") == "Webhook")


def schemas_differ(versions: Collection[Object]) -> bool:
    return len({digest(_undescribed(each.get("schema", {}).get("openAPIV3Schema", {}))) for each in versions}) > 1


def _undescribed(schema: Object) -> Object:
    bare = {key: value for key, value in schema.items() if key != "description"}
    if "properties" in bare:
        bare["properties"] = {name: _undescribed(field) for name, field in bare["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(bare.get(key), dict):
            bare[key] = _undescribed(bare[key])
    return bare


def _glob(group: str) -> Callable[[str], object]:
    try:
        return compile_glob(group)
    except BadSyntaxError:
        message = f"--group {quote(group)} is not a glob. Use *, ? and [a-z], and repeat --group for alternatives."
        raise UnusableError(Problem(None, message)) from None
