"""Reading the templates of `source: FileSystem`, from below one folder and nowhere else: the pod holds TLS keys."""

from collections.abc import Iterator
from pathlib import Path

from function.values.errors import BadValueError
from function.values.go.strings import from_bytes
from function.values.limits import check_nesting, check_string_size
from function.values.work import spend

_FILE_WORK = 100


class TemplatesDir:
    def __init__(self, root: str, flag: str) -> None:
        self._root, self._flag = Path(root).resolve(), flag

    def holds(self, path: str | Path) -> bool:
        return Path(path).resolve().is_relative_to(self._root)

    def read(self, folder: str = "") -> list[tuple[str, str]]:
        """The name and text of each file that is not hidden, in order. A relative path starts at the root."""
        files, size = [], 0
        try:
            for path in self._files(self._root / folder, 0):
                check_string_size(size := size + path.stat().st_size)
                files.append((str(path), from_bytes(path.read_bytes())))
        except (OSError, ValueError, RuntimeError) as error:
            raise BadValueError(folder, f"cannot be read: {getattr(error, 'strerror', None) or 'not a path'}") from None
        return files

    def _files(self, path: Path, depth: int) -> Iterator[Path]:
        spend(_FILE_WORK)
        check_nesting(depth)
        if not self.holds(path):
            raise BadValueError(str(path), f"is not below {self._flag}, which is {self._root}")
        if not path.is_dir():
            if path.exists() and not path.is_file():
                # Reading a pipe would stop the server.
                raise BadValueError(str(path), "is not a regular file")
            yield path
            return
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from self._files(child, depth + 1)
