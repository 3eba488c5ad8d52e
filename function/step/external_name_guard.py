"""The external name guard. Given a new external name, a provider abandons the cloud resource that it manages."""

from function.kube.crossplane import EXTERNAL_NAME
from function.kube.wrapping import inside, wraps
from function.step.notices import Code, FatalError, Place
from function.step.state import StepRun
from function.values.document import Readable
from function.values.hints import quote


def guard_external_name(run: StepRun, level: str, name: str, desired: Readable, place: Place) -> None:
    """A name that the provider chose, and that `desired` leaves out, is no change."""
    observed = run.observed(name)
    if observed is None or level == "Ignore" or type(new := desired.peek(EXTERNAL_NAME)) is not str:
        return
    old = observed.text(inside(EXTERNAL_NAME) if wraps(observed, desired) else EXTERNAL_NAME)
    if not old or old == new:
        return
    show = run.secrets().show
    change = (
        f"resource {quote(name)} changes its {EXTERNAL_NAME.last} from {show(old)} to {show(new)}. "
        "Its provider would leave the old cloud resource running and untracked, and make or adopt another."
    )
    if level == "Fail":
        advice = 'Revert the change, or set "guards.externalNameChange: Warn".'
        raise FatalError(place, f"{change} {advice}", Code.EXTERNAL_NAME_CHANGE, name)
    advice = 'It is applied. To refuse such a change, set "guards.externalNameChange: Fail".'
    run.warn(Code.EXTERNAL_NAME_CHANGE, place, f"{change} {advice}", name)
