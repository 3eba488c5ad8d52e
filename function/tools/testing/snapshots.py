"""Snapshots: all that a test renders, kept in a file and compared as data."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from function.tools.files.documents import Document, Reader
from function.tools.files.replacing import replace_file
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.hiding import redactor_of
from function.tools.provenance.model import XR
from function.tools.provenance.redaction import Redactor
from function.tools.report.field_changes import changes
from function.tools.report.problems import UnusableError
from function.tools.testing.results import Failure
from function.tools.testing.suite import SUFFIXES
from function.values import Json
from function.values.hints import quote
from function.values.yaml.writer import dumps

_HEADER = "# A snapshot. `patchwork test --update` writes it.\n"
_ADVICE = "run `patchwork test --update`"


class Snapshots:
    def __init__(self, *, update: bool) -> None:
        self.written: list[str] = []
        self._update = update
        self._seen: set[str] = set()

    def check(self, reference: Document, path: str, outcome: Outcome, *, may_write: bool) -> Iterator[Failure]:
        """Of several tests that share a snapshot, only the first writes it."""
        # A snapshot is committed, and must be the same with and without --show-secrets.
        redactor = redactor_of([outcome])
        taken = _take(outcome, redactor)
        real = os.path.realpath(path)
        writes = self._update and may_write and real not in self._seen
        self._seen.add(real)
        exists = os.path.exists(path)  # noqa: PTH110
        try:
            documents = [each.value for each in Reader().source(path).documents()] if exists else []
        except UnusableError:
            # Such as after a merge conflict.
            if not (writes and _has_header(path)):
                raise
            documents = []
        if path.endswith(SUFFIXES) or any(map(_is_something_else, documents)):
            raise reference.error(f"{quote(path)} is not a snapshot, so it is left as it is. Choose another name.")
        kept = documents[0] if documents and isinstance(documents[0], dict) else {}
        if not changes(kept, taken):
            return
        if writes:
            _write(reference, Path(real), _HEADER + dumps(taken, bounded=False))
            self.written.append(path)
        elif not exists:
            yield Failure(reference.location, f"the snapshot {path} does not exist. To write it, {_ADVICE}.")
        else:
            advice = "" if self._update else f" If that is intended, {_ADVICE}."
            # The file may hold in plain text what has since become a secret.
            shown = tuple(each._replace(old=redactor.value(each.old)) for each in changes(kept, taken))
            yield Failure(reference.location, f"the snapshot {path} differs.{advice}", shown)


def _take(outcome: Outcome, redactor: Redactor) -> dict[str, Json]:
    resources = {}
    for name, resource in outcome.resources.items():
        metadata = dict(resource["metadata"])
        if len(metadata["ownerReferences"]) == 1:
            del metadata["ownerReferences"]
        resource = resource | {"metadata": metadata}
        resources[name] = _digested(resource, redactor.resource(resource, name))
    xr = {"status": outcome.composite["status"]}
    return {"resources": resources, "status": _digested(xr["status"], redactor.resource(xr, XR)["status"])}


def _digested(value: Json, hidden: Json) -> Json:
    """The value with a digest in place of each secret, so that a change still shows."""
    if value == hidden:
        return value
    if isinstance(value, dict) and isinstance(hidden, dict) and value.keys() == hidden.keys():
        return {key: _digested(each, hidden[key]) for key, each in value.items()}
    if isinstance(value, list) and isinstance(hidden, list):
        return list(map(_digested, value, hidden))
    return f"(hidden, sha256 {hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]})"


def _is_something_else(value: Json) -> bool:
    return isinstance(value, dict) and ("apiVersion" in value or "tests" in value)


def _has_header(path: str) -> bool:
    try:
        return _HEADER.strip().encode() in Path(path).read_bytes()
    except OSError:
        return False


def _write(reference: Document, path: Path, text: str) -> None:
    try:
        if path.exists():
            replace_file(path, text.encode())
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".patchwork-{os.getpid()}")
        try:
            draft.write_bytes(text.encode())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise reference.error(f"cannot write this snapshot: {error.strerror}") from None
