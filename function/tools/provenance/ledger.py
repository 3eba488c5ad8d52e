"""The history of each leaf of one object, worked out from what the object was after each write."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from function.tools.provenance.model import Field, Note, Origin, Path, Reading
from function.tools.provenance.redaction import reaches_data
from function.values import Json
from function.values.go.json import whole_as_int
from function.values.merge import same_json


def leaves(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    if value and isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, (*path, key))
    elif path:
        yield path, whole_as_int(value)


class Ledger:
    def __init__(self) -> None:
        self._histories: dict[Path, list[Origin]] = {}
        self._removals: dict[Path, Note] = {}
        self._whole: dict[str, Json] = {}

    def whole(self) -> dict[str, Json]:
        return self._whole

    def record(
        self, after: dict[str, Json], origin_of: Callable[[Path], Origin], claims: Callable[[Path], bool] | None = None
    ) -> None:
        """Records the origin of each leaf that changed, and of each that the write set to the same value (`claims`)."""
        self._whole, now = after, dict(leaves(after))
        for path in [path for path in self._histories if path not in now]:
            self._remove(path, origin_of(path))
        for path, value in now.items():
            history = self._histories.setdefault(path, [])
            same = bool(history) and same_json(history[-1].value, value)
            if same and not (claims and claims(path)):
                continue
            origin = replace(origin_of(path), value=value, secret=reaches_data(after, path))
            # A live value is put back twice, which does not count as overwriting.
            if not (same and history[-1] == origin):
                history.append(origin)
            self._removals.pop(path, None)

    def _remove(self, path: Path, by: Origin) -> None:
        last = self._histories.pop(path)[-1]
        if last.value not in ({}, []):
            readings = [replace(each, role="touches") for each in last.readings]
            readings.append(Reading("expression", f"the {last.cause}'s value", last.value))
            message = f"{by.cause} took it away" + (f": {by.detail}" if by.detail else "")
            self._removals[path] = Note("removed", message, path, by.location, readings, last.secret)

    def fields(self) -> list[Field]:
        ordered = sorted(self._histories, key=lambda path: [(isinstance(key, str), key) for key in path])
        return [Field(path, self._histories[path][-1], self._histories[path][-2::-1]) for path in ordered]

    def removals(self) -> list[Note]:
        return list(self._removals.values())
