"""Replaces a file's text in one step, so that nobody ever finds it half written."""

import codecs
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from function.tools.files.documents import Source
from function.tools.problems import Location, Problem, UnusableError


def save(source: Source, text: str) -> None:
    """Keeps the file's mode, owner and byte order mark. A symbolic link stays one, and its target is replaced."""
    try:
        path = Path(source.name).resolve(strict=True)
        old = path.read_bytes() if path.is_file() else b""
        if old.removeprefix(codecs.BOM_UTF8) != source.text.encode():
            message = "this is not a regular file, or it changed while it was being migrated. It is left as it is."
            raise UnusableError(Problem(Location(source.name), message))
        _replace(path, text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"))
    except OSError as error:
        message = f"cannot replace this file, so it is left as it is: {error.strerror}"
        raise UnusableError(Problem(Location(source.name), message)) from None


def _replace(path: Path, content: bytes) -> None:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".patchwork-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        status = path.stat()
        # Windows has no chown, and elsewhere only root may give a file away.
        with suppress(PermissionError, AttributeError):
            os.chown(name, status.st_uid, status.st_gid)
        shutil.copymode(path, name)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
