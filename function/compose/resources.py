"""Rendering one template: base, observed name, readiness and connection details, then patches."""

from typing import Any

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.connection import gather_details
from function.compose.errors import FatalError, placed
from function.compose.objects import NAME, NAMESPACE
from function.compose.patching import apply_patch, describe_patch
from function.compose.plan import Side, Template, WhenAbsent
from function.compose.readiness import is_ready
from function.compose.state import Composed, Run
from function.values.document import Document
from function.values.hints import did_you_mean, quote
from function.values.structs import decode_map
from function.values.wire import WireDocument
from function.values.work import spend


def render(run: Run, template: Template) -> None:
    spend(template.work)
    name = template.name
    if template.base is None:
        composed = _from_earlier(run, template)
    else:
        # Go reads a base as Kubernetes would, with ints.
        composed = Composed(name, template.place, Document(template.base, ints=True))
    if name in run.live:
        _observe(run, template, composed)
    if _patch(run, template, composed):
        run.composed[name] = composed
    else:
        run.response.desired.composite.ready = fnv1.READY_FALSE


def _from_earlier(run: Run, template: Template) -> Composed:
    name, desired = template.name, run.response.desired.resources
    if twin := run.composed.get(name):
        return Composed(name, template.place, Document(twin.desired.whole(), ints=twin.desired.ints), ours=twin.ours)
    if name not in desired:
        message = f"resource {quote(name)} has no base, and no earlier step made a resource of that name."
        raise FatalError(template.place, placed(template.place, message + (did_you_mean(name, desired) or " Add one.")))
    ready = desired[name].ready if template.keeps_readiness else fnv1.READY_UNSPECIFIED
    return Composed(name, template.place, Document(decode_map(desired[name].resource)), ready=ready, ours=False)


def _observe(run: Run, template: Template, composed: Composed) -> None:
    live = run.live[composed.name]
    observed = composed.observed = WireDocument(live.resource)
    _restore_name(composed.desired, observed)
    if template.connection_details:
        gather_details(run, template, observed, live.connection_details)
    if not composed.ready and is_ready(run, template, composed.name, observed):
        composed.ready = fnv1.READY_TRUE


def _restore_name(desired: Document, observed: WireDocument) -> None:
    """The live name and namespace stand, unless a patch changes them."""
    metadata = desired.data.get("metadata", {})
    if type(metadata) is not dict:
        return
    for path in (NAME, NAMESPACE):
        if value := observed.text(path):
            desired.set(path, value)
        elif path.last in metadata:
            desired.remove(path)


def _patch(run: Run, template: Template, composed: Composed) -> bool:
    """Apply the template's patches. False if the resource is held back."""
    name = composed.name
    sources = (run.xr, run.environment, composed.observed)
    targets: Any = (run.desired_xr, run.environment, composed.desired)
    for patch in template.patches:
        source = sources[patch.source]
        if source is None:
            continue
        absent = apply_patch(run, patch, source, targets[patch.target], name)
        if absent is None or patch.when_absent is WhenAbsent.SKIP:
            continue
        problem = f"{describe_patch(patch, name)}: the required {absent} is absent"
        if composed.observed is None and patch.target is Side.RESOURCE:
            earlier = name in run.response.desired.resources
            outcome = "stays as an earlier step left it" if earlier else "is not created yet"
            run.warn(patch.place, f"{problem}, so the resource {outcome}.")
            return False
        run.warn(patch.place, f"{problem}. The resource exists, so the patch is skipped.")
    return True
