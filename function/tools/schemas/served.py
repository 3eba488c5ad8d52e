"""Asks a cluster for the definition of one kind at a time, since all of a provider's can be a hundred megabytes."""

import re
from http import HTTPStatus

from function.schema.keywords import Schema
from function.tools.cluster.client import CRDS, Cluster, ClusterError, Object
from function.tools.cluster.connecting import CLUSTER_PREFIX
from function.tools.files.documents import Document, Source
from function.tools.schemas.openapi import OpenApi

# An apiVersion comes from a user's file, and becomes part of a URL.
_API_VERSION = re.compile(r"([a-z0-9][a-z0-9.-]*/)?[a-z0-9][a-z0-9-]*")


def api_path(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


class Served:
    """What the cluster of `cluster:CONTEXT` serves. Everything raises UnusableError."""

    def __init__(self, cluster: Cluster) -> None:
        self.name = CLUSTER_PREFIX + cluster.context
        self._cluster = cluster
        self._answers: dict[str, Object] = {}
        self._documents: dict[str, OpenApi] = {}
        self._groups = {group["name"]: group["versions"] for group in self._get("/apis").get("groups", ())}

    def crd(self, group: str, kind: str) -> Document | None:
        """None also if the user may not read CRDs. Every user may read the OpenAPI documents."""
        for version in self._groups.get(group, ()) if "." in group else ():
            for resource in self._get_if_allowed(api_path(version["groupVersion"])).get("resources", ()):
                if resource["kind"] == kind and "/" not in resource["name"]:
                    crd = self._get_if_allowed(f"{CRDS}/{resource['name']}.{group}")
                    return Document(crd, Source(self.name, ""), (0,)) if crd else None
        return None

    def of(self, api_version: str, kind: str) -> Schema | None:
        if not _API_VERSION.fullmatch(api_version):
            return None
        if api_version not in self._documents:
            self._documents[api_version] = OpenApi(self._get(f"/openapi/v3{api_path(api_version)}"))
        return self._documents[api_version].of(api_version, kind)

    def _get(self, path: str) -> Object:
        if path not in self._answers:
            # A call that fails is not made again.
            self._answers[path] = {}
            self._answers[path] = self._cluster.get(path) or {}
        return self._answers[path]

    def _get_if_allowed(self, path: str) -> Object:
        try:
            return self._get(path)
        except ClusterError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            return {}
