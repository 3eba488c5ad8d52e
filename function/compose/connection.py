"""Connection details: gathering them from live resources, and the Secret that holds them for a Crossplane 2 XR."""

import base64
from collections.abc import Mapping

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.compiler import Compiler
from function.compose.errors import FatalError, Place, placed
from function.compose.formulas import Scope
from function.compose.live import compile_on_live, evaluate_on_live
from function.compose.objects import NAME, NAMESPACE
from function.compose.patches import IN_SECRET, compile_patches
from function.compose.patching import SWITCHED_OFF, PatchError, patcher, require
from function.compose.plan import ConnectionDetail, ConnectionSecret, Template, WhenAbsent
from function.compose.state import Composed, Run
from function.compose.trace import Cause
from function.expressions.model import PendingError
from function.input import observations as model
from function.values import Json, gojson
from function.values.document import ABSENT, Document
from function.values.fieldpath import FieldPath
from function.values.gostrings import to_bytes
from function.values.hints import quote
from function.values.work import spend_on_text

_CROSSPLANE_2_MARK = FieldPath.of("spec", "crossplane")
_XR_REFERENCE = FieldPath.of("spec", "writeConnectionSecretToRef")
_UNNAMED = ConnectionSecret()
_IDENTITY = ("name", "namespace")
# Where several are set and no type is, the first wins, as in legacy Compositions.
_SOURCES = {
    "FromValue": ("value", "value"),
    "FromConnectionSecretKey": ("from_connection_secret_key", "fromConnectionSecretKey"),
    "FromFieldPath": ("from_field_path", "fromFieldPath"),
    "FromExpression": ("expression", "expression"),
}


def compile_detail(compiler: Compiler, place: Place, spec: model.ConnectionDetail) -> ConnectionDetail:
    kind = spec.type or next((kind for kind, (name, _) in _SOURCES.items() if getattr(spec, name) is not None), "")
    name = spec.name or (kind == "FromConnectionSecretKey" and spec.from_connection_secret_key) or ""
    if kind not in _SOURCES:
        compiler.unknown((*place, "type"), "connection detail type", kind, model.CONNECTION_TYPES)
        return ConnectionDetail(place, name)
    attribute, written_as = _SOURCES[kind]
    source: str | None = getattr(spec, attribute)
    if source is None:
        compiler.missing((*place, written_as), f"by a {kind} connection detail")
        return ConnectionDetail(place, name)
    if not name:
        compiler.missing((*place, "name"))
    if kind == "FromValue":
        return ConnectionDetail(place, name, value=source.encode())
    if kind == "FromConnectionSecretKey":
        return ConnectionDetail(place, name, key=source)
    if kind == "FromExpression":
        return ConnectionDetail(place, name, formula=compile_on_live(compiler, (*place, written_as), source))
    path = compiler.path((*place, written_as), source)
    return ConnectionDetail(place, name, path=path if isinstance(path, FieldPath) else None)


def compile_secret(compiler: Compiler, spec: model.ConnectionSecret | None) -> ConnectionSecret:
    if spec is None:
        return _UNNAMED
    place = ("writeConnectionSecretToRef", "patches")
    patches = compile_patches(compiler.unchecked_in_go(), place, spec.patches, IN_SECRET)
    return ConnectionSecret(spec.name, spec.namespace, patches)


def gather_details(run: Run, template: Template, name: str, scope: Scope) -> None:
    """Add the details of a resource that exists to the XR's."""
    details = run.response.desired.composite.connection_details
    for detail in template.connection_details:
        value = _detail(run, detail, name, scope)
        # Go drops a key whose source is absent, and with the last key a Crossplane 2 XR's Secret.
        if value is None and (detail.formula or run.plan.corrected) and detail.name not in details:
            value = published(run, detail.name)
        if value is not None:
            spend_on_text(len(value))
            details[detail.name] = value


def _detail(run: Run, detail: ConnectionDetail, name: str, scope: Scope) -> bytes | None:
    if detail.key is not None:
        own: Mapping[str, bytes] = run.live[name].connection_details
        return own[detail.key] if detail.key in own else None  # noqa: SIM401 - `get` would give empty bytes.
    if detail.formula:
        found = evaluate_on_live(run, detail.formula, name, scope)
    elif detail.path and (observed := run.observed(name)):
        found = observed.peek(detail.path)
    else:
        return detail.value
    return None if found is ABSENT else to_bytes(found if type(found) is str else gojson.dumps(found))


def published(run: Run, key: str) -> bytes | None:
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
    if not details or run.xr.peek(_CROSSPLANE_2_MARK) is ABSENT:
        return
    name, plan = secret_name(run), run.plan
    place: Place = ("writeConnectionSecretToRef",)
    if name in run.composed and plan.corrected:
        place = run.composed[name].place
        raise FatalError(place, placed(place, f"the name {quote(name)} is that of the connection Secret. Use another."))
    # Go makes it anew in every step, and so forgets the name that an earlier one gave it.
    inherits = not plan.follows_go and plan.connection_secret == _UNNAMED
    earlier = run.desired(name) if inherits else None
    if inherits and (earlier or not plan.templates) and details == run.request.desired.composite.connection_details:
        return
    secret = earlier.desired.whole() if earlier else _new_secret(run)
    data = {key: base64.b64encode(value).decode() for key, value in details.items()}
    secret["data"] = secret["data"] | data if type(secret.get("data")) is dict else data
    run.composed[name] = Composed(name, place, Document(secret), run.observed(name), fnv1.READY_TRUE, ours=False)
    if run.trace:
        run.trace.wrote(run.composed[name].desired, name, Cause.SECRET, place)


def _new_secret(run: Run) -> dict[str, Json]:
    secret: dict[str, Json] = {"apiVersion": "v1", "kind": "Secret", "type": "connection.crossplane.io/v1alpha1"}
    if metadata := {key: value for key, value in _secret_identity(run).items() if value}:
        secret["metadata"] = metadata
    return secret


def _secret_identity(run: Run) -> dict[str, str]:
    identity = _unpatched_identity(run)
    reference = Document({"kind": "SecretReference", **identity})
    for patch in run.plan.connection_secret.patches:
        try:
            absent = patcher(run)(run, patch, run.xr, reference, "", run.scope)
            if isinstance(absent, PendingError):
                raise FatalError(patch.place, placed(patch.place, f"the Secret's name cannot wait for {absent}."))
            if absent and absent is not SWITCHED_OFF:
                raise require(patch, absent)
        except PatchError:
            # Go passes over any failure of an optional patch.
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
