"""The state of one run, which the stages share."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass, field

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.plan import Plan
from function.compose.plan.resources import Template
from function.compose.runtime.trace import IN_SCOPE, ResourcesTrace
from function.expressions.model import PendingError
from function.kube.applied import LastApplied, last_applied
from function.kube.crossplane import ENVIRONMENT_KEY, ENVIRONMENT_TYPE, is_modern
from function.kube.objects import API_VERSION, KIND, is_untyped
from function.step.answer import Mutated
from function.step.envelope import Request
from function.step.kind import Host
from function.step.notices import Place
from function.step.state import MESSAGE_WORK, StepRun
from function.step.trace import Side
from function.values import Json
from function.values.document import Document
from function.values.fieldpath import ROOT, FieldPath
from function.values.proto.structs import decode_map
from function.values.proto.wire import WireDocument
from function.values.work import spend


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
    template_name: str = ""
    """The template's name, if it has `forEach` or `resourceName`."""


class KeptBecause(enum.Enum):
    FIELD_WAITS = "field waits"
    NAMES_WAIT = "names wait"
    TRANSIENT = "transient data"
    """Its template no longer names it, but reads transient data to do so."""
    UNRENDERED = "cannot be rendered"
    """Its condition is not known to be true, and rendering it fails."""
    PROTECTED = "protected"
    IN_USE = "in use"
    """It is no longer desired, but a Usage has yet to let it go. The Usage itself may be kept so too."""


@dataclass(slots=True)
class Kept:
    """What is as it was last applied, of one resource."""

    paths: dict[str, FieldPath] = field(default_factory=dict)
    """By their keys. ROOT stands for the whole resource."""
    because: KeptBecause = KeptBecause.FIELD_WAITS
    template: str = ""

    @property
    def is_whole(self) -> bool:
        return ROOT.key in self.paths

    def overlaps(self, path: FieldPath) -> bool:
        spend(len(self.paths))
        return any(path.key.startswith(key) or key.startswith(path.key) for key in self.paths)


@dataclass(frozen=True, slots=True)
class LiveOwners:
    """Which template each live resource is annotated with. "" stands for none."""

    names: list[str]
    """Sorted."""
    owner_of: dict[str, str]
    by_owner: dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class Wait:
    resource: str
    """Empty if it is the XR's status or the environment that waits."""
    place: Place
    error: PendingError


class Run(StepRun):
    """The response gets the Documents here when the run ends."""

    trace: ResourcesTrace | None

    def __init__(self, plan: Plan, request: Request, host: Host) -> None:
        super().__init__(request)
        self.plan, self.host = plan, host
        if plan.ttl:
            self.response.meta.ttl.FromNanoseconds(plan.ttl)
        self.composed: dict[str, Composed] = {}
        """What this step has rendered, by name in the pipeline."""
        self.scope: dict[str, Json] = {}
        """The variables of expressions, if the Plan has any."""
        if host.tracing:
            self.trace = self.scope[IN_SCOPE] = ResourcesTrace(self._side_of)
        self.mutated: list[Mutated] = []
        self.waits: list[Wait] = []
        self.pending_environment: list[tuple[FieldPath, PendingError]] = []
        """Where a patch to the environment would have written, had it not waited."""
        self.unwritten = dict(plan.environment_targets)
        """Where this step's patches to the environment have yet to write."""
        self.environment_told: list[tuple[FieldPath, dict[str, Json]]] = []
        """The same of earlier steps, and of this one's resources that are away. Each has its entry in the context."""
        self.kept: dict[str, Kept] = {}
        """By this step or an earlier one."""
        self._applied: dict[str, LastApplied] = {}
        self.switched_off: set[tuple[str, ...]] = set()
        """Each is a template's name, with a key if it is one item of a loop."""
        self.generating: dict[str, Template] = {}
        """The Secrets that have been rendered, and have yet to get their generated values."""
        self.held_back: dict[str, dict[str, bool]] = {}
        self.held_back_earlier: set[str | None] | None = None
        """By earlier steps, once it is asked. None in it stands for a template that cannot name its resources."""
        self.live_owners: LiveOwners | None = None
        self.readiness: dict[tuple[Place, str], fnv1.Ready] = {}
        xr_type = {"apiVersion": self.xr.text(API_VERSION), "kind": self.xr.text(KIND)}
        self.desired_xr = Document(decode_map(request.desired.composite.resource) | xr_type)
        fields = self.context.fields
        self.environment = self._environment(fields[ENVIRONMENT_KEY].struct_value if ENVIRONMENT_KEY in fields else b"")

    def _environment(self, wire: bytes) -> Document | WireDocument:
        """A Document if it changes. Otherwise it is passed on as it came."""
        if not wire:
            return Document(ENVIRONMENT_TYPE)
        given = WireDocument(wire)
        if is_untyped(given):
            return Document(given.whole() | ENVIRONMENT_TYPE)
        return Document(given.whole()) if self.plan.writes_environment else given

    def _side_of(self, document: Document) -> Side:
        return (
            Side.XR
            if document is self.desired_xr
            else Side.ENVIRONMENT
            if document is self.environment
            else Side.RESOURCE
        )

    def rendered(self) -> Iterator[Document]:
        return (each.desired for each in self.composed.values())

    def desired(self, name: str) -> Composed | None:
        """The resource as this step or an earlier one has it. A change to it counts once it is in `composed`."""
        earlier = self.response.desired.resources
        if name in self.composed or name not in earlier:
            return self.composed.get(name)
        document = Document(decode_map(earlier[name].resource))
        return Composed(name, (), document, self.observed(name), earlier[name].ready, ours=False)

    def is_crossplane_2(self) -> bool:
        """Whether that is certain. Its first releases send no capabilities, so there only the XR can tell."""
        return bool(self.request.meta.capabilities) or is_modern(self.xr)

    def is_desired(self, name: str) -> bool:
        return name in self.composed or name in self.response.desired.resources

    def last_applied(self, name: str) -> LastApplied:
        if name not in self._applied:
            self._applied[name] = last_applied(self.live[name].resource)
        return self._applied[name]

    def wrote_environment(self, place: Place, path: FieldPath, *, replacing: bool) -> None:
        self.unwritten.pop(place, None)
        if replacing:
            spend(len(self.pending_environment) + len(self.environment_told))
            key = path.key
            self.pending_environment = [each for each in self.pending_environment if not each[0].key.startswith(key)]
            self.environment_told = [each for each in self.environment_told if not each[0].key.startswith(key)]

    def wait(self, resource: str, place: Place, error: PendingError) -> None:
        spend(MESSAGE_WORK)
        self.waits.append(Wait(resource, place, error))

    def hold_back(self, name: str, *, unnamed: bool = False) -> None:
        """`unnamed` says that it is a template, which cannot name its resources yet."""
        self.held_back[name] = {"held": True, "unnamed": True} if unnamed else {"held": True}
        self.response.desired.composite.ready = fnv1.READY_FALSE

    def withdraw(self, name: str) -> None:
        """Hold back a new resource that is already desired, even by an earlier step."""
        self.hold_back(name)
        self.drop(name)

    def drop(self, name: str) -> None:
        self.composed.pop(name, None)
        if name in self.response.desired.resources:
            del self.response.desired.resources[name]
