"""Saves a migrated file, unless it has changed since it was read."""

import codecs
from pathlib import Path

from function.tools.files.documents import Source
from function.tools.files.replacing import replace_file
from function.tools.report.problems import Location, Problem, UnusableError


def save(source: Source, text: str) -> None:
    """Keeps the file's mode, owner and byte order mark. A symbolic link stays one, and its target is replaced."""
    try:
        path = Path(source.name).resolve(strict=True)
        old = path.read_bytes() if path.is_file() else b""
        if old.removeprefix(codecs.BOM_UTF8) != source.text.encode():
            message = "this is not a regular file, or it changed while it was being migrated. It is left as it is."
            raise UnusableError(Problem(Location(source.name), message))
        replace_file(path, text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"))
    except OSError as error:
        message = f"cannot replace this file, so it is left as it is: {error.strerror}"
        raise UnusableError(Problem(Location(source.name), message)) from None
