"""Protected resources, which are kept when nothing desires them."""

from collections.abc import Callable, Iterator

from function.compose.plan.resources import Template
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.resources.connection import keep_given_details
from function.compose.runtime.state import KeptBecause, Run
from function.compose.runtime.waiting.deletion import template_name_of
from function.compose.runtime.waiting.kept_resources import keep_resource
from function.kube import usages
from function.kube.crossplane import EXTERNAL_NAME
from function.kube.objects import ALLOW_DELETION, API_VERSION, KIND, NAME, NAMESPACE, PROTECTED, group_of
from function.kube.pausing import FOR_PROVIDER
from function.kube.wrapping import MANIFEST, inside
from function.step.notices import Code
from function.values.document import ABSENT, Document, Readable
from function.values.errors import BadSyntaxError
from function.values.globs import compile_glob
from function.values.hints import quote
from function.values.work import spend

_INNER_PROTECTED = inside(PROTECTED)
_GLOB_WORK = 200


def keep_protected(run: Run) -> None:
    """Call once the step has rendered all that it will. A later step that defines one of them wins."""
    globs, kept = None, []
    for name in sorted([name for name in run.live if name not in run.composed and not run.is_desired(name)]):
        observed = run.observed(name)
        assert observed is not None
        unwrapped = observed.text(_INNER_PROTECTED) == "true"
        # A mutation that protects everything must not keep a Usage, which would block every later deletion.
        if (unwrapped or observed.text(PROTECTED) == "true") and not observed.text(usages.BY):
            globs = list(_released(run)) if globs is None else globs
            spend(len(globs))
            if not any(matches(name) for matches in globs):
                template = _template_of(run, name, observed)
                # No later step wraps what the template has wrapped itself.
                unwrapped = unwrapped and not (template and template.kind == observed.text(KIND))
                keep_resource(run, name, template, KeptBecause.PROTECTED, unwrapped=unwrapped)
                kept.append(run.composed[name].desired)
    if kept:
        keep_given_details(run, kept)


def _released(run: Run) -> Iterator[Callable[[str], object]]:
    for glob in filter(None, map(str.strip, run.xr.text(ALLOW_DELETION).split(","))):
        spend(_GLOB_WORK)
        try:
            yield compile_glob(glob)
        except BadSyntaxError:
            problem = f"the XR's annotation {ALLOW_DELETION.last} has {quote(glob)}, which releases nothing."
            run.warn(Code.KEPT, (), f"{problem} Write names with commas between them. They may have *, ? and [a-z].")


def _template_of(run: Run, name: str, observed: Readable) -> Template | None:
    template = run.plan.by_name.get(template_name_of(observed) or name)
    return template if template and template.defines else None


def hold_back_successors(run: Run) -> None:
    """Two objects must not manage one thing: releasing the old one would delete it under the new."""
    kept_as: dict[tuple[str, ...], str] = {}
    for name, kept in run.kept.items():
        if kept.because is not KeptBecause.FIELD_WAITS and (observed := run.observed(name)):
            kept_as |= dict.fromkeys(_identities(run, observed), name)
    if not kept_as:
        return
    for name in sorted(each for each in {*run.composed, *run.response.desired.resources} if each not in run.live):
        new = run.desired(name)
        assert new is not None
        if shared := next((each for each in _identities(run, new.desired) if each in kept_as), None):
            old = quote(kept_as[shared])
            advice = f"To take it over instead, give the new template resourceName: {old}"
            if not run.kept[kept_as[shared]].template:
                advice += f'. If a later step defines {old}, write "keepProtected: false" in this one'
            run.wait(name, new.place, WaitError(f"the kept {old} to go, since it has the same {shared[0]}. {advice}"))
            run.withdraw(name)


def _identities(run: Run, resource: Readable) -> Iterator[tuple[str, ...]]:
    spend(20)
    group, kind, name = group_of(resource.text(API_VERSION)), resource.text(KIND), resource.text(NAME)
    if name:
        # Crossplane puts all of a namespaced XR's resources in its namespace.
        yield "name", group, kind, run.xr.text(NAMESPACE) or resource.text(NAMESPACE), name
    inner = resource.peek(MANIFEST)
    if type(inner) is dict:
        wrapped = Document(inner)
        if wrapped.text(NAME):
            where = wrapped.text(NAMESPACE) or run.xr.text(NAMESPACE)
            yield "name", group_of(wrapped.text(API_VERSION)), wrapped.text(KIND), where, wrapped.text(NAME)
        resource, group, kind = wrapped, group_of(wrapped.text(API_VERSION)), wrapped.text(KIND)
    # A managed resource's name is its external name, unless it has another.
    default = resource.text(NAME) if resource.peek(FOR_PROVIDER) is not ABSENT else ""
    if external := resource.text(EXTERNAL_NAME) or default:
        # rds.aws.upbound.io and rds.aws.m.upbound.io manage the same databases.
        yield "external name", group.partition(".")[0], kind, external
