"""Field changes as they may be printed: compared with their secrets, and shown without."""

from collections.abc import Iterator

from function.kube.crossplane import CLAIM_LABELS, NAME_PREFIX, RESOURCE_NAME
from function.kube.objects import TEMPLATE_ANNOTATION
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.hiding import redactor_of
from function.tools.provenance.redaction import HIDDEN, Redactor
from function.tools.report.field_changes import ABSENT, FieldChange, FieldPath, changes
from function.values import Json

_STAMPED = {
    ("apiVersion",),
    ("kind",),
    *(("metadata", key) for key in ("generateName", "ownerReferences")),
    *(("metadata", "labels", key) for key in (NAME_PREFIX, *CLAIM_LABELS)),
    *(("metadata", "annotations", key) for key in (RESOURCE_NAME, TEMPLATE_ANNOTATION)),
}


class Shown:
    def __init__(self, shared: Redactor, outcomes: list[Outcome], live: list[Json]) -> None:
        """`shared` knows the secrets that are given for the whole fleet."""
        self._shared, self._own = shared, redactor_of(outcomes, show=shared.show, given=live)

    @property
    def knows_secrets(self) -> bool:
        return self._shared.knows_secrets or self._own.knows_secrets

    def _safe(self, name: str, resource: dict[str, Json]) -> dict[str, Json]:
        safe: dict[str, Json] = self._shared.value(self._own.resource(resource, name))
        return safe

    def text(self, text: str) -> str:
        return str(self._shared.value(self._own.value(text)))

    def changes(self, name: str, old: dict[str, Json], new: dict[str, Json]) -> tuple[FieldChange, ...]:
        real = changes(old, new)
        if not real:
            return ()
        safe_old, safe_new = self._safe(name, old), self._safe(name, new)
        if (safe_old, safe_new) == (old, new):
            return tuple(real)
        visible = {change.path: change for change in changes(safe_old, safe_new)}
        # Two secrets look alike once redacted, so their change is only among the real ones.
        return tuple(visible.get(change.path) or self._hidden(change) for change in real)

    def contents(self, name: str, resource: dict[str, Json]) -> tuple[FieldChange, ...]:
        """The fields of a new resource, but for those that every resource gets."""
        made_up = ("metadata", "name") if "generateName" in resource["metadata"] else None
        return tuple(leaf for leaf in _leaves(self._safe(name, resource), ()) if leaf.path != made_up)

    def _hidden(self, change: FieldChange) -> FieldChange:
        old, new = (ABSENT if side is ABSENT else HIDDEN for side in (change.old, change.new))
        return FieldChange(tuple(self.text(key) if isinstance(key, str) else key for key in change.path), old, new)


def _leaves(value: Json, path: FieldPath) -> Iterator[FieldChange]:
    if path in _STAMPED:
        return
    if isinstance(value, dict) and value:
        for key in sorted(value):
            yield from _leaves(value[key], (*path, key))
    else:
        yield FieldChange(path, ABSENT, value)
