"""Reads the kinds of a CUE package that has the layout of Grafana's app SDK."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from function.tools.crd.generate.cue.program import Cue
from function.tools.crd.generate.cue.schemas import Schemas
from function.tools.crd.generate.cue.text import top_labels
from function.tools.crd.generate.kinds import Kind
from function.tools.report.problems import Location, Problem, UnusableError
from function.values import Json

_SETTINGS = {
    "kind": "k.kind",
    "group": "k.group",
    "override": "k.apiResource.groupOverride",
    "plural": "k.plural",
    "pluralName": "k.pluralName",
    "scope": "k.apiResource.scope",
    "current": "k.current",
}


def read_cue(source: Path, timeout: float) -> tuple[list[Kind], list[Problem]]:
    """The kinds that have an `apiResource`, and warnings."""
    cue = Cue(source, ".", timeout) if source.is_dir() else Cue(source.parent, f"./{source.name}", timeout)
    where = Location(str(source))
    fields = [label for label in top_labels(cue.run("eval")) if label[0] != "#"]
    warnings = [
        Problem(where, f"{field} is passed over. If it is a kind, give it a name that needs no quotes.", "warning")
        for field in fields
        if field.startswith('"')
    ]
    found = json.loads(cue.run("export", "--out", "json", "-e", _query([each for each in fields if each[0] != '"'])))
    if not found:
        message = "found no kind here. A kind is a top-level field with kind, group, current, versions and apiResource."
        raise UnusableError(*warnings, Problem(where, message))
    try:
        with TemporaryDirectory(prefix="patchwork-") as scratch:
            schemas = Schemas(cue, Path(scratch))
            kinds = [_kind(each, schemas, where) for each in found]
    except OSError as error:
        raise UnusableError(Problem(where, f"cannot copy {error.filename} for cue: {error.strerror}")) from None
    return kinds, warnings + schemas.warnings


def _query(fields: list[str]) -> str:
    pairs = ", ".join(f'["{field}", {field}]' for field in fields)
    settings = "".join(f'if {value} != _|_ {{"{name}": {value}}}, ' for name, value in _SETTINGS.items())
    versions = '"versions": [if k.versions != _|_ for name, v in k.versions {name}]'
    return f'[for p in [{pairs}] let k = p[1] if k.apiResource != _|_ {{"field": p[0], {settings}{versions}}}]'


def _kind(found: dict[str, Json], schemas: Schemas, where: Location) -> Kind:
    field = found["field"]
    for key in _SETTINGS:
        if not isinstance(found.get(key, ""), str):
            raise UnusableError(Problem(where, f"{field}: {key} must be a string"))
    for key in ("kind", "group", "current", "versions"):
        if not found.get(key):
            raise UnusableError(Problem(where, f"{field}: {key} is missing"))
    return Kind(
        where,
        name=found["kind"],
        group=(found.get("override") or found["group"]).lower(),
        plural=(found.get("plural") or found.get("pluralName", "")).lower(),
        scope=found.get("scope", ""),
        current=found["current"],
        schemas={
            str(name): schemas.read(f"{field}.versions[{json.dumps(name)}].schema", f"{found['kind']} {name}: ")
            for name in found["versions"]
        },
        open_status=True,
    )
