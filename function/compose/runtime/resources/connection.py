"""Connection details: gathering them from live resources, and the Secret that holds them for a Crossplane 2 XR."""

import base64
from collections.abc import Mapping

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.patches import WhenAbsent
from function.compose.plan.resources import ConnectionDetail, Template
from function.compose.runtime.expressions.evaluate import Scope
from function.compose.runtime.expressions.live import evaluate_on_live
from function.compose.runtime.policy.enforcing import make_way
from function.compose.runtime.resources.patching import SWITCHED_OFF, PatchError, patcher, require
from function.compose.runtime.state import Composed, Run
from function.expressions.model import PendingError
from function.kube.crossplane import is_modern
from function.kube.objects import ANNOTATIONS, NAME, NAMESPACE, PROTECTED, STATUS
from function.kube.wrapping import inside
from function.step.notices import Code, FatalError, Place
from function.step.trace import Cause
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.fieldpath import FieldPath
from function.values.go import json as gojson
from function.values.go.strings import to_bytes
from function.values.hints import quote
from function.values.work import spend, spend_on_text

_XR_REFERENCE = FieldPath.of("spec", "writeConnectionSecretToRef")
_IDENTITY = ("name", "namespace")
_DETAILS_ANNOTATION = ANNOTATIONS.child("patchwork.fn.crossplane.io/connection-details")
"""On a protected resource: the details that it gives the XR, with commas between them."""
_PROTECTED_BYTES = str(PROTECTED.last).encode()


def gather_details(run: Run, template: Template, name: str, scope: Scope, *, is_ready: bool) -> None:
    """Add the details of a resource that exists to the XR's."""
    details = run.response.desired.composite.connection_details
    for detail in template.connection_details:
        value = _detail(run, detail, name, scope)
        # Dropping a key whose source is absent would, with the last key, delete a Crossplane 2 XR's Secret.
        if value is None and (detail.expression or run.plan.keeps_published_details):
            # A loop's resource that is ready has no such detail. One that is not may be the source, and have lost it.
            in_doubt = template.for_each and (not is_ready or _awaits_status(run, detail, name))
            if detail.name not in details or in_doubt:
                value = _published(run, detail.name)
        if value is not None:
            spend_on_text(len(value))
            details[detail.name] = value


def _awaits_status(run: Run, detail: ConnectionDetail, name: str) -> bool:
    """Some kinds and checks are ready with no status at all."""
    paths = [detail.path.segments] if detail.path else []
    paths += [each.path for each in detail.expression.program.references] if detail.expression else []
    observed = run.observed(name)
    return any(path[:1] == ("status",) for path in paths) and not (observed and observed.exists(STATUS))


def keep_details(run: Run, template: Template, *, replacing: bool = False) -> None:
    """Keep the published values of a template's details. `replacing` is for a source that would have won."""
    details = run.response.desired.composite.connection_details
    for detail in template.connection_details:
        if (replacing or detail.name not in details) and (value := _published(run, detail.name)) is not None:
            spend_on_text(len(value))
            details[detail.name] = value


def annotate_details(run: Run, template: Template, name: str, kept: Document | None = None) -> None:
    """Write on a protected resource which details it gives, since nothing else will say once its template is gone."""
    if not template.protect:
        # A mutation may protect it, even a later step's. Most are not, and their annotations need not be parsed.
        observed = run.observed(name)
        if observed is None or _PROTECTED_BYTES not in observed.wire:
            return
        if "true" not in (observed.text(PROTECTED), observed.text(inside(PROTECTED))):
            return
    if desired := kept or (name in run.composed and run.composed[name].desired):
        keys = {*given_details(desired), *(detail.name for detail in template.connection_details)}
        make_way(desired, _DETAILS_ANNOTATION)
        desired.set(_DETAILS_ANNOTATION, ",".join(sorted(keys)))
        if run.trace:
            run.trace.wrote(desired, name, Cause.METADATA, (*template.place, "connectionDetails"), _DETAILS_ANNOTATION)


def given_details(resource: Readable) -> list[str]:
    """The names that `annotate_details` wrote."""
    keys = f"{resource.text(_DETAILS_ANNOTATION)},{resource.text(inside(_DETAILS_ANNOTATION))}".split(",")
    spend(len(keys))
    return list(filter(None, map(str.strip, keys)))


def keep_given_details(run: Run, kept: list[Document]) -> None:
    """Go on publishing what these protected resources gave, unless another gives it. Call after `compose_secret`."""
    details, added = run.response.desired.composite.connection_details, {}
    for key in (key for resource in kept for key in given_details(resource)):
        if key not in details and (value := _published(run, key)) is not None:
            spend_on_text(len(value))
            details[key] = added[key] = value
    name = secret_name(run)
    live = run.observed(name) if added and is_modern(run.xr) else None
    if live is None:
        return
    # It may be a later step's, which knows its name.
    secret = run.desired(name) or Composed(
        name, (), Document(_secret(_identity_of(live))), live, fnv1.READY_TRUE, False
    )
    for key, value in added.items():
        make_way(secret.desired, path := FieldPath.of("data", key))
        secret.desired.set(path, base64.b64encode(value).decode())
    run.composed[name] = secret
    if run.trace:
        run.trace.wrote(secret.desired, name, Cause.SECRET, secret.place)


def _detail(run: Run, detail: ConnectionDetail, name: str, scope: Scope) -> bytes | None:
    if detail.key is not None:
        own: Mapping[str, bytes] = run.live[name].connection_details
        return own[detail.key] if detail.key in own else None  # noqa: SIM401 - `get` would give empty bytes.
    if detail.expression:
        live = run.live[name]
        found = evaluate_on_live(detail.expression, name, live.resource, live.connection_details, scope)
    elif detail.path and (observed := run.observed(name)):
        found = observed.peek(detail.path)
    else:
        return detail.value
    return None if found is ABSENT else to_bytes(found if type(found) is str else gojson.dumps(found))


def _published(run: Run, key: str) -> bytes | None:
    details: Mapping[str, bytes] = run.request.observed.composite.connection_details
    if key in details:
        return details[key]
    secret = run.observed(secret_name(run))
    encoded = secret.peek(FieldPath.of("data", key)) if secret else None
    try:
        return base64.b64decode(encoded) if type(encoded) is str else None
    except ValueError:
        return None


def secret_name(run: Run) -> str:
    return f"{run.xr.text(NAME)}-connection-secret"


def compose_secret(run: Run) -> None:
    """Crossplane 2 publishes no connection details for its own XRs, so a composed Secret does."""
    details = run.response.desired.composite.connection_details
    if not details or not is_modern(run.xr):
        return
    name, plan = secret_name(run), run.plan
    place: Place = ("writeConnectionSecretToRef",)
    if name in run.composed and plan.reserves_secret_name:
        place = run.composed[name].place
        raise FatalError.at(place, f"the name {quote(name)} is that of the connection Secret. Use another.")
    inherits = plan.inherits_secret
    # A protected Secret that an earlier step kept has keys that may be gone.
    earlier = run.desired(name) if inherits and name not in run.kept else None
    if inherits and (earlier or not plan.templates) and details == run.request.desired.composite.connection_details:
        return
    secret = earlier.desired.whole() if earlier else _new_secret(run)
    if secret is None:
        run.hold_back(name)
        return
    run.kept.pop(name, None)
    data = {key: base64.b64encode(value).decode() for key, value in details.items()}
    secret["data"] = secret["data"] | data if type(secret.get("data")) is dict else data
    run.composed[name] = Composed(name, place, Document(secret), run.observed(name), fnv1.READY_TRUE, ours=False)
    if run.trace:
        run.trace.wrote(run.composed[name].desired, name, Cause.SECRET, place)


def warn_of_secret_namespace(run: Run) -> None:
    """Call after the mutations, which may give it one."""
    secret = run.composed.get(secret_name(run)) if run.response.desired.composite.connection_details else None
    if (
        secret
        and is_modern(run.xr)
        and not (secret.observed or secret.desired.text(NAMESPACE) or run.xr.text(NAMESPACE))
    ):
        problem = "the XR is cluster-scoped, so its connection Secret needs a namespace, and cannot be applied without."
        advice = "Give the input a writeConnectionSecretToRef, with a name and a namespace."
        run.warn(Code.NO_NAMESPACE, secret.place, f"{problem} {advice}", secret.name)


def _new_secret(run: Run) -> dict[str, Json] | None:
    """None if it is new, and its name waits."""
    try:
        identity = _secret_identity(run)
    except PendingError as error:
        run.wait(secret_name(run), ("writeConnectionSecretToRef",), error)
        if (observed := run.observed(secret_name(run))) is None:
            return None
        identity = _identity_of(observed)
    return _secret(identity)


def _identity_of(secret: Readable) -> dict[str, str]:
    return {"name": secret.text(NAME), "namespace": secret.text(NAMESPACE)}


def _secret(identity: dict[str, str]) -> dict[str, Json]:
    secret: dict[str, Json] = {"apiVersion": "v1", "kind": "Secret", "type": "connection.crossplane.io/v1alpha1"}
    if metadata := {key: value for key, value in identity.items() if value}:
        secret["metadata"] = metadata
    return secret


def _secret_identity(run: Run) -> dict[str, str]:
    identity = _unpatched_identity(run)
    reference = Document({"kind": "SecretReference", **identity})
    for patch in run.plan.connection_secret.patches:
        try:
            absent = patcher(run)(run, patch, run.xr, reference, "", run.scope)
            if isinstance(absent, PendingError):
                raise absent
            if absent and absent is not SWITCHED_OFF:
                raise require(patch, absent)
        except PatchError:
            # function-patch-and-transform passes over any failure of an optional patch.
            if patch.when_absent is not WhenAbsent.SKIP:
                raise
    patched = {key: reference.get(FieldPath.of(key)) for key in _IDENTITY}
    return identity | {key: value for key, value in patched.items() if type(value) is str}


def _unpatched_identity(run: Run) -> dict[str, str]:
    own = run.xr.peek(_XR_REFERENCE)
    own = {} if own is None else own
    if type(own) is dict and all(isinstance(own.get(key), str | None) for key in _IDENTITY):
        return {key: own.get(key) or "" for key in _IDENTITY}
    written = run.plan.connection_secret
    if written.name or written.namespace:
        return {"name": written.name, "namespace": written.namespace}
    return {"name": f"{run.xr.text(NAME)}-connection", "namespace": run.xr.text(NAMESPACE)}
