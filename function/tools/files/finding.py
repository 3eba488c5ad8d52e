"""Finds the files of a repository, and tells an unreadable one that matters from one that is some other tool's."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from function.tools.files.documents import STDIN, files_at
from function.tools.report.problems import Problem, ToolError
from function.values.hints import counted

_COMMENT = re.compile(rb"^[ \t]*#.*", re.MULTILINE)
_OUR_KIND = re.compile(rb"""\bkind["']?[ \t]*:?\s*["']?(Composition|CompositeResourceDefinition)\b""")
_OUR_FIELD = re.compile(rb"""^[ \t]*["']?compositeTypeRef\b""", re.MULTILINE)


class Search:
    """The files at some paths, each once. Folders are recursive."""

    def __init__(self, paths: Sequence[str], exclude: Sequence[str] = ()) -> None:
        self.files: dict[Path, str] = {}
        self.problems: list[Problem] = []
        self.passed_over: dict[str, str] = {}
        """By file, the reason."""
        self._named = {Path(path).absolute() for path in paths}
        self._excluded: set[Path] = set()
        globs = [form for glob in exclude for form in _forms(glob)]
        for path in paths:
            try:
                for file in files_at(path, recursive=True):
                    if globs and file != STDIN and _is_excluded(file, path, globs):
                        self._excluded.add(Path(file).absolute())
                    else:
                        self.files.setdefault(Path(file).absolute(), file)
            except ToolError as error:
                self.problems += error.problems

    def passes_over(self, file: str, error: ToolError) -> bool:
        """Whether this unreadable file is no failure: nobody named it, and it has no Composition or XRD."""
        if Path(file).absolute() in self._named or _may_be_ours(raw_text(file)):
            return False
        problem = error.problems[0]
        line = f"line {problem.location.line}: " if problem.location and problem.location.line else ""
        self.passed_over[file] = line + problem.message.partition(". ")[0].removesuffix(".")
        return True

    def notes(self) -> Iterator[str]:
        if excluded := self._excluded - self.files.keys():
            yield f"--exclude left out {counted(len(excluded), 'file')}."
        if self.passed_over:
            listed = "".join(f"\n  {file}: {why}" for file, why in self.passed_over.items())
            yield f"passed over {counted(len(self.passed_over), 'file')} with no Composition or XRD to read:{listed}"


def raw_text(file: str) -> bytes | None:
    """To search for ASCII words in a file that may not decode or parse. None if it cannot be opened."""
    try:
        return _COMMENT.sub(b"", Path(file).read_bytes().replace(b"\0", b"")) if Path(file).is_file() else None
    except OSError:
        return None


def _may_be_ours(text: bytes | None) -> bool:
    if text is None or _OUR_FIELD.search(text):
        return True
    return bool(_OUR_KIND.search(text)) and b"apiextensions.crossplane.io/" in text


def _forms(glob: str) -> set[str]:
    """`*` matches slashes already, so `**/` only adds that there may be no folder."""
    return {os.path.normpath(each) for each in (glob, glob.replace("**/", ""))}


def _is_excluded(file: str, given: str, globs: list[str]) -> bool:
    """The folders above the given one count only for a glob with a slash, or `test` would exclude all of /test/apis."""
    whole = PurePath(file).parts
    if Path(file).is_relative_to(Path.cwd()):
        whole = Path(file).relative_to(Path.cwd()).parts
    below = PurePath(file).relative_to(given).parts or (whole[-1:] if whole[0] == os.sep else whole)
    inner = ["/".join(below[start:end]) for end in range(1, len(below) + 1) for start in range(end)]
    outer = [str(each) for path in (PurePath(*whole), Path(file).absolute()) for each in (path, *path.parents)]
    return any(fnmatchcase(each, glob) for glob in globs for each in (inner + outer if "/" in glob else inner))
