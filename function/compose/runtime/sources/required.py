"""The input's `required`: working out each selector, and fetching its objects."""

from contextlib import suppress
from itertools import product

from function.compose.plan.expressions import Reads
from function.compose.plan.sources import Requirement
from function.compose.runtime.expressions.evaluate import is_true
from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.resources.readiness import passes
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.kube.objects import NAMESPACE
from function.step.notices import FatalError
from function.step.required import Fetcher, NotFetchedError, Selector
from function.values.fieldpath import format_path
from function.values.hints import counted, printable, quote
from function.values.proto.wire import WireDocument
from function.values.work import spend

_CHECK_WORK = 10


class Requirements(Fetcher):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._run = run
        self._selectors: dict[str, Selector | None] = {}
        """None for one that its condition switches off."""
        self._resolving: set[str] = set()
        self._pending: dict[str, PendingError] = {}
        self._shown: dict[str, str] = {}

    def required(self, name: str) -> list[WireDocument] | None:
        """None if it is switched off. PendingError if its selector waits."""
        selector = self._selector(name)
        if selector is None:
            return None
        found = self.fetch(name, selector)
        if self._run.xr.text(NAMESPACE) and not selector.namespace:
            return [each for each in found if not each.text(NAMESPACE)]
        return found

    def ready(self, name: str) -> list[WireDocument] | None:
        """As `required`, but it also waits for enough objects, and for them to pass their checks."""
        requirement, found = self._run.plan.required[name], self.required(name)
        if found is None:
            return None
        path = format_path(("required", name))
        if len(found) < requirement.min_match:
            raise WaitError(f"{path} to have {counted(requirement.min_match, 'object')}")
        spend(_CHECK_WORK * len(found) * len(requirement.readiness_checks))
        for each, check in product(found, requirement.readiness_checks):
            if not passes(self._run, check, path, each, {}, self._run.scope):
                raise WaitError(f"{path} to be ready")
        return found

    def why_absent(self, name: str) -> str:
        selector = self._selector(name)
        if selector is None:
            return "its condition switches it off. Read it with .?"
        # Every resource may ask, and looking for secrets reads every resource.
        if name not in self._shown:
            derived = bool(self._run.plan.required[name].reads)
            self._shown[name] = self._run.secrets().show(str(selector), derived=derived, text=str)
        return f"{self._shown[name]} is not found"

    def ask_for_required(self, *, environment_ready: bool) -> None:
        for name, requirement in self._run.plan.required.items():
            # Another requirement's selector, or a resource's name, may read the environment in turn.
            if environment_ready or not requirement.reads & (Reads.ENVIRONMENT | Reads.WAITING):
                with suppress(NotFetchedError, PendingError):
                    self.required(name)

    def _selector(self, name: str) -> Selector | None:
        requirement = self._run.plan.required[name]
        if name in self._pending:
            raise self._pending[name].with_traceback(None)
        if name in self._resolving:
            raise FatalError.at(requirement.place, f"required.{printable(name)} depends on itself.")
        if name not in self._selectors:
            self._resolving.add(name)
            try:
                is_on = requirement.condition is None or is_true(requirement.condition, self._run.scope)
                self._selectors[name] = self._resolve(requirement) if is_on else None
            except PendingError as error:
                # Patches to the environment might end the wait, but by then it is too late to ask.
                self._pending[name] = error
                raise
            finally:
                self._resolving.remove(name)
        return self._selectors[name]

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
