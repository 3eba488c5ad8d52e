"""The schemas in reach. A definition is parsed only when its kind is asked for.

The first that has the kind wins: CRDs and XRDs in files, OpenAPI files, clusters, and then the built-in kinds.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import groupby, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from function.schema.keywords import DefinitionError, known_keywords
from function.schema.xrd import CRD_KIND, XRD_KIND, derive_crds
from function.tools.cluster.connecting import connect
from function.tools.files.documents import Document, Reader, files_at
from function.tools.report.problems import Location, Problem, UnusableError
from function.tools.schemas.built_in import built_in
from function.tools.schemas.openapi import OpenApi
from function.tools.schemas.skimming import Skimmed, read_quickly
from function.values import Json

if TYPE_CHECKING:
    from function.tools.schemas.served import Served

_T = TypeVar("_T")
_CRD = ("apiextensions.k8s.io", CRD_KIND)
_XRD = ("apiextensions.crossplane.io", XRD_KIND)


@dataclass(frozen=True)
class _Definition:
    # A version without a schema has None.
    versions: dict[str, dict[str, Json] | None]
    scope: Json = None


class Schemas:
    """`Schemas(documents, paths)`. Documents of other kinds are passed over, and folders are recursive.
    A path may be `cluster:CONTEXT`.

    Nothing raises: what cannot be read is noted in `problems`, and defines nothing.
    """

    def __init__(
        self, documents: Iterable[Document] = (), paths: Iterable[str] = (), kubeconfig: str | None = None
    ) -> None:
        self.lacking: set[tuple[str, str]] = set()
        """Each apiVersion and kind for which `of` had no schema."""
        self.problems: list[Problem] = []
        self._parsed: dict[tuple[str, str], list[Document]] = {}
        self._files: list[Skimmed] = []
        self._searched: dict[tuple[str | None, str], list[Skimmed]] = {}
        self._read: dict[tuple[int, str, str], _Definition | None] = {}
        self._openapi: dict[int, list[tuple[Document, OpenApi]]] = {}
        self._clusters: list[Served] = []
        self._served: dict[tuple[str, str], _Definition] = {}
        self._file: str | None = None
        for document in documents:
            self.add(document)
        reader = Reader()
        for path in paths:
            try:
                if cluster := connect(path, kubeconfig):
                    # The client is slow to import.
                    from function.tools.schemas import served

                    self._clusters.append(served.Served(cluster))
                else:
                    for file in files_at(path, recursive=True):
                        self._add_file(reader, file)
            except UnusableError as error:
                self._note(error)

    def add(self, source: Document | Skimmed) -> None:
        if isinstance(source, Document):
            for defined in _defined_by(source):
                self._parsed.setdefault(defined, []).append(source)
        elif source.may_contain(CRD_KIND) or source.may_contain(XRD_KIND) or source.may_be_openapi:
            self._files.append(source)
            self._searched.clear()

    def near(self, file: str) -> "Schemas":
        """The same schemas, `lacking` and `problems`. Of two definitions of a kind, the one nearer to the file wins."""
        view = copy(self)
        view._file = file
        return view

    def of(self, api_version: str, kind: str) -> dict[str, Json] | None:
        """The openAPIV3Schema of that version. Callers share it, and must not change it."""
        group, _, version = api_version.rpartition("/")
        versions = self._definition(group, kind).versions
        schema = versions.get(version) if versions else self._from_openapi(api_version, kind)
        if schema is None and not versions:
            schema = self._from_clusters(api_version, kind) or built_in(api_version, kind)
        if schema is None:
            self.lacking.add((api_version, kind))
        return schema

    def versions(self, group: str, kind: str) -> list[str]:
        """Empty unless a CRD or an XRD defines the kind: only they list every version."""
        return list(self._definition(group, kind).versions or self._served_definition(group, kind).versions)

    def scope(self, group: str, kind: str) -> Json:
        """Namespaced or Cluster. None unless a CRD or an XRD defines the kind."""
        return self._definition(group, kind).scope or self._served_definition(group, kind).scope

    def _add_file(self, reader: Reader, file: str) -> None:
        try:
            self.add(Skimmed(reader, file))
        except UnusableError as error:
            self._note(error)

    def _files_with(self, kind: str, group: str | None = None) -> list[Skimmed]:
        if (group, kind) not in self._searched:
            self._searched[group, kind] = [file for file in self._files if file.may_contain(kind, group)]
        return self._searched[group, kind]

    def _definition(self, group: str, kind: str) -> _Definition:
        files = self._files_with(kind, group) if group else []
        sources: list[Document | Skimmed] = [*self._parsed.get((group, kind), ()), *files]
        for source in sorted(sources, key=self._distance):
            key = (id(source), group, kind)
            if key not in self._read:
                self._read[key] = self._first_in(source, group, kind)
            if definition := self._read[key]:
                return definition
        return _Definition({})

    def _from_openapi(self, api_version: str, kind: str) -> dict[str, Json] | None:
        for file in self._files_with(kind):
            if file.may_be_openapi:
                for document, openapi in self._openapi_in(file):
                    try:
                        if schema := openapi.of(api_version, kind):
                            return schema
                    except DefinitionError as error:
                        self._note(document.at(*error.path).error(str(error)))
        return None

    def _openapi_in(self, file: Skimmed) -> list[tuple[Document, OpenApi]]:
        if id(file) not in self._openapi:
            self._openapi[id(file)] = []
            try:
                self._openapi[id(file)] = [(each, OpenApi(each.value)) for each in read_quickly(file.whole.source)]
            except UnusableError as error:
                self._note(error)
        return self._openapi[id(file)]

    def _from_clusters(self, api_version: str, kind: str) -> dict[str, Json] | None:
        group, _, version = api_version.rpartition("/")
        if versions := self._served_definition(group, kind).versions:
            return versions.get(version)
        return self._ask(lambda cluster: cluster.of(api_version, kind))

    def _served_definition(self, group: str, kind: str) -> _Definition:
        if (group, kind) not in self._served:
            crd = self._ask(lambda cluster: cluster.crd(group, kind))
            self._served[group, kind] = (crd and self._first_in(crd, group, kind)) or _Definition({})
        return self._served[group, kind]

    def _ask(self, question: Callable[["Served"], _T | None]) -> _T | None:
        for cluster in self._clusters:
            try:
                if answer := question(cluster):
                    return answer
            except DefinitionError as error:
                self._note(UnusableError(Problem(Location(cluster.name), str(error))))
            except UnusableError as error:
                self._note(error)
        return None

    def _distance(self, source: Document | Skimmed) -> int:
        if self._file is None:
            return 0
        name = source.name if isinstance(source, Skimmed) else source.source.name
        pairs = zip(_parts(self._file), _parts(name), strict=False)
        return -len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def _first_in(self, source: Document | Skimmed, group: str, kind: str) -> _Definition | None:
        try:
            documents = (
                [source]
                if isinstance(source, Document)
                else source.whole.documents(lambda piece: piece.may_contain(kind, group))
            )
            return next((_load(each, kind) for each in documents if (group, kind) in _defined_by(each)), None)
        except UnusableError as error:
            self._note(error)
            return None

    def _note(self, error: UnusableError) -> None:
        self.problems.extend(problem for problem in error.problems if problem not in self.problems)


def lacking_note(lacking: set[tuple[str, str]]) -> str:
    groups = groupby(sorted(lacking), lambda each: each[0])
    kinds = "".join(f"\n  {version}: {', '.join(kind for _, kind in group)}" for version, group in groups)
    return f"no schema for these kinds, so their fields are not checked. Add them with --schemas.{kinds}"


@cache
def _parts(file: str) -> tuple[str, ...]:
    return Path(file).absolute().parts


def _defined_by(document: Document) -> list[tuple[str, str]]:
    if (document.group, document.kind) not in (_CRD, _XRD):
        return []
    spec = document.at("spec")
    kinds = (spec.at(names, "kind").value for names in ("names", "claimNames"))
    return [(str(spec.at("group").value), kind) for kind in kinds if isinstance(kind, str)]


def _load(document: Document, kind: str) -> _Definition:
    try:
        if document.kind == CRD_KIND:
            return _Definition(dict(_crd_versions(document)), document.at("spec", "scope").value)
        crds = derive_crds(document.value)
    except DefinitionError as error:
        raise document.at(*error.path).error(str(error)) from None
    crd = next(crd for crd in crds if crd["spec"]["names"]["kind"] == kind)
    versions = {version["name"]: version["schema"]["openAPIV3Schema"] for version in crd["spec"]["versions"]}
    return _Definition(versions, crd["spec"]["scope"])


def _crd_versions(crd: Document) -> Iterator[tuple[str, dict[str, Json] | None]]:
    spec = crd.at("spec")
    # A v1beta1 CRD may have one version, or one schema for all. It keeps unknown fields unless it says otherwise.
    old = crd.required("apiVersion").endswith("/v1beta1")
    prunes = spec.at("preserveUnknownFields").value is False or not (old or spec.at("preserveUnknownFields").value)
    schemas = {each.required("name"): each.at("schema") for each in spec.at("versions").items()}
    if not schemas and not old:
        raise spec.at("versions").error("spec.versions is missing")
    for name, own in (schemas or {spec.required("version"): spec.at("validation")}).items():
        schema = (own if own.value else spec.at("validation")).at("openAPIV3Schema")
        yield name, known_keywords(schema.value, schema.path[len(crd.path) :]) if schema.value and prunes else None
