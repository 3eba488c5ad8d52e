"""Required resources on the wire: asking Crossplane for objects, and reading those that it sent."""

import hashlib
import json
from dataclasses import dataclass
from itertools import chain

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.kube.objects import NAME, NAMESPACE
from function.step.state import StepRun
from function.values.hints import printable, quote
from function.values.proto.wire import WireDocument
from function.values.sizes import text_bytes
from function.values.work import spend, spend_on_text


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


class Fetcher:
    """What one run asks for. Every answer repeats it, or Crossplane would take the change for a new request."""

    def __init__(self, run: StepRun) -> None:
        request, self._response = run.request, run.response
        self._modern = fnv1.CAPABILITY_REQUIRED_RESOURCES in request.meta.capabilities
        self.sent = request.required_resources if self._modern else request.extra_resources
        self.complete = True
        """Whether the request has all that has been asked for."""

    def fetch(self, name: str, selector: Selector) -> list[WireDocument]:
        """The objects, by namespace and name. NotFetchedError until Crossplane has been asked for them."""
        # Crossplane 2.4 fills a key in advance from its last selector, so another selector must have another key.
        described = json.dumps(
            [selector.api_version, selector.kind, selector.name, selector.labels, selector.namespace]
        )
        key = f"{name}-{hashlib.sha256(described.encode()).hexdigest()[:16]}"
        self.ask(key, selector)
        if (found := self.received(key)) is None:
            self.complete = False
            raise NotFetchedError
        # Crossplane 1 ignores a selector's namespace.
        found = [each for each in found if not selector.namespace or each.text(NAMESPACE) in (selector.namespace, "")]
        return sorted(found, key=lambda each: (each.text(NAMESPACE), each.text(NAME)))

    def ask(self, key: str, selector: Selector) -> None:
        # The response is copied several times before its size is known.
        spend_on_text(4 * sum(map(text_bytes, chain([selector.name or ""], *(selector.labels or {}).items()))))
        asked = self._response.requirements
        wire = (asked.resources if self._modern else asked.extra_resources)[key]
        wire.api_version, wire.kind = selector.api_version, selector.kind
        if selector.labels is None:
            wire.match_name = selector.name
        else:
            wire.match_labels.SetInParent()
            wire.match_labels.labels.update(selector.labels)
        if selector.namespace:
            wire.namespace = selector.namespace

    def received(self, key: str) -> list[WireDocument] | None:
        """The objects in the order in which Crossplane sent them. None until it has answered."""
        if key not in self.sent:
            return None
        spend(15 * len(self.sent[key].items))
        return [WireDocument(item.resource) for item in self.sent[key].items]
