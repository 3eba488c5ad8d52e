"""The state of one run, which the stages share."""

from dataclasses import dataclass

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.errors import Notice, Place, placed
from function.compose.objects import API_VERSION, KIND, holds_secret, is_untyped
from function.compose.plan import Plan, Template
from function.values.document import Document, Snapshot

ENVIRONMENT_KEY = "apiextensions.crossplane.io/environment"


@dataclass(slots=True)
class Composed:
    """One composed resource while it is being rendered."""

    name: str
    template: Template
    desired: Document
    observed: Document | None
    ours: bool
    """False if it is an earlier step's resource, which this step only changes."""


class Run:
    """Reads the request, and edits the response in place. The response starts as what earlier steps desired."""

    __slots__ = ("composed", "desired_xr", "environment", "notices", "plan", "request", "response", "xr")

    def __init__(self, plan: Plan, request: fnv1.RunFunctionRequest, response: fnv1.RunFunctionResponse) -> None:
        self.plan = plan
        self.request = request
        self.response = response
        self.notices: list[Notice] = []
        self.composed: dict[str, Composed] = {}
        """What this step has rendered, by name in the pipeline."""
        self.xr = Snapshot(request.observed.composite.resource)
        self.desired_xr = Document(response.desired.composite.resource)
        self.desired_xr.set(API_VERSION, self.xr.text(API_VERSION))
        self.desired_xr.set(KIND, self.xr.text(KIND))
        self.environment = Document(response.context.fields[ENVIRONMENT_KEY].struct_value)
        if is_untyped(self.environment):
            self.environment.set(API_VERSION, "internal.crossplane.io/v1alpha1")
            self.environment.set(KIND, "Environment")

    def warn(self, place: Place, message: str) -> None:
        self.notices.append(Notice(fnv1.SEVERITY_WARNING, placed(place, message), place))

    def observes_secret(self) -> bool:
        """Whether a Secret's data could have been patched into the environment, by this step or an earlier one."""
        return any(holds_secret(Document(each.resource)) for each in self.request.observed.resources.values())
