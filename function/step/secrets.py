"""Keeping secrets out of messages. Every value that a message quotes goes through `Secrets.show`."""

import base64
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from function.kube.secrets import data_of, is_secret
from function.step.envelope import Request, Response
from function.values import Json
from function.values.document import Readable
from function.values.go.strings import from_bytes
from function.values.hints import quote
from function.values.proto.wire import WireDocument
from function.values.search import spend_on_search
from function.values.work import TINY_TEXT, spend

HIDDEN = "(hidden, since it may be secret)"
SHORTEST = 6
"""Shorter secrets, such as a port, would be found inside unrelated values, so they count only as a whole value."""


class SentSecrets:
    """Connection details, and the data of the Secrets that are observed, desired or required. A run reads them once."""

    def __init__(self, request: Request) -> None:
        self._request = request

    def values(self) -> Iterator[bytes]:
        for entry in self._entries():
            yield from entry.connection_details.values()
            yield from data_of(WireDocument(entry.resource))
        for credentials in self._request.credentials.values():
            yield from credentials.credential_data.data.values()

    def _entries(self) -> Iterator[Response]:
        request = self._request
        for sent in (*request.required_resources.values(), *request.extra_resources.values()):
            yield from sent.items
        for state in (request.observed, request.desired):
            yield state.composite
            yield from state.resources.values()

    @cached_property
    def exist(self) -> bool:
        return bool(self.texts) or any(is_secret(WireDocument(each.resource)) for each in self._entries())

    @cached_property
    def texts(self) -> set[str]:
        return spellings(self.values())


class Secrets:
    """Those that were sent, and the data of the Secrets that have just been rendered."""

    def __init__(self, sent: SentSecrets, rendered: Callable[[], Iterable[Readable]] = tuple) -> None:
        self._sent = sent
        self._rendered = rendered

    def show(
        self, value: Json, *, of: Iterable[Readable] = (), derived: bool = False, text: Callable[[Json], str] = quote
    ) -> str:
        """The value as a message may have it.

        `of` has the objects that it comes from or goes to. `derived` says that it was computed from more than the
        XR's spec and metadata, and so could be a secret that was changed beyond recognition.
        """
        return HIDDEN if any(map(is_secret, of)) or (derived and self._exist) or self._are_in(value) else text(value)

    def values(self) -> Iterator[bytes]:
        yield from self._sent.values()
        yield from self._rendered_values()

    def _rendered_values(self) -> Iterator[bytes]:
        for document in self._rendered():
            spend(1)
            for value in data_of(document):
                spend(2 + len(value) // 64)
                yield value

    @property
    def _exist(self) -> bool:
        return self._sent.exist or bool(self._texts)

    @cached_property
    def _texts(self) -> set[str]:
        return self._sent.texts | spellings(self._rendered_values())

    def _are_in(self, value: Json) -> bool:
        if isinstance(value, dict):
            return any(map(self._are_in, [*value, *value.values()]))
        if isinstance(value, list):
            return any(map(self._are_in, value))
        if not isinstance(value, str):
            return False
        spend(len(self._texts) * (1 + len(value) // 1024))
        if len(value) > TINY_TEXT:
            for text in self._texts:
                spend_on_search(value, text)
        return value in self._texts or any(text in value for text in self._texts if len(text) >= SHORTEST)


def spellings(secrets: Iterable[bytes]) -> set[str]:
    """Each secret as it is, and in base64."""
    return {from_bytes(each) for secret in set(filter(None, secrets)) for each in (secret, base64.b64encode(secret))}
