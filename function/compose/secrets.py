"""Recognising the secrets of a request in a value that is about to be shown."""

import base64
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from function.compose.objects import MANIFEST, holds_secret
from function.compose.state import Run
from function.values import Json
from function.values.document import Readable
from function.values.fieldpath import ROOT, FieldPath
from function.values.gostrings import from_bytes, to_bytes
from function.values.wire import WireDocument
from function.values.work import spend

HOLDERS = [FieldPath.of(*root.segments, key) for root in (ROOT, MANIFEST) for key in ("data", "stringData")]
"""Where a Secret, or a wrapped one, has its data."""
SHORTEST = 6
"""Shorter secrets, such as a port, would be found inside unrelated values, so they count only as a whole value."""


class Secrets:
    """Connection details, and the data of the Secrets that are observed, desired, required or just rendered."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def exist(self) -> bool:
        return bool(self._texts)

    def are_in(self, value: Json) -> bool:
        if isinstance(value, dict):
            return any(map(self.are_in, [*value, *value.values()]))
        if isinstance(value, list):
            return any(map(self.are_in, value))
        if not isinstance(value, str):
            return False
        spend(len(self._texts) * (1 + len(value) // 1024))
        return value in self._texts or any(text in value for text in self._texts if len(text) >= SHORTEST)

    @cached_property
    def _texts(self) -> set[str]:
        return spellings(secrets_of(self._run))


def spellings(secrets: Iterable[bytes]) -> set[str]:
    """Each secret as it is, and in base64."""
    return {from_bytes(each) for secret in set(filter(None, secrets)) for each in (secret, base64.b64encode(secret))}


def secrets_of(run: Run) -> Iterator[bytes]:
    request = run.request
    sent = (*request.required_resources.values(), *request.extra_resources.values())
    entries = [item for each in sent for item in each.items]
    for state in (request.observed, request.desired):
        entries += [state.composite, *state.resources.values()]
    for entry in entries:
        yield from entry.connection_details.values()
        yield from data_of(WireDocument(entry.resource))
    for composed in run.composed.values():
        yield from data_of(composed.desired)


def data_of(document: Readable) -> Iterator[bytes]:
    """Nothing, unless it is a Secret or wraps one."""
    for holder in HOLDERS if holds_secret(document) else ():
        data = document.peek(holder)
        for text in data.values() if type(data) is dict else ():
            if type(text) is str:
                yield to_bytes(text)
                with suppress(ValueError):
                    yield base64.b64decode(text, validate=True)
