"""The input's `required`: working out each selector, and fetching its objects."""

from contextlib import suppress

from function.compose.plan.expressions import Reads
from function.compose.plan.sources import Requirement
from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.kube.objects import NAMESPACE
from function.step.notices import FatalError
from function.step.required import Fetcher, NotFetchedError, Selector
from function.values.hints import printable, quote
from function.values.proto.wire import WireDocument


class Requirements(Fetcher):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._run = run
        self._selectors: dict[str, Selector | None] = {}
        self._pending: dict[str, PendingError] = {}

    def required(self, name: str) -> list[WireDocument]:
        """PendingError if its selector waits."""
        selector = self._selector(name)
        found = self.fetch(name, selector)
        if self._run.xr.text(NAMESPACE) and not selector.namespace:
            return [each for each in found if not each.text(NAMESPACE)]
        return found

    def describe(self, name: str) -> str:
        return self._run.secrets().show(
            str(self._selector(name)), derived=bool(self._run.plan.required[name].reads), text=str
        )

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
        raise FatalError.at(requirement.place, f"required.{printable(name)} depends on itself.")

    def _resolve(self, requirement: Requirement) -> Selector:
        api_version, kind, name, namespace, *labels = Filler(self._run.scope).fill(requirement.texts)
        own, place = self._run.xr.text(NAMESPACE), requirement.place
        if not requirement.has_namespace:
            namespace = own
        elif own and namespace != own and not requirement.literal_namespace:
            place = (*place, "namespace")
            rule = "A namespaced XR reads only its own namespace, or one that the Composition writes out."
            told = self._run.secrets().show(namespace, derived=bool(requirement.reads))
            raise FatalError.at(place, f"is {told}, and the XR is in {quote(own)}. {rule}")
        if requirement.selects_many:
            return Selector(api_version, kind, None, dict(zip(labels[::2], labels[1::2], strict=True)), namespace)
        if not name:
            raise FatalError.at((*place, "matchName"), "is empty. Give it a name.")
        return Selector(api_version, kind, name, None, namespace)
