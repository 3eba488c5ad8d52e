"""Writing the input's `status` to the XR."""

from collections.abc import Iterator

from function.compose.plan.expressions import Constant, MapOf, Node
from function.compose.runtime.expressions.filling import Filler, Keys
from function.compose.runtime.resources.instances import ConditionResult
from function.compose.runtime.state import Run
from function.compose.runtime.waiting.kept_fields import keep_xr_field
from function.expressions.model import PendingError
from function.kube.objects import STATUS
from function.step.trace import Cause
from function.values.fieldpath import FieldPath
from function.values.merge import overlay


def write_status(run: Run, template: Node, step: ConditionResult) -> None:
    """`step` is what the input's own condition says. Unless that is true, the fields stay as they are observed."""
    if step.false or step.pending:
        for keys in _fields(template, ("status",)):
            _keep(run, keys, None if step.false else step.pending)
        return
    filler = Filler(run.scope)
    if status := filler.fill(template, ("status",)):
        run.desired_xr.set(STATUS, overlay(run.desired_xr.peek(STATUS), status))
        if run.trace:
            run.trace.wrote(run.desired_xr, "", Cause.STATUS, ("status",))
    for keys, error in filler.waiting:
        _keep(run, keys, error)


def _keep(run: Run, keys: Keys, awaited: PendingError | None) -> None:
    if awaited:
        run.wait("", keys, awaited)
    keep_xr_field(run, keys, FieldPath.of(*keys))


def _fields(node: Node, at: Keys) -> Iterator[Keys]:
    """The fields that it would write, as deep as their keys are written out."""
    below: list[tuple[str, Node]]
    if isinstance(node, Constant) and type(node.value) is dict:
        below = [(key, Constant(value)) for key, value in node.value.items()]
    elif isinstance(node, MapOf) and all(isinstance(key, str) for key, _ in node.fields):
        below = [(key, Constant(value)) for key, value in node.fixed.items()]
        below += [(str(key), child) for key, child in node.fields]
    else:
        yield at
        return
    for key, child in below:
        yield from _fields(child, (*at, key))
