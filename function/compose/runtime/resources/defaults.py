"""Merging the input's `defaults` under a resource."""

from collections.abc import Iterator

from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.state import Composed, Run
from function.expressions.model import PendingError
from function.kube.objects import API_VERSION, KIND
from function.step.notices import Place
from function.step.trace import Cause
from function.values.document import ABSENT, Document
from function.values.errors import ShapeError
from function.values.fieldpath import FieldPath
from function.values.merge import overlay
from function.values.work import spend


def merge_defaults(run: Run, composed: Composed) -> Iterator[tuple[Place, FieldPath, PendingError]]:
    """Yields the fields that wait, unless the resource or a later default decides them."""
    api_version, kind = composed.desired.text(API_VERSION), composed.desired.text(KIND)
    spend(4 * len(run.plan.defaults))
    for default in reversed(run.plan.defaults):
        if default.matches(api_version, kind, composed.name):
            above, filler, place = composed.desired, Filler(run.scope, composed.name), (*default.place, "template")
            composed.desired = Document(overlay(filler.fill(default.body, ()), above.whole()), ints=True)
            if run.trace:
                run.trace.wrote(composed.desired, composed.name, Cause.DEFAULT, place)
            for keys, error in filler.waiting:
                if not _decides(above, path := FieldPath.of(*keys)):
                    yield (*place, *keys), path, error


def _decides(above: Document, path: FieldPath) -> bool:
    """A map does not, since the default may add keys to it."""
    try:
        value = above.get(path)
    except ShapeError:
        return True
    return value is not ABSENT and type(value) is not dict
