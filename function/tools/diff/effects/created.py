"""The fields that diff lists for a new resource."""

from collections.abc import Iterator

from function.kube.crossplane import CLAIM_LABELS, NAME_PREFIX, RESOURCE_NAME
from function.kube.objects import TEMPLATE_ANNOTATION
from function.tools.report.field_changes import ABSENT, FieldChange, FieldPath
from function.values import Json

_ALWAYS_SET = {
    ("apiVersion",),
    ("kind",),
    *(("metadata", key) for key in ("generateName", "ownerReferences")),
    *(("metadata", "labels", key) for key in (NAME_PREFIX, *CLAIM_LABELS)),
    *(("metadata", "annotations", key) for key in (RESOURCE_NAME, TEMPLATE_ANNOTATION)),
}


def fields_of(resource: dict[str, Json]) -> tuple[FieldChange, ...]:
    """All but those that every resource gets."""
    generated = ("metadata", "name") if "generateName" in resource["metadata"] else None
    return tuple(leaf for leaf in _leaves(resource, ()) if leaf.path != generated)


def _leaves(value: Json, path: FieldPath) -> Iterator[FieldChange]:
    if path in _ALWAYS_SET:
        return
    if isinstance(value, dict) and value:
        for key in sorted(value):
            yield from _leaves(value[key], (*path, key))
    else:
        yield FieldChange(path, ABSENT, value)
