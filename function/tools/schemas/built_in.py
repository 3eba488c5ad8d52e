"""The schemas of Kubernetes' common kinds, which ship with Patchwork. `make schemas` writes their file."""

import json
from functools import cache
from pathlib import Path

from function.schema.keywords import Schema
from function.tools.schemas.openapi import OpenApi

FILE = Path(__file__).with_name("built_in.json")
API_VERSIONS = (
    *("v1", "apps/v1", "batch/v1", "networking.k8s.io/v1", "rbac.authorization.k8s.io/v1", "policy/v1"),
    *("autoscaling/v1", "autoscaling/v2"),
)


def built_in(api_version: str, kind: str) -> Schema | None:
    return _document().of(api_version, kind) if api_version in API_VERSIONS else None


@cache
def _document() -> OpenApi:
    document = json.loads(FILE.read_bytes())
    return OpenApi(document, release=document["info"]["version"])
