"""Required resources on the wire: asking Crossplane for objects, and reading those that it sent."""

from dataclasses import dataclass

from function.values.hints import printable, quote


class NotFetchedError(Exception):
    """Crossplane has yet to send an object, so nothing that reads it can be decided in this call."""


@dataclass(frozen=True, slots=True)
class Selector:
    api_version: str
    kind: str
    name: str | None = None
    labels: dict[str, str] | None = None
    namespace: str = ""

    def __str__(self) -> str:
        which = quote(self.name) if self.labels is None else f"with the labels {quote(self.labels)}"
        return f"{printable(self.kind)} {which}" + (f" in {quote(self.namespace)}" if self.namespace else "")
