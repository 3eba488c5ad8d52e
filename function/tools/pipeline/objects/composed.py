"""What Crossplane does to a desired resource between the last step and applying it: names, labels and an owner."""

import hashlib
import re
from collections.abc import Callable

from function.kube.crossplane import CLAIM_NAME, CLAIM_NAMESPACE, NAME_PREFIX, RESOURCE_NAME
from function.tools.files.documents import Document
from function.tools.pipeline.objects.composite import Composite
from function.tools.pipeline.objects.placeholders import without_placeholders
from function.values import Json
from function.values.hints import quote

_DNS_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DNS_SUBDOMAIN = re.compile(rf"{_DNS_LABEL}(?:\.{_DNS_LABEL})*")
_NAME_LENGTH = 253
_HASH_LENGTH = 12
_PREFIX_LENGTH = 63 - _HASH_LENGTH - 1

# Takes an event's reason and message.
Warn = Callable[[str, str], None]


class RefusedError(Exception):
    """Crossplane would refuse the resource. The message is written to follow its name."""

    def __init__(self, message: str, cause: Document | None = None) -> None:
        super().__init__(message)
        # Where the mistake is written, if not in the resource's template.
        self.cause = cause


class RefusedNameError(RefusedError):
    """It is `metadata.name` that is wrong."""


def finish(name: str, resource: dict[str, Json], xr: Composite, observed: Document | None, warn: Warn) -> None:
    """Completes a resource's metadata in place."""
    for key in ("apiVersion", "kind"):
        if not _text(resource, key):
            raise RefusedError(f"has no {key}")
    if not isinstance(resource.get("metadata"), dict):
        resource["metadata"] = {}
    metadata = resource["metadata"]
    if observed:
        for key in ("name", "generateName", "namespace"):
            metadata.pop(key, None)
            if live := observed.at("metadata", key).text():
                metadata[key] = live
    _confine(name, metadata, xr.identity.namespace, warn)
    _label(name, metadata, xr, warn)
    _own(metadata, xr)
    if not _text(metadata, "name"):
        metadata["generateName"] = _text(metadata, "generateName") or f"{xr.labels[NAME_PREFIX]}-"
        digest = hashlib.sha256((xr.uid + name).encode()).hexdigest()
        prefix = metadata["generateName"].removesuffix("-")[:_PREFIX_LENGTH]
        metadata["name"] = f"{prefix}-{digest[:_HASH_LENGTH]}"
    _check_name(metadata["name"], resource["apiVersion"], observed or xr.document)


def _confine(name: str, metadata: dict[str, Json], namespace: str, warn: Warn) -> None:
    if not namespace:
        return
    wanted = _text(metadata, "namespace")
    if wanted not in ("", namespace):
        warn(
            "NamespaceOverridden",
            f"cannot create composed resource {quote(name)} in namespace {quote(wanted)}, "
            f"using XR namespace {quote(namespace)} instead",
        )
    metadata["namespace"] = namespace


def _label(name: str, metadata: dict[str, Json], xr: Composite, warn: Warn) -> None:
    claimed = xr.labels.get(CLAIM_NAME) and xr.labels.get(CLAIM_NAMESPACE)
    inherited = (NAME_PREFIX, CLAIM_NAME, CLAIM_NAMESPACE) if claimed else (NAME_PREFIX,)
    additions = {"labels": {key: xr.labels[key] for key in inherited}, "annotations": {RESOURCE_NAME: name}}
    for part, added in additions.items():
        entries = metadata[part] if isinstance(metadata.get(part), dict) else {}
        if wrong := sorted(key for key, value in entries.items() if not isinstance(value, str | None)):
            warn("", f"Crossplane drops all {part} of resource {quote(name)}, as {quote(wrong[0])} is not a string")
            entries = {}
        metadata[part] = {key: value or "" for key, value in entries.items()} | added


def _own(metadata: dict[str, Json], xr: Composite) -> None:
    listed = metadata.get("ownerReferences")
    owners = [owner for owner in listed if isinstance(owner, dict)] if isinstance(listed, list) else []
    for owner in owners:
        if owner.get("controller") is True and owner.get("uid") != xr.uid:
            raise RefusedError(f"is already controlled by {owner.get('kind')} {owner.get('name')}")
    ours = {
        "apiVersion": xr.identity.api_version,
        "kind": xr.identity.kind,
        "name": xr.identity.name,
        "uid": xr.uid,
        "controller": True,
        "blockOwnerDeletion": True,
    }
    owners = [ours if owner.get("uid") == xr.uid else owner for owner in owners]
    metadata["ownerReferences"] = owners if ours in owners else [*owners, ours]


def _check_name(name: str, api_version: str, named_after: Document) -> None:
    checked = name.replace(":", "") if api_version.startswith("rbac.authorization.k8s.io/") else name
    checked = without_placeholders(checked)
    if len(checked) > _NAME_LENGTH or not _DNS_SUBDOMAIN.fullmatch(checked):
        origin = named_after.at("metadata", "name")
        inherited = name.startswith(origin.text()) and not _DNS_SUBDOMAIN.fullmatch(origin.text())
        raise RefusedNameError(
            f"has the invalid name {quote(name)}. A name has up to {_NAME_LENGTH} lower-case letters, digits, "
            '"-" and ".", and starts and ends with a letter or digit.',
            origin if inherited else None,
        )


def _text(fields: dict[str, Json], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""
