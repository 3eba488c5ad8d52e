"""Reads the documents of a file or folder as a git revision has them: `git:REV:PATH`."""

import os
import subprocess
from pathlib import Path, PurePosixPath

from function.tools.files.documents import SUFFIXES, Document, Source, unlisted
from function.tools.report.problems import Location, Problem, UnusableError

PREFIX = "git:"
_TIMEOUT = 60


def read_git(spec: str, *, recursive: bool = True) -> list[Document]:
    """As `Reader.read`. PATH is relative to the working folder, like any other path, and need not exist there."""
    revision, _, path = spec.removeprefix(PREFIX).partition(":")
    if not revision or not path or revision.startswith("-") or "\n" in spec:
        raise _error(spec, "write git:REV:PATH, such as git:main:apis/xrd.yaml")
    target = Path(os.path.normpath(Path.cwd() / path))
    folder = next(each for each in (target, *target.parents) if each.is_dir())
    root = Path(os.fsdecode(_git(spec, folder, "rev-parse", "--show-toplevel").removesuffix(b"\n")))
    inside = (folder.resolve() / target.relative_to(folder)).relative_to(root.resolve()).as_posix()
    unknown = f"git knows no revision {revision}. In a shallow clone, fetch it first."
    tree = _git(spec, root, "rev-parse", "--verify", "--quiet", f"{revision}^{{tree}}", silent=unknown).decode().strip()
    files = _files(_git(spec, root, "ls-tree", "-r", "-z", tree, "--", inside), inside, recursive)
    if not files:
        raise _error(spec, f"revision {revision} has no such file, and no such folder with YAML or JSON files")
    asked = b"".join(f"{tree}:".encode() + os.fsencode(file) + b"\n" for file in files)
    answers = _git(spec, root, "cat-file", "--batch", "--follow-symlinks", stdin=asked)
    documents, at = [], 0
    for file in files:
        name = spec if file == inside else f"{spec.rstrip('/')}/{PurePosixPath(file).relative_to(inside)}"
        start = answers.index(b"\n", at) + 1
        header = answers[at:start].split()
        if header[1:2] != [b"blob"]:
            raise _error(name, "this is no file, or is a link that leads to none in the repository")
        at = start + int(header[2]) + 1
        source = _source(name, answers[start : at - 1])
        documents += [item for document in source.documents() for item in unlisted(document)]
    return documents


def _files(listing: bytes, inside: str, recursive: bool) -> list[str]:
    files = []
    for entry in filter(None, listing.split(b"\0")):
        file = os.fsdecode(entry.partition(b"\t")[2])
        below = PurePosixPath(file).relative_to(inside)
        visible = not any(part.startswith(".") for part in below.parts) and (recursive or len(below.parts) == 1)
        if file == inside or (visible and below.suffix.lower() in SUFFIXES):
            files.append(file)
    return files


def _source(name: str, content: bytes) -> Source:
    try:
        return Source(name, content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise _error(name, "this is not UTF-8 text") from None


def _git(spec: str, folder: Path, *arguments: str, stdin: bytes = b"", silent: str = "git failed") -> bytes:
    """`silent` is the message for a failure that git does not explain."""
    command = ["git", "--literal-pathspecs", "-C", str(folder), *arguments]
    # A hook is given these relative to a folder that -C leaves.
    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True, timeout=_TIMEOUT, check=False)
    except OSError as error:
        raise _error(spec, f"cannot run git: {error.strerror}. Install it, and put it on PATH.") from None
    except subprocess.TimeoutExpired:
        raise _error(spec, f"git gave no answer in {_TIMEOUT} seconds") from None
    if done.returncode:
        raise _error(spec, done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ") or silent)
    return done.stdout


def _error(name: str, message: str) -> UnusableError:
    return UnusableError(Problem(Location(name), message))
