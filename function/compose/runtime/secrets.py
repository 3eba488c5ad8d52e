"""Recognising the secrets of a request in a value that is about to be shown."""

import base64
from collections.abc import Iterable, Iterator
from functools import cached_property

from function.compose.runtime.state import Run
from function.kube.secrets import data_of
from function.values import Json
from function.values.go.strings import from_bytes
from function.values.proto.wire import WireDocument
from function.values.work import spend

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
