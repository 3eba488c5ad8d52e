"""Waits for files to be saved. It polls, which also sees editors that replace a file, and works on any file system."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from function.tools.files.documents import files_at
from function.tools.report.problems import UnusableError

_POLL_SECONDS = 0.15


def saves(paths: Sequence[str]) -> Iterator[None]:
    """Yields at once, and then after each change to the files or folders, once it has settled."""
    handled = None
    previous = _stamps(paths)
    while True:
        current = _stamps(paths)
        if current == previous and current != handled:
            handled = current
            yield
        previous = current
        time.sleep(_POLL_SECONDS)


def _stamps(paths: Sequence[str]) -> dict[str, tuple[int, int, int]]:
    stamps = {}
    for path in paths:
        try:
            for file in files_at(path):
                status = Path(file).stat()
                stamps[file] = (status.st_ino, status.st_size, status.st_mtime_ns)
        except (OSError, UnusableError):
            continue
    return stamps
