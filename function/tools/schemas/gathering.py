"""Finds the documents and the schemas at some paths. A file that cannot be read is noted, and the rest are read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from function.schema.xrd import CRD_KIND, XRD_KIND
from function.tools.cluster.connecting import names_cluster
from function.tools.files.documents import SUFFIXES, Document, Reader
from function.tools.files.finding import Search
from function.tools.files.templated import with_helm_advice
from function.tools.report.problems import Problem, ToolError, UnusableError
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.skimming import Piece, Skimmed

Track = Callable[[Sequence[str], str], Iterable[str]]
"""Takes files and a description. It yields the files, and may show progress."""

_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml")


@dataclass
class Gathered:
    schemas: Schemas
    search: Search
    documents: dict[str, list[Document]] = field(default_factory=dict)
    """The wanted ones, by file."""
    problems: list[Problem] = field(default_factory=list)
    """What could not be read."""


def gather(
    paths: Sequence[str],
    wanted: Callable[[Document], bool],
    helm_advice: str,
    schema_paths: Sequence[str] = (),
    *,
    track: Track = lambda files, _: files,
    kubeconfig: str | None = None,
    exclude: Sequence[str] = (),
) -> Gathered:
    """Folders are recursive. XRDs and CRDs among `paths` serve as schemas too. `exclude` applies to `paths` alone."""
    clusters = [path for path in schema_paths if names_cluster(path)]
    search, for_schemas = Search(paths, exclude), Search([path for path in schema_paths if path not in clusters])
    found, reader = Gathered(Schemas(paths=clusters, kubeconfig=kubeconfig), search), Reader()
    found.problems += search.problems + for_schemas.problems
    searched, patches = set(search.files.values()), set[Path]()
    only_schemas = [each for path, each in for_schemas.files.items() if path not in search.files]
    for file in track([*search.files.values(), *only_schemas], "Reading"):
        try:
            skimmed = Skimmed(reader, file)
            # Even if the rest of its file cannot be read, a CRD that is needed must not go missing in silence.
            found.schemas.add(skimmed)
            documents = _documents(skimmed, helm_advice) if file in searched else []
        except ToolError as error:
            if file not in searched or not search.passes_over(file, error):
                found.problems += error.problems
            continue
        if Path(file).name in _KUSTOMIZATIONS:
            patches.update(path for each in documents for path in _patch_files(file, each))
        if documents := list(filter(wanted, documents)):
            found.documents[file] = documents
    for file, documents in list(found.documents.items()) if patches else ():
        if Path(file).resolve() in patches and not any(each.at("spec", "compositeTypeRef").value for each in documents):
            del found.documents[file]
            search.passed_over[file] = "this is a Kustomize patch. Use what `kustomize build` prints"
    return found


def _patch_files(file: str, kustomization: Document) -> Iterator[Path]:
    for key in ("patches", "patchesStrategicMerge"):
        entries = kustomization.at(key)
        for entry in entries.items() if type(entries.value) is list else ():
            path = entry.at("path").value or entry.value
            if type(path) is str and path.endswith(SUFFIXES) and path.isprintable():
                yield Path(file).resolve().parent.joinpath(path).resolve()


def _documents(file: Skimmed, helm_advice: str) -> list[Document]:
    if not _more_than_a_crd(file):
        return []
    try:
        return file.whole.documents(_more_than_a_crd)
    except UnusableError as error:
        raise UnusableError(*(with_helm_advice(each, helm_advice) for each in error.problems)) from None


def _more_than_a_crd(piece: Skimmed | Piece) -> bool:
    return CRD_KIND not in piece.kinds or any(map(piece.may_contain, ("Composition", XRD_KIND, "EnvironmentConfig")))
