"""The kind guard. Given a new kind under an old name, Crossplane creates the new object and forgets the old one."""

from function.kube.objects import API_VERSION, KIND, group_of
from function.step.notices import Code, FatalError, Place
from function.step.state import StepRun
from function.values.document import Readable
from function.values.hints import printable, quote


def guard_kind(run: StepRun, level: str, name: str, desired: Readable, place: Place) -> None:
    observed = run.observed(name)
    if observed is None or level == "Ignore":
        return
    live_kind = observed.text(KIND)
    if live_kind and live_kind != desired.text(KIND):
        change = (
            f"cannot change the kind of a composed resource from {_change(run, observed, desired)} "
            f"(possible composed resource template mismatch): resource {quote(name)}."
        )
        if level == "Warn":
            allowed = "Allowed by guards.kindChange: the old object stays, running and untracked."
            run.warn(Code.KIND_CHANGE, place, f"{change} {allowed}", name)
            return
        raise FatalError(
            place,
            f"{change} Revert the change; or rename the template, which DELETES the old object; "
            'or set "guards.kindChange: Warn", which leaves it running and untracked.',
            Code.KIND_CHANGE,
            name,
        )
    live_version, version = observed.text(API_VERSION), desired.text(API_VERSION)
    if live_version != version and live_version and group_of(live_version) != group_of(version):
        run.warn(
            Code.GROUP_CHANGE,
            place,
            f"resource {quote(name)} changes its API group, from {_change(run, observed, desired)}. "
            "Crossplane creates a new object, and the old one stays, running and untracked.",
            name,
        )


def _change(run: StepRun, observed: Readable, desired: Readable) -> str:
    """The live type is public. The desired one may have been computed from anything."""
    changed = [desired.text(path) for path in (API_VERSION, KIND) if desired.text(path) != observed.text(path)]
    shown = run.secrets().show(changed, text=lambda _: _type_of(desired))
    return f"{_type_of(observed)} to {shown}"


def _type_of(resource: Readable) -> str:
    group, _, version = resource.text(API_VERSION).rpartition("/")
    return printable(f"{group}/{version}, Kind={resource.text(KIND)}")
