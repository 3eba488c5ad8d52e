"""Which absences are waits. Any other is fatal, so that a mistyped path is caught."""

from collections.abc import Sequence

from function.compose.plan.expressions import Reads
from function.compose.runtime.expressions.evaluate import Scope
from function.compose.runtime.expressions.tracked import FINAL, Origin, Path, WaitError, track
from function.compose.runtime.state import Run
from function.expressions.model import Reference
from function.values import Json
from function.values.fieldpath import WILDCARD
from function.values.work import spend

XR_ORIGIN = Origin(lambda path: path[:2] == ("xr", "status"))


def is_unwritten(run: Run, path: Path) -> bool:
    """Whether a patch of this step or an earlier one has yet to write at, above or below a path of the environment."""
    targets = [*run.unwritten.values(), *(target for target, _ in run.environment_told)]
    spend(len(targets))
    return any(all(a in (b, WILDCARD) for a, b in zip(each.segments, path, strict=False)) for each in targets)


def bind(name: str, value: Json, origin: Origin) -> dict[str, Json]:
    """The entries of a scope for `item` or `value`."""
    return {name: track(value, (name,), origin), f"${name}": origin is not FINAL}


def wait_in_result(run: Run, scope: Scope, reads: Sequence[Reference], text: str) -> WaitError | None:
    """What is absent from the result of a function is a wait if the function read something that can be waited for."""
    spend(len(reads))
    for each in reads:
        if _can_wait(run, scope, each.variable, each.path):
            resource = str(each.path[0]) if each.variable == "resources" and each.path else ""
            return WaitError(text, resource=resource)
    return None


def _can_wait(run: Run, scope: Scope, variable: str, path: Path) -> bool:
    if variable == "variables":
        used = [each for name, each in run.plan.variables.items() if not path or name == path[0]]
        spend(len(run.plan.variables))
        reads = Reads.union(each.reads for each in used)
        return bool(reads & Reads.AWAITED or (reads & Reads.ENVIRONMENT and is_unwritten(run, ())))
    if variable == "environment":
        return is_unwritten(run, path)
    return (
        variable in ("resources", "connections", "required")
        or XR_ORIGIN.awaits((variable, *path))
        or scope.get(f"${variable}", False)
    )
