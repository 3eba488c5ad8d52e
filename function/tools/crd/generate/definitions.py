"""Makes CRDs or XRDs of a source: CUE kinds, a pydantic model, or XRDs."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from function.schema.keywords import DefinitionError
from function.schema.xrd import XRD_KIND, derive_crds
from function.tools.crd.generate.cue.package import read_cue
from function.tools.crd.generate.kinds import Kind, define
from function.tools.crd.generate.models import read_model
from function.tools.files.documents import Reader
from function.tools.report.problems import Location, Problem, UnusableError
from function.values import Json


@dataclass(frozen=True)
class Options:
    """`model` has the flags that name a model's group, kind, version, plural and scope."""

    xrd: bool = False
    group_suffix: str = ""
    timeout: float = 60
    model: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Generated:
    definitions: list[Json]
    warnings: list[Problem]


def generate(source: str, options: Options) -> Generated:
    where, path = Location(source), Path(source)
    is_model = re.fullmatch(r".+:\w+", source) and not path.exists()
    _require_lower_case_extension(Path(source.rpartition(":")[0]) if is_model else path)
    if is_model:
        generated = _from_kinds([read_model(source, options.model, options.timeout)], [], options)
    elif path.suffix == ".py":
        raise UnusableError(Problem(where, f"name the model too, as in {source}:Bucket"))
    elif options.model:
        raise UnusableError(Problem(where, f"--{next(iter(options.model))} is only for a pydantic model"))
    elif (path.suffix == ".cue" and path.is_file()) or any(each.is_file() for each in path.glob("*.cue")):
        generated = _from_kinds(*read_cue(path, options.timeout), options)
    else:
        generated = Generated(_from_xrds(source, options), [])
    for key in ("kind", "plural"):
        names = [f"{each['spec']['names'][key]}.{each['spec']['group']}".lower() for each in generated.definitions]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UnusableError(Problem(where, f"{twice} is defined twice. Give each its own {key}."))
    return generated


def _require_lower_case_extension(file: Path) -> None:
    wanted = file.suffix.lower()
    if wanted != file.suffix and (reader := {".cue": "cue", ".py": "Python"}.get(wanted)) and file.is_file():
        message = f"{reader} reads only files that end in {wanted}, in lower case. Rename this one."
        raise UnusableError(Problem(Location(str(file)), message))


def _from_kinds(kinds: list[Kind], warnings: list[Problem], options: Options) -> Generated:
    definitions = []
    for kind in kinds:
        if options.group_suffix and "." not in kind.group:
            kind = replace(kind, group=f"{kind.group}.{options.group_suffix.removeprefix('.')}")
        definition, more = define(kind, xrd=options.xrd)
        definitions.append(definition)
        warnings = warnings + more
    return Generated(definitions, warnings)


def _from_xrds(source: str, options: Options) -> list[Json]:
    xrds = [document for document in Reader().read(source) if document.kind == XRD_KIND]
    if not xrds:
        raise UnusableError(Problem(Location(source), "found no XRD and no CUE here. Name a model as file.py:Model."))
    if options.xrd:
        raise xrds[0].error("this is an XRD already. Leave out --xrd to get its CRDs.")
    crds = []
    for xrd in xrds:
        try:
            crds += derive_crds(xrd.value)
        except DefinitionError as error:
            raise xrd.at(*error.path).error(str(error)) from None
    for crd in crds:
        # Only an XRD from a cluster has a uid, and the server refuses an owner without one.
        if not crd["metadata"]["ownerReferences"][0]["uid"]:
            del crd["metadata"]["ownerReferences"]
    return crds
