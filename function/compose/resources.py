"""Rendering one template: base, observed name, readiness and connection details, then patches."""

from contextlib import suppress

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.connection import gather_details
from function.compose.errors import FatalError, placed
from function.compose.objects import NAME, NAMESPACE
from function.compose.patching import apply_patch, describe_patch
from function.compose.plan import Side, Template, WhenAbsent
from function.compose.readiness import is_ready
from function.compose.state import Composed, Run
from function.values.document import Document
from function.values.errors import ShapeError
from function.values.hints import did_you_mean, quote


def render(run: Run, template: Template) -> None:
    name, desired = template.name, run.response.desired.resources
    earlier = None
    if name in desired:
        earlier = fnv1.Resource()
        earlier.CopyFrom(desired[name])
    elif template.base is None:
        message = f"resource {quote(name)} has no base, and no earlier step made a resource of that name."
        raise FatalError(template.place, placed(template.place, message + (did_you_mean(name, desired) or " Add one.")))

    entry = desired[name]
    resource = entry.resource
    if template.base is not None:
        resource.CopyFrom(template.base)
    # Go reads a base as Kubernetes would, and an earlier step's resource as it came over the wire.
    twin = run.composed.get(name)
    document = Document(resource, ints=template.base is not None or bool(twin and twin.desired.ints))
    composed = Composed(name, template, document, None, ours=template.base is not None or bool(twin and twin.ours))
    if earlier and not template.keeps_readiness:
        entry.ready = fnv1.READY_UNSPECIFIED
    _observe(run, composed, entry)

    if _patch(run, composed):
        run.composed[name] = composed
        return
    run.response.desired.composite.ready = fnv1.READY_FALSE
    if earlier is None:
        del desired[name]
    else:
        entry.CopyFrom(earlier)
        if twin:
            twin.desired = Document(entry.resource, ints=twin.desired.ints)


def _observe(run: Run, composed: Composed, entry: fnv1.Resource) -> None:
    resources = run.request.observed.resources
    if composed.name not in resources:
        return
    live = resources[composed.name]
    observed = composed.observed = Document(live.resource)
    # The live name stands, unless a patch changes it.
    for path in (NAME, NAMESPACE):
        if value := observed.text(path):
            with suppress(ShapeError):
                composed.desired.set(path, value)
        else:
            composed.desired.remove(path)
    if composed.template.connection_details:
        gather_details(run, composed.template, observed, live.connection_details)
    if not entry.ready and is_ready(run, composed.template, composed.name, observed):
        entry.ready = fnv1.READY_TRUE


def _patch(run: Run, composed: Composed) -> bool:
    """Apply the template's patches. False if the resource is held back."""
    name = composed.name
    sources = (run.xr, run.environment, composed.observed)
    targets = (run.desired_xr, run.environment, composed.desired)
    for patch in composed.template.patches:
        source = sources[patch.source]
        if source is None:
            continue
        absent = apply_patch(run, patch, source, targets[patch.target], name)
        if absent is None or patch.when_absent is WhenAbsent.SKIP:
            continue
        problem = f"{describe_patch(patch, name)}: the required {absent} is absent"
        if composed.observed is None and patch.target is Side.RESOURCE:
            run.warn(patch.place, f"{problem}, so the resource is not created yet.")
            return False
        run.warn(patch.place, f"{problem}. The resource exists, so the patch is skipped.")
    return True
