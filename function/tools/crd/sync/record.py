"""The annotations that record a sync on a target's CRD. Their stored format: docs/reference/crd-sync.md."""

from function.tools.cluster.client import Object
from function.tools.crd.sync.source import Original, digest

_PREFIX = "patchwork.fn.crossplane.io/"
SOURCE_UID = f"{_PREFIX}source-uid"
SOURCE_GENERATION = f"{_PREFIX}source-generation"
SOURCE_HASH = f"{_PREFIX}source-hash"
TARGET_GENERATION = f"{_PREFIX}target-generation"
TARGET_HASH = f"{_PREFIX}target-hash"


def expected_record(original: Original, live: Object | None) -> dict[str, str]:
    """The annotations to write along with the spec. The target's half is foreseen, so that one write is enough."""
    generation = live["metadata"]["generation"] + (digest(live["spec"]) != original.hash) if live else 1
    return _source_half(original) | {TARGET_GENERATION: str(generation), TARGET_HASH: original.hash}


def corrections(live: Object) -> dict[str, str]:
    """The annotations of the target's half that do not describe the CRD as it is."""
    actual = {TARGET_GENERATION: str(live["metadata"]["generation"]), TARGET_HASH: digest(live["spec"])}
    return _unrecorded(actual, live)


def reason_to_write(original: Original, live: Object) -> str:
    """What has changed since the record was written. Empty when nothing has."""
    if SOURCE_UID not in live["metadata"].get("annotations", {}):
        return "not synced before"
    reasons = []
    if changed := _unrecorded(_source_half(original), live):
        reasons.append("the source was recreated" if SOURCE_UID in changed else "the source changed")
    if corrections(live):
        reasons.append("the target drifted")
    return ", and ".join(reasons)


def _source_half(original: Original) -> dict[str, str]:
    record = {SOURCE_UID: original.uid, SOURCE_GENERATION: str(original.generation), SOURCE_HASH: original.hash}
    return original.annotations | record


def _unrecorded(annotations: dict[str, str], live: Object) -> dict[str, str]:
    recorded = live["metadata"].get("annotations", {})
    return {key: value for key, value in annotations.items() if recorded.get(key) != value}
