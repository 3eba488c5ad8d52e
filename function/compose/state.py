"""The state of one run, which the stages share."""

from dataclasses import dataclass

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.envelope import Request, unchanged
from function.compose.errors import Notice, Place, placed
from function.compose.objects import API_VERSION, KIND, holds_secret, is_untyped
from function.compose.plan import Plan
from function.values.document import Document, Readable
from function.values.structs import decode_map
from function.values.wire import WireDocument, parse_shallow

ENVIRONMENT_KEY = "apiextensions.crossplane.io/environment"
_ENVIRONMENT_TYPE = {"apiVersion": "internal.crossplane.io/v1alpha1", "kind": "Environment"}


@dataclass(slots=True)
class Composed:
    """One composed resource while it is being rendered."""

    name: str
    place: Place
    desired: Document
    observed: WireDocument | None = None
    ready: fnv1.Ready = fnv1.READY_UNSPECIFIED
    ours: bool = True
    """Whether one of this step's templates defines it, rather than only changing it."""


class Run:
    """`response` starts as what earlier steps desired, and gets the Documents here when the run ends."""

    __slots__ = (
        "composed",
        "context",
        "desired_xr",
        "environment",
        "live",
        "notices",
        "plan",
        "request",
        "response",
        "xr",
    )

    def __init__(self, plan: Plan, request: Request) -> None:
        self.plan = plan
        self.request = request
        self.response = unchanged(request)
        self.notices: list[Notice] = []
        self.composed: dict[str, Composed] = {}
        """What this step has rendered, by name in the pipeline."""
        observed = request.observed
        self.live = observed.resources
        self.xr = WireDocument(observed.composite.resource)
        xr_type = {"apiVersion": self.xr.text(API_VERSION), "kind": self.xr.text(KIND)}
        self.desired_xr = Document(decode_map(request.desired.composite.resource) | xr_type)
        self.context = parse_shallow(request.context)
        self.environment = self._environment(self.context.fields[ENVIRONMENT_KEY].struct_value)

    def _environment(self, wire: bytes) -> Readable:
        """A Document if it changes. Otherwise it is passed on as it came."""
        if not wire:
            return Document(_ENVIRONMENT_TYPE)
        given = WireDocument(wire)
        if is_untyped(given):
            return Document(given.whole() | _ENVIRONMENT_TYPE)
        return Document(given.whole()) if self.plan.writes_environment else given

    def observed(self, name: str) -> WireDocument | None:
        return WireDocument(self.live[name].resource) if name in self.live else None

    def warn(self, place: Place, message: str) -> None:
        self.notices.append(Notice(fnv1.SEVERITY_WARNING, placed(place, message), place))

    def observes_secret(self) -> bool:
        """Whether a Secret's data could have been patched into the environment, by this step or an earlier one."""
        return any(holds_secret(WireDocument(each.resource)) for each in self.live.values())
