"""One reconcile of an XR: runs the steps, and gives what Crossplane would apply, as data."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.plan import Plan
from function.tools.files.documents import Document
from function.tools.pipeline.composition import Composition, Step
from function.tools.pipeline.functions import Answer, Functions, plan_of
from function.tools.pipeline.objects import composed, conditions
from function.tools.pipeline.objects.cluster import Cluster, Identity, Reused
from function.tools.pipeline.objects.composite import Composite
from function.tools.pipeline.objects.xrd import Xrd
from function.tools.pipeline.steps import is_fatal, problems_of, run_step
from function.tools.report.problems import FatalError, Problem
from function.values import Json
from function.values.errors import LimitError
from function.values.hints import did_you_mean, quote
from function.values.proto.structs import from_struct, to_struct
from function.values.proto.unpacking import as_object

_COMPOSE = "ComposeResources"


@dataclass(frozen=True)
class Event:
    """A Kubernetes event on the XR."""

    type: str
    reason: str
    message: str


@dataclass
class Outcome:
    # The XR that went in: a claim's XR, with defaults.
    given: dict[str, Json]
    # The number of the reconcile, from which random values and the clock follow.
    reconcile: int = 1
    # What Crossplane writes to the XR: its resource references and status.
    composite: dict[str, Json] = field(default_factory=dict)
    # The whole XR, if the last update of it is not one of its status. `crossplane render` prints the last update.
    updated: dict[str, Json] | None = None
    # By name in the pipeline, in order of name.
    resources: dict[str, dict[str, Json]] = field(default_factory=dict)
    unready: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    context: dict[str, Json] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    # Each step that ran, with the answer that Crossplane would keep.
    steps: list[tuple[Step, Answer]] = field(default_factory=list)
    # What the steps could ask for.
    cluster: Cluster = field(default_factory=Cluster.of)
    xrd: Xrd | None = None


class FailedReconcileError(FatalError):
    """A fatal result. `outcome` is as far as the reconcile got. If a step failed, that is the last of its steps."""

    def __init__(self, *problems: Problem, outcome: Outcome) -> None:
        super().__init__(*problems)
        self.outcome = outcome


class FailedStepError(FailedReconcileError):
    """A step's fatal result."""

    def __init__(self, *problems: Problem, outcome: Outcome) -> None:
        super().__init__(*problems, outcome=outcome)
        self.step, self.answer = outcome.steps[-1]


class InvalidNameError(FailedReconcileError):
    """All steps ran, and Crossplane refuses the `metadata.name` of `resource`."""

    def __init__(self, *problems: Problem, outcome: Outcome, resource: str) -> None:
        super().__init__(*problems, outcome=outcome)
        self.resource = resource


class Pipeline:
    """A Composition with a function for each step. Build it once, and run it for any number of XRs."""

    def __init__(
        self,
        composition: Composition,
        *,
        xrd: Xrd | None = None,
        functions: Functions | None = None,
        cluster: Cluster | None = None,
        skip: Collection[str] = (),
    ) -> None:
        names = [step.name for step in composition.steps]
        for name in skip:
            if name not in names:
                hint = did_you_mean(name, names) or f" The steps are: {', '.join(names)}."
                raise composition.document.at("spec", "pipeline").error(f"no step is called {quote(name)}.{hint}")
        functions = functions or Functions()
        self._steps = [(step, functions.for_step(step)) for step in composition.steps if step.name not in skip]
        self.composition = composition
        self._xrd = xrd
        self.cluster = cluster or Cluster.of()
        self.functions = functions
        self.skipped = tuple(skip)

    @cached_property
    def plans(self) -> list[tuple[Step, Plan]]:
        """Those of its `Resources` steps."""
        plans = ((step, plan_of(step)) for step, _ in self._steps if self.functions.is_resources_step(step))
        return [(step, plan) for step, plan in plans if isinstance(plan, Plan)]

    def composite(self, document: Document) -> Composite:
        """The XR of an XR or a claim, with its defaults."""
        if self._xrd and self._xrd.defines_claim(document):
            document = self._xrd.composite_for(document)
        if self._xrd:
            document = self._xrd.with_defaults(document)
        return Composite.of(document, legacy=bool(self._xrd and self._xrd.legacy))

    def run(
        self,
        document: Document,
        observed: Iterable[Document] = (),
        context: Mapping[str, Json] | None = None,
        reconcile: int = 1,
        others: Iterable[Document] = (),
    ) -> Outcome:
        """Reconciles an XR or a claim. Raises FatalError where Crossplane would apply nothing.

        `others` are in the cluster too, such as connection Secrets. One that the Pipeline was built with wins.
        """
        xr = self.composite(document)
        outcome = Outcome(xr.document.value, reconcile, xrd=self._xrd)
        if _skips_pipeline(xr, outcome):
            return outcome
        try:
            self._reconcile(xr, xr.own_resources(observed), others, dict(context or {}), outcome)
        except FailedReconcileError:
            raise
        except FatalError as error:
            raise FailedReconcileError(*outcome.warnings, *error.problems, outcome=outcome) from None
        except LimitError as error:
            problem = Problem(self.composition.document.location, str(error))
            raise FailedReconcileError(*outcome.warnings, problem, outcome=outcome) from None
        return outcome

    def _reconcile(
        self,
        xr: Composite,
        live: dict[str, Document],
        others: Iterable[Document],
        context: dict[str, Json],
        outcome: Outcome,
    ) -> None:
        name = self.composition.name
        if xr.machinery.at("compositionRef").value != {"name": name}:
            outcome.events.append(Event("Normal", "SelectComposition", f"Successfully selected composition: {name}"))
        outcome.warnings += [warning for each in live.values() for warning in conditions.unreadable(each)]
        cluster = outcome.cluster = self.cluster.beneath([xr.document, *live.values(), *others])
        observed = xr.observe(self.composition, live, cluster)
        response = fnv1.RunFunctionResponse(context=to_struct(context))
        custom: list[fnv1.Condition] = []
        for step, function in self._steps:
            answer = run_step(step, function, cluster, observed, response, outcome.reconcile)
            outcome.steps.append((step, answer))
            outcome.warnings += [each for each in cluster.version_warnings() if each not in outcome.warnings]
            if is_fatal(answer):
                raise FailedStepError(*outcome.warnings, *problems_of(step, answer), outcome=outcome)
            response = answer.response
            outcome.warnings += problems_of(step, answer)
            outcome.events += [_event(step, result) for result in response.results]
            custom += [each for each in response.conditions if each.type not in conditions.SYSTEM_TYPES]
        for name, desired in sorted(response.desired.resources.items()):
            outcome.resources[name] = self._finished(name, desired, xr, live.get(name), outcome)
            if desired.ready != fnv1.READY_TRUE:
                outcome.unready.append(name)
        outcome.events += map(_unready_event, outcome.unready)
        outcome.deleted = sorted(live.keys() - outcome.resources.keys())
        outcome.warnings += [
            live[name].warning(f"resource {quote(name)} is no longer desired, so Crossplane would DELETE it")
            for name in outcome.deleted
        ]
        outcome.context = from_struct(response.context, ints=True)
        outcome.composite = _written(xr, response.desired.composite, custom, outcome)
        is_settled = conditions.is_unchanged(xr.document.at("status").value, outcome.composite["status"])
        if is_settled and not xr.is_configured(self.composition):
            outcome.updated = xr.reconciling(self.composition, live).value

    def _finished(
        self, name: str, desired: fnv1.Resource, xr: Composite, live: Document | None, outcome: Outcome
    ) -> dict[str, Json]:
        def warn(reason: str, message: str) -> None:
            outcome.warnings.append(self._template(name).warning(message))
            if reason:
                outcome.events.append(Event("Warning", reason, message))

        known, wire = {}, b""
        if isinstance(live, Reused):
            known, wire = live.finished, desired.resource.SerializeToString(deterministic=True)
        if wire in known:
            return known[wire]
        warnings_before = len(outcome.warnings)
        resource = as_object(desired.resource)
        try:
            composed.finish(name, resource, xr, live, warn)
        except composed.RefusedError as error:
            location = (error.cause or self._template(name)).location
            problem = Problem(location, f"resource {quote(name)} {error}")
            if isinstance(error, composed.RefusedNameError):
                raise InvalidNameError(*outcome.warnings, problem, outcome=outcome, resource=name) from None
            raise FatalError(problem) from None
        if live and live.kind != resource["kind"]:
            change = f"has the kind {resource['kind']}, and the live object {live.kind}"
            warn("", f"resource {quote(name)} {change}, which Crossplane would leave running and untracked")
        if len(outcome.warnings) == warnings_before:
            known[wire] = resource
        return resource

    def _template(self, name: str) -> Document:
        """Where a resource is written, as far as that is known."""
        for step, _ in self._steps:
            templates = step.document.at("input", "resources")
            for template in templates.items() if isinstance(templates.value, list) else ():
                if template.at("name").value == name:
                    return template
        return self.composition.document.at("spec", "pipeline")


def _skips_pipeline(xr: Composite, outcome: Outcome) -> bool:
    """Fills in the outcome for an XR that is paused or being deleted, for which Crossplane calls no function."""
    pause = xr.document.at("metadata", "annotations", "crossplane.io/paused")
    deletion = xr.document.at("metadata", "deletionTimestamp")
    if pause.value == "true":
        outcome.warnings.append(pause.warning("the XR is paused, so Crossplane runs no step"))
        message = "Reconciliation (including deletion) is paused via the pause annotation"
        marked = [conditions.condition("Synced", "False", "ReconcilePaused", message)]
    elif deletion.value:
        outcome.warnings.append(deletion.warning("the XR is being deleted, so Crossplane runs no step"))
        marked = [
            conditions.condition("Ready", "False", "Deleting"),
            conditions.condition("Synced", "True", "ReconcileSuccess"),
        ]
    else:
        return False
    status = conditions.with_conditions(xr.document.at("status").value, *xr.conditions(), *marked)
    outcome.composite = outcome.given | {"status": status}
    return True


@lru_cache(maxsize=1024)
def _unready_event(name: str) -> Event:
    return Event("Normal", _COMPOSE, f"Composed resource {quote(name)} is not yet ready")


def _event(step: Step, result: fnv1.Result) -> Event:
    severity = "Normal" if result.severity == fnv1.SEVERITY_NORMAL else "Warning"
    return Event(severity, result.reason or _COMPOSE, f"Pipeline step {quote(step.name)}: {result.message}")


def _written(xr: Composite, desired: fnv1.Resource, custom: list[fnv1.Condition], outcome: Outcome) -> dict[str, Json]:
    status = conditions.with_conditions(
        from_struct(desired.resource, ints=True).get("status"),
        *xr.conditions(),
        *map(conditions.from_function, custom),
        conditions.condition("Synced", "True", "ReconcileSuccess"),
        conditions.readiness(desired.ready, outcome.unready),
    )
    for_claim = [each.type for each in custom if each.target == fnv1.TARGET_COMPOSITE_AND_CLAIM]
    if xr.legacy and for_claim:
        status["claimConditionTypes"] = list(dict.fromkeys(for_claim))
    references = [
        xr.reference_to(
            Identity(each["apiVersion"], each["kind"], each["metadata"].get("namespace", ""), each["metadata"]["name"])
        )
        for each in outcome.resources.values()
    ]
    references.sort(key=lambda reference: "".join(map(str, reference.values())))
    namespace = {"namespace": xr.identity.namespace} if xr.identity.namespace else {}
    return {
        "apiVersion": xr.identity.api_version,
        "kind": xr.identity.kind,
        "metadata": {"name": xr.identity.name} | namespace,
        "spec": xr.as_spec({"resourceRefs": references}),
        "status": status,
    }
