"""What an API server stores when Crossplane applies an object."""

import uuid
from dataclasses import dataclass

from function.kube.applied import MANAGER, last_applied
from function.tools.files.documents import Document
from function.tools.pipeline.objects.cluster import as_stored
from function.tools.pipeline.objects.conditions import TIME
from function.tools.pipeline.objects.secrets import encoded
from function.tools.report.field_changes import same
from function.values import Json

Object = dict[str, Json]

# No manager owns what identifies an object.
_UNOWNED = ("name", "namespace")


@dataclass(frozen=True)
class Stored:
    """A composed resource, before a provider has written to it."""

    value: Object
    applied: Object
    """What Crossplane last applied."""

    @classmethod
    def given(cls, document: Document) -> "Stored":
        """One that existed before. What Crossplane applied is known only from its managedFields."""
        is_managed = bool(document.at("metadata", "managedFields").value)
        return cls(document.value, last_applied(as_stored(document).SerializeToString()).data if is_managed else {})


def apply(desired: Object, before: Stored | None) -> Stored:
    if before and same(before.applied, desired):
        return before
    written = {key: each for key, each in desired.items() if key != "status"}
    if before is None or before.value.get("kind") != desired["kind"]:
        identity = repr([desired["kind"], *map(desired["metadata"].get, _UNOWNED)])
        made = {"uid": str(uuid.uuid5(uuid.UUID(int=0), identity)), "creationTimestamp": TIME, "generation": 1}
        before = Stored({"metadata": made}, {})
    old = {key: each for key, each in encoded(before.applied).items() if key != "status"}
    value = reapplied(before.value, old, encoded(written))
    owned = {key: each for key, each in written.items() if key not in ("apiVersion", "kind")}
    owned["metadata"] = {key: each for key, each in written["metadata"].items() if key not in _UNOWNED}
    entry = {
        "manager": f"{MANAGER}/stand-in",
        "operation": "Apply",
        "fieldsType": "FieldsV1",
        "fieldsV1": _fields(owned),
    }
    return Stored(value | {"metadata": value["metadata"] | {"managedFields": [entry]}}, desired)


def reapplied(stored: Json, old: Object, new: Object) -> Object:
    """An object once `new` is applied in place of `old`: as in server-side apply, what only `old` wrote is removed.

    What both write alike stays as it is stored, since they may have written it from less than a cluster knows.
    """
    result = dict(stored) if isinstance(stored, dict) else {}
    for key in old | new:
        if key in old and key in new and same(old[key], new[key]):
            continue
        was, now = old.get(key, {}), new.get(key, {})
        is_map = isinstance(was, dict) and isinstance(now, dict)
        result[key] = reapplied(result.get(key), was, now) if is_map else now
        if result[key] is None or (key not in new and not result[key]):
            del result[key]
    return result


def _fields(value: Json) -> Object:
    """A list is owned whole, as it is in a CRD that does not say otherwise."""
    return {f"f:{key}": _fields(each) for key, each in value.items()} if isinstance(value, dict) else {}
