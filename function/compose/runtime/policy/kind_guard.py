"""The kind guard. Given a new kind under an old name, Crossplane creates the new object and forgets the old one."""

from function.compose.runtime.state import Composed, Run
from function.kube.objects import API_VERSION, KIND, group_of
from function.step.notices import FatalError
from function.values.document import Readable
from function.values.hints import printable, quote


def keeps_type(composed: Composed) -> bool:
    observed, desired = composed.observed, composed.desired.data
    return observed is None or (
        desired.get("kind") == observed.text(KIND) and desired.get("apiVersion") == observed.text(API_VERSION)
    )


def guard_kind(run: Run, composed: Composed) -> None:
    observed, desired, place = composed.observed, composed.desired, composed.place
    if observed is None or run.plan.kind_guard == "Ignore":
        return
    live_kind = observed.text(KIND)
    if live_kind and live_kind != desired.text(KIND):
        change = (
            f"cannot change the kind of a composed resource from {_type_of(observed)} to {_type_of(desired)} "
            f"(possible composed resource template mismatch): resource {quote(composed.name)}."
        )
        if run.plan.kind_guard == "Warn":
            run.warn(place, f"{change} Allowed by guards.kindChange: the old object stays, running and untracked.")
            return
        raise FatalError(
            place,
            f"{change} Revert the change; or rename the template, which DELETES the old object; "
            'or set "guards.kindChange: Warn", which leaves it running and untracked.',
        )
    live_version, version = observed.text(API_VERSION), desired.text(API_VERSION)
    if live_version != version and live_version and group_of(live_version) != group_of(version):
        run.warn(
            place,
            f"resource {quote(composed.name)} changes its API group, from {_type_of(observed)} to {_type_of(desired)}. "
            "Crossplane creates a new object, and the old one stays, running and untracked.",
        )


def _type_of(resource: Readable) -> str:
    group, _, version = resource.text(API_VERSION).rpartition("/")
    return printable(f"{group}/{version}, Kind={resource.text(KIND)}")
