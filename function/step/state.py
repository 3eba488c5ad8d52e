"""The state of one run of a step, whatever its kind."""

from collections.abc import Iterable
from functools import cached_property

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.step.envelope import Request, add_result, unchanged
from function.step.notices import Code, Notice, Place, placed
from function.step.secrets import Secrets, SentSecrets
from function.step.trace import Trace
from function.values.document import Readable
from function.values.proto.wire import WireDocument, parse_shallow
from function.values.work import spend

MESSAGE_WORK = 30

_MOST_RESULTS = 200


class StepRun:
    """`response` starts as what earlier steps desired."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.response = unchanged(request)
        self.notices: list[Notice] = []
        self.trace: Trace | None = None
        observed = request.observed
        self.live = observed.resources
        """The observed resources, by name in the pipeline."""
        self.xr = WireDocument(observed.composite.resource)
        self.context = parse_shallow(request.context)
        self._observed: dict[str, WireDocument] = {}

    def observed(self, name: str) -> WireDocument | None:
        document = self._observed.get(name)
        if document is None and name in self.live:
            document = self._observed[name] = WireDocument(self.live[name].resource)
        return document

    def rendered(self) -> Iterable[Readable]:
        """The resources that this step has made so far."""
        return ()

    def secrets(self) -> Secrets:
        """Those known at this point of the run."""
        return Secrets(self._sent_secrets, self.rendered)

    @cached_property
    def _sent_secrets(self) -> SentSecrets:
        return SentSecrets(self.request)

    def warn(self, code: Code, place: Place, message: str, resource: str = "") -> None:
        spend(MESSAGE_WORK)
        self.notices.append(Notice(fnv1.SEVERITY_WARNING, code, placed(place, message), place, resource))

    def warn_owner(self, code: Code, place: Place, message: str) -> None:
        """A warning for whoever made the XR or its claim, who cannot use a place in the Composition."""
        self.notices.append(Notice(fnv1.SEVERITY_WARNING, code, message, place, for_claim=True))

    def add_results(self) -> None:
        # Crossplane makes an event of each.
        if (untold := len(self.notices) - _MOST_RESULTS) > 0:
            self.notices[_MOST_RESULTS:] = [Notice(fnv1.SEVERITY_WARNING, Code.MORE, f"and {untold:,} more warnings")]
        for notice in self.notices:
            add_result(self.response, notice.severity, notice.message, for_claim=notice.for_claim)
