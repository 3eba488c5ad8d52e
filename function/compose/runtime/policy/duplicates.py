"""Two resources with one kind and name are one object in the cluster, and would overwrite each other."""

from function.compose.runtime.state import Composed, Run
from function.kube.objects import API_VERSION, KIND, NAME, NAMESPACE, group_of
from function.step.notices import FatalError
from function.values.hints import printable, quote
from function.values.work import spend


def refuse_duplicates(run: Run) -> None:
    """Resources that exist have their own objects' names, so only a new one can be a duplicate."""
    new = [each for each in run.composed.values() if each.observed is None and each.ours and each.desired.text(NAME)]
    if not new:
        return
    names = {*run.composed, *run.response.desired.resources} - {each.name for each in new}
    taken = {_identity(run, other): name for name in sorted(names) if (other := run.desired(name))}
    for composed in new:
        other_name = taken.setdefault(_identity(run, composed), composed.name)
        if other_name != composed.name:
            what = f"{printable(composed.desired.text(KIND))} {run.secrets().show(composed.desired.text(NAME))}"
            raise FatalError.at(
                composed.place,
                f"resources {quote(other_name)} and {quote(composed.name)} are both the {what}, and would overwrite "
                "each other. Give each its own metadata.name. If a later step wraps or renames them, write "
                '"composedMetadata: false".',
                composed.name,
            )


def _identity(run: Run, composed: Composed) -> tuple[str, ...]:
    spend(10)
    desired = composed.desired
    # Crossplane puts all of a namespaced XR's resources in its namespace.
    namespace = run.xr.text(NAMESPACE) or desired.text(NAMESPACE)
    return group_of(desired.text(API_VERSION)), desired.text(KIND), namespace, desired.text(NAME)
