"""Composed metadata: the labels, name prefix and controller reference that tie a resource to its XR.

Crossplane writes the same values after the pipeline. Writing them here lets later steps and the tools see them.
"""

from function.compose.errors import FatalError
from function.compose.objects import ANNOTATIONS, API_VERSION, KIND, LABELS, METADATA, NAME
from function.compose.state import Composed
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.errors import ShapeError
from function.values.fieldpath import FieldPath
from function.values.structs import pack

PREFIX_LABEL = LABELS.child("crossplane.io/composite")
CLAIM_LABELS = (LABELS.child("crossplane.io/claim-name"), LABELS.child("crossplane.io/claim-namespace"))
RESOURCE_NAME = ANNOTATIONS.child("crossplane.io/composition-resource-name")
GENERATE_NAME = METADATA.child("generateName")
OWNERS = METADATA.child("ownerReferences")
_UID = METADATA.child("uid")


class Stamp:
    """The metadata that one XR gives all of its resources."""

    __slots__ = ("_labels", "_only_owner", "_owner", "_prefix")

    def __init__(self, xr: Document) -> None:
        name = xr.text(NAME)
        # Older versions of `crossplane render` send no label.
        self._prefix = xr.text(PREFIX_LABEL) or name
        if not self._prefix:
            message = 'the XR has neither a name nor the label "crossplane.io/composite", to name its resources after.'
            raise FatalError((), f"{message} Give it a metadata.name.")
        self._labels = [(PREFIX_LABEL, self._prefix)]
        claim = [(label, xr.text(label)) for label in CLAIM_LABELS]
        if claim[0][1] and claim[1][1]:
            self._labels += claim
        self._owner: dict[str, Json] = {
            "apiVersion": xr.text(API_VERSION),
            "kind": xr.text(KIND),
            "name": name,
            "uid": xr.text(_UID),
            "controller": True,
            "blockOwnerDeletion": True,
        }
        self._only_owner = pack([self._owner])

    def apply(self, composed: Composed) -> None:
        resource = composed.desired
        for label, value in self._labels:
            set_metadata(resource, label, value)
        set_metadata(resource, RESOURCE_NAME, composed.name)
        if not resource.text(NAME) and not resource.text(GENERATE_NAME):
            set_metadata(resource, GENERATE_NAME, f"{self._prefix}-")
        if self._owner["uid"]:
            self._own(resource)

    def _own(self, resource: Document) -> None:
        owners = resource.peek(OWNERS)
        if owners is ABSENT or owners is None:
            set_metadata(resource, OWNERS, self._only_owner)
            return
        if type(owners) is not list or not all(type(owner) is dict for owner in owners):
            return
        uids = [owner.get("uid") for owner in owners]
        uid = self._owner["uid"]
        # Crossplane refuses a second controller, with a message of its own.
        if not any(owner.get("controller") is True and owner.get("uid") != uid for owner in owners):
            position = uids.index(uid) if uid in uids else len(owners)
            owners[position : position + 1] = [self._owner]
            resource.set(OWNERS, owners)


def set_metadata(resource: Document, path: FieldPath, value: Json) -> None:
    """Write through a `labels:` that was left empty. Metadata of any other wrong shape is for Crossplane to refuse."""
    try:
        resource.set(path, value)
    except ShapeError:
        for section in (METADATA, path.parent):
            if resource.kind_at(section) == "null":
                resource.set(section, {})
                resource.set(path, value)
