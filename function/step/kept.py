"""What any kind of step knows of the resources that an earlier step kept, and how `Composed` says so."""

import hashlib
import json
from collections.abc import Container

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.kube.crossplane import COMPOSED_CONDITION
from function.kube.objects import ALLOW_DELETION
from function.kube.wrapping import MANIFEST
from function.step.envelope import Response
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.go.json import whole_as_int
from function.values.hints import name_some
from function.values.proto.encode import Encoder
from function.values.proto.structs import decode_map
from function.values.proto.wire import parse_shallow

KEPT_KEY = "patchwork.fn.crossplane.io/kept"
"""In the context. It has `resources`, by name, each `{paths, because, template}`, with a `digest` if it is kept as
protected; `waiting`, which is then the rest of the message of `Composed`; and `environment`, a list of `{step, path}`,
with `for` if the patch waits, or `from` if it was skipped for a resource that may yet give the value."""
MOST_TOLD = 30

_KEY_BYTES = KEPT_KEY.encode()


def digest_of(resource: Json) -> str:
    return hashlib.sha256(json.dumps(whole_as_int(resource), sort_keys=True).encode()).hexdigest()[:16]


def is_kept_copy(desired: Document, digest: Json) -> bool:
    """Rather than what a later step defined, which may be another function. It may have been wrapped."""
    inner = desired.peek(MANIFEST)
    return digest == digest_of(desired.data) or (type(inner) is dict and digest == digest_of(inner))


def set_composed(response: Response, protected: list[str], waiting: str) -> None:
    condition = response.conditions.add(type=COMPOSED_CONDITION, target=fnv1.TARGET_COMPOSITE_AND_CLAIM)
    if protected or waiting:
        condition.status, condition.reason = fnv1.STATUS_CONDITION_FALSE, "Protected" if protected else "Waiting"
        condition.message = f"{_describe_protected(protected)} {waiting}".strip()
    else:
        condition.status, condition.reason = fnv1.STATUS_CONDITION_TRUE, "Complete"


def _describe_protected(names: list[str]) -> str:
    if not names:
        return ""
    are, them = ("is", "it") if len(names) == 1 else ("are", "them")
    return (
        f"{name_some(names, most=MOST_TOLD)} {are} protected, and so {are} kept although no longer desired. "
        f"To delete {them}, apply the template once without protect, or name {them} in the XR's annotation "
        f"{ALLOW_DELETION.last}."
    )


def correct_protected(response: Response, written: Container[str] = ()) -> None:
    """Take back what an earlier step said of protected resources that have been defined since it kept them.

    For the finished response of a step that keeps nothing itself. `written` are the resources that it wrote.
    """
    if _KEY_BYTES not in response.context:
        return
    context, desired = parse_shallow(response.context), response.desired.resources
    told = decode_map(context.fields[KEPT_KEY].struct_value) if KEPT_KEY in context.fields else {}
    # Any step may have written to the context, so what is malformed is passed over.
    entries = told["resources"] if type(told.get("resources")) is dict else {}
    digests = {name: each["digest"] for name, each in entries.items() if type(each) is dict and "digest" in each}
    protected = set()
    for name in digests.keys() & set(desired):
        resource = Document(decode_map(desired[name].resource))
        # Crossplane adds nothing inside a wrapper, so there a definition is just what was last applied.
        is_defined = name in written and resource.peek(MANIFEST) is ABSENT
        if not is_defined and is_kept_copy(resource, digests[name]):
            protected.add(name)
    if len(protected) == len(digests):
        return
    told["resources"] = {name: each for name, each in entries.items() if name in protected or name not in digests}
    context.fields[KEPT_KEY].struct_value = Encoder().struct(told)
    response.context = context.SerializeToString()
    if all(each.type != COMPOSED_CONDITION for each in response.conditions):
        set_composed(response, sorted(protected), str(told.get("waiting", "")))
