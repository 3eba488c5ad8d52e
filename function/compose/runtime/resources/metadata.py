"""Composed metadata: the labels, name prefix and controller reference that tie a resource to its XR.

Crossplane writes the same values after the pipeline. Writing them here lets later steps and the tools see them.
"""

from function.compose.runtime.state import Composed
from function.kube.crossplane import CLAIM_LABELS, NAME_PREFIX, RESOURCE_NAME
from function.kube.objects import API_VERSION, KIND, LABELS, METADATA, NAME, TEMPLATE_ANNOTATION
from function.step.notices import FatalError
from function.values import Json
from function.values.document import Readable

_PREFIX = LABELS.child(NAME_PREFIX)
_CLAIM_NAME, _CLAIM_NAMESPACE = map(LABELS.child, CLAIM_LABELS)
_UID = METADATA.child("uid")


class ComposedMetadata:
    """The metadata that one XR gives all of its resources."""

    __slots__ = ("_generate_name", "_labels", "_owners")

    def __init__(self, xr: Readable) -> None:
        name = xr.text(NAME)
        # Older versions of `crossplane render` send no label.
        prefix = xr.text(_PREFIX) or name
        if not prefix:
            message = f'the XR has neither a name nor the label "{NAME_PREFIX}", to name its resources after.'
            raise FatalError((), f"{message} Give it a metadata.name.")
        self._generate_name = f"{prefix}-"
        self._labels = {NAME_PREFIX: prefix}
        if (claim := xr.text(_CLAIM_NAME)) and (namespace := xr.text(_CLAIM_NAMESPACE)):
            self._labels.update(zip(CLAIM_LABELS, (claim, namespace), strict=True))
        self._owners: list[dict[str, Json]] = []
        if uid := xr.text(_UID):
            owner = {"apiVersion": xr.text(API_VERSION), "kind": xr.text(KIND), "name": name, "uid": uid}
            self._owners = [{**owner, "controller": True, "blockOwnerDeletion": True}]

    def apply(self, composed: Composed) -> None:
        """Metadata of the wrong shape is left for Crossplane to refuse."""
        metadata = composed.desired.data.get("metadata")
        if metadata is not None and type(metadata) is not dict:
            return
        metadata = {**metadata} if metadata else {}
        metadata["labels"] = _with(metadata.get("labels"), self._labels)
        metadata["annotations"] = _with(metadata.get("annotations"), {RESOURCE_NAME: composed.name})
        if not metadata.get("name") and not metadata.get("generateName"):
            metadata["generateName"] = self._generate_name
        if self._owners:
            owners = metadata.get("ownerReferences")
            metadata["ownerReferences"] = self._owners if owners is None else self._among(owners)
        composed.desired.set(METADATA, metadata)

    def _among(self, owners: Json) -> Json:
        if type(owners) is not list or not all(type(owner) is dict for owner in owners):
            return owners
        uid = self._owners[0]["uid"]
        # Crossplane refuses a second controller, with a message of its own.
        if any(owner.get("controller") is True and owner.get("uid") != uid for owner in owners):
            return owners
        position = next((index for index, owner in enumerate(owners) if owner.get("uid") == uid), len(owners))
        return [*owners[:position], *self._owners, *owners[position + 1 :]]


def name_template(composed: Composed) -> None:
    """Name the template on one of its resources. Unlike the rest, Crossplane would not write this for us."""
    metadata = _with(composed.desired.data.get("metadata"), {})
    if type(metadata) is dict:
        annotations = _with(metadata.get("annotations"), {TEMPLATE_ANNOTATION: composed.template_name})
        composed.desired.set(METADATA, metadata | {"annotations": annotations})


def _with(section: Json, added: dict[str, str]) -> Json:
    if section is None:
        return added
    return section | added if type(section) is dict else section
