"""The state of one run, which the stages share."""

from dataclasses import dataclass

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.plan import Plan
from function.compose.runtime.trace import Trace
from function.expressions.model import PendingError
from function.kube.crossplane import ENVIRONMENT_KEY
from function.kube.objects import API_VERSION, KIND, is_untyped
from function.kube.secrets import holds_secret
from function.step.envelope import Request, unchanged
from function.step.notices import Notice, Place, placed
from function.values import Json
from function.values.document import Document
from function.values.fieldpath import FieldPath
from function.values.proto.structs import decode_map
from function.values.proto.wire import WireDocument, parse_shallow
from function.values.work import spend

_MESSAGE_WORK = 30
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
    member_of: str = ""
    """The template's name, if it has `forEach` or `resourceName`."""


@dataclass(frozen=True, slots=True)
class Wait:
    resource: str
    """Empty if it is the XR's status or the environment that waits."""
    place: Place
    error: PendingError


@dataclass(frozen=True, slots=True)
class Mutated:
    """A field that a mutation set, as it may be logged."""

    resource: str
    path: str
    value: str
    reason: str


class Run:
    """`response` starts as what earlier steps desired, and gets the Documents here when the run ends."""

    def __init__(self, plan: Plan, request: Request) -> None:
        self.plan = plan
        self.request = request
        self.response = unchanged(request)
        if plan.ttl:
            self.response.meta.ttl.FromNanoseconds(plan.ttl)
        self.notices: list[Notice] = []
        self.composed: dict[str, Composed] = {}
        """What this step has rendered, by name in the pipeline."""
        self.scope: dict[str, Json] = {}
        """The variables of expressions, if the Plan has any."""
        self.trace: Trace | None = None
        self.mutated: list[Mutated] = []
        self.waits: list[Wait] = []
        self.pending_environment: list[tuple[FieldPath, PendingError]] = []
        """Where a patch to the environment would have written, had it not waited."""
        self.held_back: dict[str, dict[str, bool]] = {}
        self.readiness: dict[tuple[Place, str], fnv1.Ready] = {}
        self._observed: dict[str, WireDocument] = {}
        observed = request.observed
        self.live = observed.resources
        self.xr = WireDocument(observed.composite.resource)
        xr_type = {"apiVersion": self.xr.text(API_VERSION), "kind": self.xr.text(KIND)}
        self.desired_xr = Document(decode_map(request.desired.composite.resource) | xr_type)
        self.context = parse_shallow(request.context)
        fields = self.context.fields
        self.environment = self._environment(fields[ENVIRONMENT_KEY].struct_value if ENVIRONMENT_KEY in fields else b"")

    def _environment(self, wire: bytes) -> Document | WireDocument:
        """A Document if it changes. Otherwise it is passed on as it came."""
        if not wire:
            return Document(_ENVIRONMENT_TYPE)
        given = WireDocument(wire)
        if is_untyped(given):
            return Document(given.whole() | _ENVIRONMENT_TYPE)
        return Document(given.whole()) if self.plan.writes_environment else given

    def observed(self, name: str) -> WireDocument | None:
        document = self._observed.get(name)
        if document is None and name in self.live:
            document = self._observed[name] = WireDocument(self.live[name].resource)
        return document

    def desired(self, name: str) -> Composed | None:
        """The resource as this step or an earlier one has it. A change to it counts once it is in `composed`."""
        earlier = self.response.desired.resources
        if name in self.composed or name not in earlier:
            return self.composed.get(name)
        document = Document(decode_map(earlier[name].resource))
        return Composed(name, (), document, self.observed(name), earlier[name].ready, ours=False)

    def wait(self, resource: str, place: Place, error: PendingError) -> None:
        spend(_MESSAGE_WORK)
        self.waits.append(Wait(resource, place, error))

    def hold_back(self, name: str, *, unnamed: bool = False) -> None:
        """`unnamed` says that it is a template, which cannot name its resources yet."""
        self.held_back[name] = {"held": True, "unnamed": True} if unnamed else {"held": True}
        self.response.desired.composite.ready = fnv1.READY_FALSE

    def warn(self, place: Place, message: str) -> None:
        spend(_MESSAGE_WORK)
        self.notices.append(Notice(fnv1.SEVERITY_WARNING, placed(place, message), place))

    def observes_secret(self) -> bool:
        """Whether an expression could read a Secret's data, or a step could have patched it into the environment."""
        if any(each.connection_details for each in (self.request.observed.composite, *self.live.values())):
            return True
        sent = (*self.request.required_resources.values(), *self.request.extra_resources.values())
        objects = [*self.live.values(), *(item for each in sent for item in each.items)]
        return any(holds_secret(WireDocument(each.resource)) for each in objects)
