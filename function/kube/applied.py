"""An object as it was last applied: what to desire, so that Crossplane neither deletes nor changes it."""

import base64
import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from function.kube.crossplane import EXTERNAL_NAME
from function.kube.managed_fields import Fields, below, members, owned_part, plain
from function.kube.objects import ANNOTATIONS, METADATA
from function.kube.pausing import AZURE_SWITCH, RESOURCE_REFERENCES, XR_SWITCH, Switch, switches_on
from function.kube.wrapping import MANIFEST, inside
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import FieldPath
from function.values.proto.wire import WireMap
from function.values.work import spend

MANAGER = "apiextensions.crossplane.io/composed"
_AUTHORED_METADATA = ("name", "generateName", "namespace", "labels", "annotations", "ownerReferences")
# Writing back an old one of these can make a provider think that a creation never finished.
_CREATION_TIMES = [
    ANNOTATIONS.child(f"crossplane.io/external-create-{state}") for state in ("pending", "succeeded", "failed")
]
# Without these, an XR selects its Composition again, and takes the latest revision even if it is updated by hand.
_CHOSEN_FOR_XR = ("compositionRef", "compositionRevisionRef")
_KEEPING_WORK = 40


class Written(enum.Enum):
    """What a template says of a field, if it is neither a constant nor ABSENT."""

    COMPUTED = enum.auto()
    UNKNOWN = enum.auto()


@dataclass(frozen=True, slots=True)
class LastApplied:
    data: dict[str, Json]
    doubtful: tuple[FieldPath, ...]
    """If Crossplane has no record of what it applied: the fields that a controller fills in, unless the author does."""

    def to_keep(self, written: Callable[[FieldPath], Json], *, unwrapped: bool = False) -> Document:
        """Less the pause switches, which are decided afresh. `written` tells which of them are the author's."""
        spend(_KEEPING_WORK)
        kept = Document(self.data, ints=True)
        if unwrapped:
            inner = kept.peek(MANIFEST)
            kept = Document(inner if type(inner) is dict else {}, ints=True)
        else:
            # Whatever we apply is ours, and would be removed when the wait ends.
            for path in self.doubtful:
                if written(path) in (ABSENT, Written.UNKNOWN):
                    _remove(kept, path)
        switches = switches_on(kept)
        if switches and type(inner := kept.peek(MANIFEST)) is dict:
            # It may have been paused before a step wrapped it, and again after.
            _resume(kept, switches_on(Document(inner)), inside, written)
        _resume(kept, switches, lambda path: path, written)
        return kept


def _resume(
    kept: Document, switches: list[Switch], at: Callable[[FieldPath], FieldPath], written: Callable[[FieldPath], Json]
) -> None:
    for switch in switches:
        own = written(path := at(switch.path))
        # This one also keeps Azure Service Operator off an adopted resource, which it could then delete.
        doubtful = switch is AZURE_SWITCH and XR_SWITCH not in switches
        if own is ABSENT or (own is Written.UNKNOWN and not doubtful):
            kept.remove(path)
        elif not isinstance(own, Written):
            kept.set(path, own)


def last_applied(wire: bytes) -> LastApplied:
    """That of a live object: the fields that Crossplane's field manager owns, or else all that it may have written."""
    live = WireMap(wire)
    metadata = each if isinstance(each := live.get("metadata"), Mapping) else {}
    ours, others = _field_sets(metadata.get("managedFields"))
    applied = Document(owned_part(live, ours, others) if ours else _guess(live, metadata))
    lists = (path for path in RESOURCE_REFERENCES if applied.peek(path) is not ABSENT)
    chosen = (EXTERNAL_NAME, *(path.parent.child(key) for path in lists for key in _CHOSEN_FOR_XR))
    for path in _CREATION_TIMES if ours else (*_CREATION_TIMES, *RESOURCE_REFERENCES):
        _remove(applied, path)
    if (live.get("apiVersion"), live.get("kind")) == ("v1", "Secret"):
        _restore_string_data(applied, plain(live.get("data")), members(below(ours, "f:stringData")))
    # No manager owns what identifies the object.
    applied.data.update({key: plain(live[key]) for key in ("apiVersion", "kind") if key in live})
    for key in ("name", "namespace"):
        if key in metadata:
            applied.set(METADATA.child(key), plain(metadata[key]))
    return LastApplied(applied.whole(), () if ours else chosen)


def _field_sets(entries: Json) -> tuple[list[Fields], list[Fields]]:
    managed = [
        ("" if entry.get("subresource") else str(entry.get("manager")), fields)
        for entry in (entries if type(entries) is list else ())
        if isinstance(entry, Mapping) and isinstance(fields := entry.get("fieldsV1"), Mapping)
    ]
    # From 1.15, the name ends in a hash of the XR. The entry of 1.14 outlives an upgrade, and is stale from then on.
    names = {name for name, _ in managed if name.startswith(f"{MANAGER}/")} or {MANAGER}
    ours = [plain(fields) for name, fields in managed if name in names]
    return ours, [fields for name, fields in managed if name not in names]


def _guess(live: Fields, metadata: Fields) -> dict[str, Json]:
    guess = {key: plain(live[key]) for key in live if key not in ("metadata", "status")}
    authored = {key: plain(metadata[key]) for key in _AUTHORED_METADATA if key in metadata}
    return guess | {"metadata": authored} if authored else guess


def _remove(document: Document, path: FieldPath) -> None:
    """With the map around it, if that was there for it alone."""
    if document.peek(path) is not ABSENT:
        document.remove(path)
        if len(path.segments) > 2 and not document.peek(path.parent):
            document.remove(path.parent)


def _restore_string_data(secret: Document, data: Json, owned: list[str]) -> None:
    """The API server lists these keys under `stringData`, but stores them in `data`."""
    for key in (each[2:] for each in owned if type(data) is dict and each[2:] in data):
        try:
            section, value = "stringData", base64.b64decode(data[key]).decode()
        except (TypeError, ValueError):
            section, value = "data", data[key]
        if isinstance(secret.data.get(section, {}), dict):
            secret.set(FieldPath.of(section, key), value)
