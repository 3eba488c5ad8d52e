"""Keeping a whole resource as it was last applied."""

from contextlib import suppress
from functools import partial

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.expressions import Constant, Expression, MapOf, Node, Reads
from function.compose.plan.mutations import Mutation
from function.compose.plan.patches import Patch, WhenAbsent
from function.compose.plan.resources import Template
from function.compose.runtime.policy.enforcing import make_way
from function.compose.runtime.resources.connection import annotate_details
from function.compose.runtime.resources.readiness import readiness
from function.compose.runtime.state import Composed, Kept, KeptBecause, Run
from function.kube.applied import Written
from function.kube.conditions import find_condition
from function.kube.health import health
from function.kube.objects import API_VERSION, KIND, PROTECTED, TEMPLATE
from function.kube.pausing import FOR_PROVIDER
from function.kube.wrapping import WRAPPED_KIND, inside
from function.step.notices import FatalError, Place
from function.step.trace import Cause, Side
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import ROOT, FieldPath
from function.values.merge import same_json
from function.values.work import spend


def protect(run: Run, template: Template, name: str, desired: Document) -> None:
    make_way(desired, PROTECTED)
    desired.set(PROTECTED, "true")
    if run.trace:
        run.trace.wrote(desired, name, Cause.METADATA, (*template.place, "protect"), PROTECTED)


def keep_resource(
    run: Run, name: str, template: Template | None, because: KeptBecause, *, unwrapped: bool = False
) -> None:
    """`template` is the one that made it, if the step has that. `unwrapped` keeps the object inside the live one."""
    place = template.place if template else ()
    desired = _keep(run, name, place, template, unwrapped=unwrapped)
    run.kept[name] = Kept({"": ROOT}, because, template.name if template else "")
    run.composed[name] = Composed(name, place, desired, run.observed(name), _readiness(run, name, template), ours=False)


def keep_if_version_changes(run: Run, composed: Composed, template: Template | None = None) -> None:
    """Call once a field is kept. In another version or kind, it may have another place or shape."""
    observed, desired = composed.observed, composed.desired
    assert observed is not None
    unwrapped = observed.text(KIND) != desired.text(KIND) and bool(observed.text(WRAPPED_KIND))
    if any(observed.text(inside(at) if unwrapped else at) not in ("", desired.text(at)) for at in (KIND, API_VERSION)):
        composed.desired = _keep(run, composed.name, composed.place, template, unwrapped=unwrapped)
        run.kept[composed.name] = Kept({"": ROOT})


def resume_kept(run: Run, mutation: Mutation, composed: Composed) -> None:
    """Take back what an author's mutation for pausing wrote. A kept resource would otherwise stay paused."""
    kept, desired = run.kept.get(composed.name), composed.desired
    if not (kept and kept.is_whole and isinstance(mutation.value, Constant)):
        return
    template = run.plan.by_name.get(kept.template)
    for path in desired.expand(mutation.path):
        if same_json(desired.peek(path), mutation.value.value):
            own = _written(run, template, path)
            # A wait ends, and then the value is known. A protected resource may be kept for good.
            if own is ABSENT or (isinstance(own, Written) and kept.because is KeptBecause.PROTECTED):
                desired.remove(path)
            elif not isinstance(own, Written):
                desired.set(path, own)
            run.composed[composed.name] = composed


def _keep(run: Run, name: str, place: Place, template: Template | None, *, unwrapped: bool) -> Document:
    desired = run.last_applied(name).to_keep(partial(_written, run, template), unwrapped=unwrapped)
    if run.trace:
        run.trace.wrote(desired, name, Cause.KEPT, place)
    # One that is kept only because it may be the template's is not the template's to protect.
    if template and (desired.text(TEMPLATE) or name) == template.name:
        if template.protect:
            protect(run, template, name, desired)
        if template.connection_details:
            annotate_details(run, template, name, desired)
    return desired


def _readiness(run: Run, name: str, template: Template | None) -> fnv1.Ready:
    checks = [check.passes for check in template.readiness_checks] if template else []
    if template and not any(isinstance(each, Expression) and each.reads & Reads.ITEM for each in checks):
        with suppress(FatalError):
            return readiness(run, template, name, run.scope)
    # Its own checks are out of reach. One that never had a Ready condition must not make the XR unready for good.
    observed = run.observed(name)
    assert observed is not None
    condition = find_condition(observed, "Ready")
    is_ready = condition.get("status") == "True" if condition else observed.peek(FOR_PROVIDER) is ABSENT
    healthy = health(observed)
    return fnv1.READY_TRUE if (is_ready if healthy is None else healthy) else fnv1.READY_UNSPECIFIED


def _written(run: Run, template: Template | None, path: FieldPath) -> Json:
    """What the template is known to write at the path, without rendering it."""
    if not (template and template.defines):
        return Written.UNKNOWN
    spend(len(template.patches))
    value = _in_node(template.body or Constant(template.base), path)
    for patch in template.patches:
        if patch.target is Side.RESOURCE and path.key.startswith(patch.to_path.key):
            if patch.to_path.key == path.key and _always_writes(run, patch):
                value = Written.COMPUTED
            elif value is ABSENT:
                value = Written.UNKNOWN
    return value


def _in_node(node: Node, path: FieldPath) -> Json:
    for depth, key in enumerate(path.segments):
        spend(len(node.fields) // 8 if isinstance(node, MapOf) else 0)
        if isinstance(node, MapOf) and not node.condition and all(isinstance(each, str) for each, _ in node.fields):
            node = dict(node.fields).get(str(key)) or Constant(node.fixed.get(str(key), ABSENT))
        elif isinstance(node, Constant):
            rest = FieldPath.of(*path.segments[depth:])
            return Document(node.value).peek(rest) if type(node.value) is dict else ABSENT
        else:
            return Written.UNKNOWN
    if isinstance(node, Constant):
        return node.value
    return Written.UNKNOWN if isinstance(node, Expression) and node.program.may_be_optional else Written.COMPUTED


def _always_writes(run: Run, patch: Patch) -> bool:
    if patch.conditions or any(each.program.may_be_optional for each in patch.expressions):
        return False
    has_sources = patch.source is Side.XR and all(run.xr.peek(path) is not ABSENT for path in patch.from_paths)
    return has_sources or patch.when_absent is not WhenAbsent.SKIP
