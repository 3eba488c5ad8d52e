"""Compiling connection details, and the name of their Secret."""

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_on_observed
from function.compose.compiler.patches import IN_SECRET, compile_patches
from function.compose.plan.resources import ConnectionDetail, ConnectionSecret
from function.input import observations as model
from function.step.notices import Place
from function.values.fieldpath import FieldPath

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
        return ConnectionDetail(place, name, expression=compile_on_observed(compiler, (*place, written_as), source))
    path = compiler.path((*place, written_as), source)
    return ConnectionDetail(place, name, path=path if isinstance(path, FieldPath) else None)


def compile_secret(compiler: Compiler, spec: model.ConnectionSecret | None) -> ConnectionSecret:
    if spec is None:
        return ConnectionSecret()
    place = ("writeConnectionSecretToRef", "patches")
    patches = compile_patches(compiler.unvalidated(), place, spec.patches, IN_SECRET)
    return ConnectionSecret(spec.name, spec.namespace, patches)
