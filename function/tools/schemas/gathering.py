"""Finds the documents and the schemas at some paths. A file that cannot be read is noted, and the rest are read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from function.schema.xrd import CRD_KIND
from function.tools.cluster.connecting import names_cluster
from function.tools.files.documents import Document, Reader, files_at
from function.tools.files.templated import blaming_template
from function.tools.report.problems import Problem, ToolError, UnusableError
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.skimming import Piece, Skimmed

Track = Callable[[Sequence[str], str], Iterable[str]]
"""Takes files and a description. It yields the files, and may show progress."""


@dataclass
class Gathered:
    schemas: Schemas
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
) -> Gathered:
    """Folders are recursive. XRDs and CRDs among `paths` serve as schemas too."""
    clusters = [path for path in schema_paths if names_cluster(path)]
    found, reader = Gathered(Schemas(paths=clusters, kubeconfig=kubeconfig)), Reader()
    files = _files(paths, found.problems)
    searched = set(files.values())
    schema_files = _files([path for path in schema_paths if path not in clusters], found.problems)
    for file in track(
        [*files.values(), *(each for path, each in schema_files.items() if path not in files)], "Reading"
    ):
        try:
            skimmed = Skimmed(reader, file)
            if file in searched and (documents := list(filter(wanted, _documents(skimmed, helm_advice)))):
                found.documents[file] = documents
            found.schemas.add(skimmed)
        except ToolError as error:
            found.problems += error.problems
    return found


def _files(paths: Sequence[str], problems: list[Problem]) -> dict[Path, str]:
    """Each file once, however many paths lead to it."""
    files: dict[Path, str] = {}
    for path in paths:
        try:
            for file in files_at(path, recursive=True):
                files.setdefault(Path(file).absolute(), file)
        except ToolError as error:
            problems += error.problems
    return files


def _documents(file: Skimmed, helm_advice: str) -> list[Document]:
    if not _more_than_a_crd(file):
        return []
    whole = file.whole
    try:
        return whole.documents(_more_than_a_crd)
    except UnusableError as error:
        raise UnusableError(*(blaming_template(each, whole.source, helm_advice) for each in error.problems)) from None


def _more_than_a_crd(piece: Skimmed | Piece) -> bool:
    return CRD_KIND not in piece.kinds or piece.may_contain("Composition")
