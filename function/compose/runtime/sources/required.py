"""Required resources: asking Crossplane for objects, and reading those that it sent."""

import hashlib
import json
from contextlib import suppress

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.expressions import Reads
from function.compose.plan.sources import Requirement
from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.expressions.tracked import shown
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.kube.objects import NAME, NAMESPACE
from function.step.notices import FatalError, placed
from function.step.required import NotFetchedError, Selector
from function.values.hints import printable, quote
from function.values.proto.wire import WireDocument
from function.values.work import spend


class Requirements:
    """What one run asks for. Every answer repeats it, or Crossplane would take the change for a new request."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._selectors: dict[str, Selector | None] = {}
        self._pending: dict[str, PendingError] = {}
        self.complete = True
        """Whether the request holds all that has been asked for."""

    def fetch(self, name: str, selector: Selector) -> list[WireDocument]:
        """The objects, by namespace and name. NotFetchedError until Crossplane has been asked for them."""
        request, asked = self._run.request, self._run.response.requirements
        # Crossplane 2.4 fills a key in advance from its last selector, so another selector must have another key.
        described = json.dumps(
            [selector.api_version, selector.kind, selector.name, selector.labels, selector.namespace]
        )
        key = f"{name}-{hashlib.sha256(described.encode()).hexdigest()[:16]}"
        modern = fnv1.CAPABILITY_REQUIRED_RESOURCES in request.meta.capabilities
        wire = (asked.resources if modern else asked.extra_resources)[key]
        wire.api_version, wire.kind = selector.api_version, selector.kind
        if selector.labels is None:
            wire.match_name = selector.name
        else:
            wire.match_labels.SetInParent()
            wire.match_labels.labels.update(selector.labels)
        if selector.namespace:
            wire.namespace = selector.namespace
        sent = request.required_resources if modern else request.extra_resources
        if key not in sent:
            self.complete = False
            raise NotFetchedError
        spend(15 * len(sent[key].items))
        found = [WireDocument(item.resource) for item in sent[key].items]
        # Crossplane 1 ignores a selector's namespace.
        found = [each for each in found if not selector.namespace or each.text(NAMESPACE) in (selector.namespace, "")]
        return sorted(found, key=lambda each: (each.text(NAMESPACE), each.text(NAME)))

    def required(self, name: str) -> list[WireDocument]:
        """PendingError if its selector waits."""
        selector = self._selector(name)
        found = self.fetch(name, selector)
        if self._run.xr.text(NAMESPACE) and not selector.namespace:
            return [each for each in found if not each.text(NAMESPACE)]
        return found

    def describe(self, name: str) -> str:
        return shown(self._run, str(self._selector(name)), passing=bool(self._run.plan.required[name].reads))

    def ask_for_required(self, *, environment_ready: bool) -> None:
        for name, requirement in self._run.plan.required.items():
            # Another requirement's selector, or a resource's name, may read the environment in turn.
            if environment_ready or not requirement.reads & (Reads.ENVIRONMENT | Reads.WAITING):
                with suppress(NotFetchedError, PendingError):
                    self.required(name)

    def _selector(self, name: str) -> Selector:
        requirement = self._run.plan.required[name]
        if name in self._pending:
            raise self._pending[name].with_traceback(None)
        if name not in self._selectors:
            self._selectors[name] = None
            try:
                self._selectors[name] = self._resolve(requirement)
            except PendingError as error:
                # Patches to the environment might end the wait, but by then it is too late to ask.
                self._pending[name] = error
                raise
            except Exception:
                del self._selectors[name]
                raise
        if selector := self._selectors[name]:
            return selector
        raise FatalError(requirement.place, placed(requirement.place, f"required.{printable(name)} depends on itself."))

    def _resolve(self, requirement: Requirement) -> Selector:
        api_version, kind, name, namespace, *labels = Filler(self._run.scope).fill(requirement.texts)
        own, place = self._run.xr.text(NAMESPACE), requirement.place
        if not requirement.has_namespace:
            namespace = own
        elif own and namespace != own and not requirement.literal_namespace:
            place = (*place, "namespace")
            rule = "A namespaced XR reads only its own namespace, or one that the Composition writes out."
            told = shown(self._run, quote(namespace), passing=bool(requirement.reads))
            raise FatalError(place, placed(place, f"is {told}, and the XR is in {quote(own)}. {rule}"))
        if requirement.selects_many:
            return Selector(api_version, kind, None, dict(zip(labels[::2], labels[1::2], strict=True)), namespace)
        if not name:
            raise FatalError((*place, "matchName"), placed((*place, "matchName"), "is empty. Give it a name."))
        return Selector(api_version, kind, name, None, namespace)
