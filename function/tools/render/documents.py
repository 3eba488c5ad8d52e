"""The documents that `crossplane render` prints for the outcome of a pipeline."""

from function.tools.pipeline.objects.conditions import with_conditions
from function.tools.pipeline.runner import Outcome
from function.values import Json

API_VERSION = "render.crossplane.io/v1beta1"


def documents(outcome: Outcome, *, full_xr: bool = False, results: bool = False, context: bool = False) -> list[Json]:
    xr = outcome.updated or outcome.composite
    shown = [_overlaid(outcome.given, xr) if full_xr else xr]
    for resource in outcome.resources.values():
        # The Crossplane CLI rewrites the conditions of any status, even to null.
        has_status = isinstance(resource.get("status"), dict)
        shown.append(resource | {"status": with_conditions(resource["status"])} if has_status else resource)
    if results:
        shown += [
            {"apiVersion": API_VERSION, "kind": "Result", "severity": e.type, "reason": e.reason, "message": e.message}
            for e in outcome.events
        ]
    if context:
        shown.append({"apiVersion": API_VERSION, "kind": "Context", "fields": outcome.context})
    return shown


def _overlaid(under: Json, over: Json) -> Json:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _overlaid(under.get(key), value) for key, value in over.items()}
    return over
