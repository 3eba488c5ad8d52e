"""Usages, which order deletion as `dependsOn` orders creation.

A delete that a Usage refuses aborts Crossplane's whole reconcile. So a resource that leaves the Composition is kept
until its Usages are gone, and a Usage until its dependant is.
"""

import hashlib
from collections.abc import Iterator

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.resources import Template
from function.compose.runtime.resources.instances import InstanceLister
from function.compose.runtime.state import Composed, KeptBecause, Run
from function.compose.runtime.waiting.kept_resources import keep_resource
from function.kube import usages
from function.kube.crossplane import RESOURCE_NAME
from function.kube.objects import ANNOTATIONS, API_VERSION, KIND, METADATA, NAME, NAMESPACE, PROTECTED
from function.step.notices import Code, FatalError
from function.step.required import Fetcher, NotFetchedError, Selector
from function.step.trace import Cause
from function.values import limits
from function.values.document import Document, Readable
from function.values.hints import quote
from function.values.work import built, spend

_USAGE_WORK = 80
_RESOURCE_NAME = ANNOTATIONS.child(RESOURCE_NAME)
_DELETED_AT = METADATA.child("deletionTimestamp")


def order_deletion(run: Run, lister: InstanceLister | None, fetcher: Fetcher) -> None:
    """Call once all else is desired. `lister` is None if the step is switched off."""
    # An earlier step could not know which resources this one would desire.
    for name in [name for name, kept in run.kept.items() if kept.because is KeptBecause.IN_USE]:
        del run.kept[name]
        run.drop(name)
    wanted = set(_compose(run, lister)) if lister else set()
    spend(5 * len(run.live))
    leaving = {name: each for name in sorted(run.live) if not run.is_desired(name) and (each := run.observed(name))}
    used = set()
    for name, observed in leaving.items():
        if by := observed.text(usages.BY):
            used.add(of := observed.text(usages.OF))
            if name in wanted or _must_stay(run, fetcher, observed, by, of):
                keep_resource(run, name, None, KeptBecause.IN_USE)
                run.composed[name].ready = fnv1.READY_TRUE
    for name, observed in leaving.items():
        if name in used or (observed.text(usages.IN_USE) and _has_usage(run, fetcher, name, observed)):
            keep_resource(run, name, None, KeptBecause.IN_USE)


def _compose(run: Run, lister: InstanceLister) -> Iterator[str]:
    """Compose a Usage for each pair that exists. Yields the names of all that are wanted."""
    for template in run.plan.templates:
        for dependency in dict.fromkeys(template.depends_on):
            dependencies = lister.of(run.plan.by_name[dependency]).desired
            for by, of in ((a.name, b.name) for a in lister.of(template).desired for b in dependencies):
                spend(_USAGE_WORK)
                yield (name := built(f"{by}-uses-{of}"))
                if all(each in run.live and run.is_desired(each) for each in (by, of)):
                    _add_usage(run, template, name, by, of)


def _add_usage(run: Run, template: Template, name: str, by: str, of: str) -> None:
    place, user, used, taken = (*template.place, "dependsOn"), run.observed(by), run.observed(of), run.desired(name)
    assert user and used
    if taken and (taken.desired.text(usages.BY), taken.desired.text(usages.OF)) != (by, of):
        raise FatalError.at(place, f"the name {quote(name)} is that of a Usage. Rename the resource that has it.")
    if len(run.composed) >= limits.RESOURCES:
        raise FatalError.at(
            place, f"with its Usages, the step makes too many resources: the limit is {limits.RESOURCES:,}."
        )
    observed = run.observed(name)
    # A change of kind would leave the old Usage behind.
    usage_type = (observed.text(API_VERSION), observed.text(KIND)) if observed else _type_for(run, user, used)
    if usage_type is None:
        problem = f"no Usage can say that the cluster-scoped {quote(by)} uses the namespaced {quote(of)}"
        run.warn(Code.NO_USAGE, place, f"{problem}, so their deletion is not ordered.", by)
        return
    # A replay would carry out a refused deletion later, when nobody expects it.
    is_protected = used.text(PROTECTED) == "true" or (
        (each := run.desired(of)) and each.desired.text(PROTECTED) == "true"
    )
    # No function runs while the XR is deleted, so a refusal that is seen here was of some other deletion.
    replay = not (is_protected or used.text(usages.DELETION_REFUSED))
    usage = Document(usages.usage(*usage_type, user, used, replay=replay))
    for path, value in ((usages.BY, by), (usages.OF, of), (usages.USED, _fingerprint(run, of))):
        usage.set(path, value)
    run.kept.pop(name, None)
    run.composed[name] = Composed(name, place, usage, observed, fnv1.READY_TRUE)
    if run.trace:
        run.trace.wrote(usage, name, Cause.USAGE, place)


def _type_for(run: Run, user: Readable, used: Readable) -> tuple[str, str] | None:
    is_crossplane_2 = run.is_crossplane_2()
    if user.text(NAMESPACE) or run.xr.text(NAMESPACE):
        return usages.NAMESPACED if is_crossplane_2 else None
    if used.text(NAMESPACE):
        return None
    return usages.CLUSTER_SCOPED if is_crossplane_2 else usages.LEGACY


def _must_stay(run: Run, fetcher: Fetcher, usage: Readable, by: str, of: str) -> bool:
    """For a Usage that the step no longer composes."""
    if run.is_desired(by):
        # Whether the two still go together is not known while one of them is kept.
        is_kept = any(each in run.kept and run.kept[each].is_whole for each in (by, of))
        return is_kept and (run.is_desired(of) or of not in run.live)
    if by in run.live:
        return True
    api_version, kind, name = usages.user_of(usage)
    try:
        found = fetcher.fetch("dependant", Selector(api_version, kind, name, None, usage.text(NAMESPACE)))
    except NotFetchedError:
        return True
    return any(each.text(_DELETED_AT) or each.text(_RESOURCE_NAME) == by for each in found)


def _has_usage(run: Run, fetcher: Fetcher, name: str, used: Readable) -> bool:
    """A Usage that is no longer desired is no longer observed, but goes on refusing until its finalizer is gone."""
    usage_type, labels = _type_for(run, used, used), {str(usages.USED.last): _fingerprint(run, name)}
    try:
        return bool(usage_type and fetcher.fetch("usages", Selector(*usage_type, None, labels, run.xr.text(NAMESPACE))))
    except NotFetchedError:
        return True


def _fingerprint(run: Run, name: str) -> str:
    """Short enough for a label, and the same after a restore."""
    whose = (run.xr.text(KIND), run.xr.text(NAMESPACE), run.xr.text(NAME), name)
    return hashlib.sha256("/".join(whose).encode()).hexdigest()[:32]
