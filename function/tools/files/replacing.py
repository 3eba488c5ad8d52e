"""Replaces a file in one step, so that nobody ever finds it half written."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """The file must exist, and keeps its mode and owner."""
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
