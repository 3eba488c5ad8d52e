"""The two sides of `crd check`: the definitions in files, in a git revision or in a cluster."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from function.schema.keywords import DefinitionError
from function.schema.upgrade.definition import GROUPS
from function.schema.xrd import CRD_KIND, XRD_KIND, derive_crds
from function.tools.cluster.connecting import CLUSTER_PREFIX
from function.tools.files import git
from function.tools.files.definitions import Entry
from function.tools.files.documents import Document, Reader, Source
from function.tools.report.problems import Location, Problem, UnusableError
from function.values import Json
from function.values.hints import name_some

if TYPE_CHECKING:
    from function.tools.cluster.client import Cluster

_API_VERSIONS = {CRD_KIND: ("v1",), XRD_KIND: ("v1", "v2")}


Side = dict[tuple[str, str], Entry]
"""By kind and name. An XRD and its CRD share a name."""


def read_files(spec: str, reader: Reader) -> Side:
    documents = git.read_git(spec) if spec.startswith(git.PREFIX) else reader.read(spec, recursive=True)
    side: Side = {}
    for document in documents:
        if document.kind in (CRD_KIND, XRD_KIND):
            entry = Entry.of(document)
            first = side.setdefault((document.kind, entry.definition.name), entry)
            if first.definition != entry.definition:
                where = first.document.location
                raise document.error(f"{entry.definition.name} is defined differently at {where}. Give only one.")
    if not side:
        kinds = sorted({each.kind for each in documents if isinstance(each.kind, str)})
        found = f", only {name_some(kinds)}" if kinds else ""
        raise UnusableError(Problem(Location(spec), f"there is no CRD or XRD here{found}"))
    return side


def read_cluster(cluster: "Cluster", wanted: Side | None) -> Side:
    """The counterparts of `wanted`, or every definition."""
    if wanted is None:
        found = [*_every(cluster, CRD_KIND), *_every(cluster, XRD_KIND)]
    else:
        live = (_one(cluster, kind, name) or _one(cluster, CRD_KIND, name) for kind, name in wanted)
        found = [each for each in live if each]
    source = Source(f"{CLUSTER_PREFIX}{cluster.context}", "")
    entries = [Entry.of(Document(_with_stored_versions(cluster, each), source, ())) for each in found]
    return {(entry.document.kind, entry.definition.name): entry for entry in entries}


def _collection(kind: str, version: str) -> str:
    return f"/apis/{GROUPS[kind]}/{version}/{kind.lower()}s"


def _one(cluster: "Cluster", kind: str, name: str) -> dict[str, Json] | None:
    # No live object has such a name, and it would change the meaning of the URL.
    if not (name.isascii() and name.replace(".", "").replace("-", "").isalnum()):
        return None
    found = (cluster.get(f"{_collection(kind, version)}/{name}") for version in _API_VERSIONS[kind])
    return next(filter(None, found), None)


def _every(cluster: "Cluster", kind: str) -> Iterator[dict[str, Json]]:
    for version in _API_VERSIONS[kind]:
        if cluster.get(f"/apis/{GROUPS[kind]}/{version}"):
            for item in cluster.pages(_collection(kind, version)):
                yield item | {"apiVersion": f"{GROUPS[kind]}/{version}", "kind": kind}
            return


def _with_stored_versions(cluster: "Cluster", live: dict[str, Json]) -> dict[str, Json]:
    """An XRD's stored versions are those of the CRDs derived from it."""
    if live.get("kind") != XRD_KIND:
        return live
    try:
        crds = [_one(cluster, CRD_KIND, each["metadata"]["name"]) or {} for each in derive_crds(live)]
    except DefinitionError:
        return live
    stored = [version for crd in crds for version in crd.get("status", {}).get("storedVersions") or ()]
    return live | {"status": {"storedVersions": stored}}
