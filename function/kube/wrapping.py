"""provider-kubernetes Objects, which hold another object in their spec."""

from function.kube.objects import KIND
from function.values.document import Readable
from function.values.fieldpath import FieldPath

MANIFEST = FieldPath.of("spec", "forProvider", "manifest")
"""Where a provider-kubernetes Object holds the object that it wraps."""
WRAPPED_KIND = MANIFEST.child("kind")


def inside(path: FieldPath) -> FieldPath:
    """Where an Object has this field of the object that it wraps."""
    return FieldPath.of(*MANIFEST.segments, *path.segments)


def wraps(live: Readable, desired: Readable) -> bool:
    """Whether a later step puts the resource inside a provider-kubernetes Object, which is then what is live."""
    kind = desired.text(KIND)
    return bool(kind) and kind != live.text(KIND) and kind == live.text(WRAPPED_KIND)
