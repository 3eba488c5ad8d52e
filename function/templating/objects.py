"""What each document of the output stands for: a composed resource, the XR's status, or a word to Crossplane."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.gotemplate.library.crossplane import RESOURCE_NAME
from function.kube.objects import API_VERSION, KIND, type_mistake
from function.templating import meta
from function.templating.documents import OutputDocument
from function.templating.state import Composed, TemplateRun
from function.values import Json
from function.values.errors import BadValueError, LimitError
from function.values.hints import describe_type, quote, suggest
from function.values.limits import RESOURCES
from function.values.proto.structs import decode_map

READY = "gotemplating.fn.crossplane.io/ready"

_READINESS = {"True": fnv1.READY_TRUE, "False": fnv1.READY_FALSE, "Unspecified": fnv1.READY_UNSPECIFIED}


def take(run: TemplateRun, document: OutputDocument) -> None:
    """Raises BadValueError, whose reason reads on from "this document"."""
    value = document.value
    if type(value) is not dict:
        raise BadValueError(value, f"is {describe_type(value)}, not an object")
    api_version, kind = value.get("apiVersion"), value.get("kind")
    if mistake := type_mistake(api_version, kind):
        raise BadValueError(value, mistake)
    annotations = _annotations(run, value)
    ready = None
    if api_version != meta.API_VERSION and READY in annotations:
        ready = _READINESS.get(annotations.pop(READY))
        if ready is None:
            raise BadValueError(value, f'needs "True", "False" or "Unspecified" as its annotation {READY}')
    name = annotations.pop(RESOURCE_NAME, None)
    if name is None and (api_version or "", kind) == (run.xr.text(API_VERSION), run.xr.text(KIND)):
        _write_xr(run, document, ready)
    elif api_version == meta.API_VERSION:
        if kind not in meta.HANDLERS:
            advice = suggest(value["kind"], meta.HANDLERS)
            raise BadValueError(value, f"needs one of the kinds {', '.join(meta.HANDLERS)}.{advice}".removesuffix("."))
        meta.HANDLERS[value["kind"]](run, value)
    elif name is None:
        raise BadValueError(value, f"has no resource name. Add the annotation {RESOURCE_NAME}")
    else:
        run.composed[name] = Composed(document, ready or fnv1.READY_UNSPECIFIED)
        if len(run.composed) > RESOURCES:
            raise LimitError(f"the template makes too many resources: the limit is {RESOURCES:,}")


def _annotations(run: TemplateRun, value: dict[str, Json]) -> dict[str, str]:
    annotations = meta.optional(value, "metadata", dict).get("annotations", {})
    if type(annotations) is not dict:
        raise BadValueError(value, f"has {describe_type(annotations)} as its annotations, not a map")
    for key, text in annotations.items():
        if type(text) is not str:
            shown = run.secrets().show(key, text=quote)
            raise BadValueError(
                value, f'has {describe_type(text)} as its annotation {shown}. Quote it, or add "| quote"'
            )
    return annotations


def _write_xr(run: TemplateRun, document: OutputDocument, ready: fnv1.Ready | None) -> None:
    run.xr_documents.append(document)
    if run.desired_xr is None:
        run.desired_xr = decode_map(run.request.desired.composite.resource)
    xr = run.desired_xr
    if "status" in xr or "status" in document.value:
        status = meta.merge(meta.optional(xr, "status", dict), meta.optional(document.value, "status", dict))
        is_null = xr.get("status", {}) is None and not status and document.value.get("status", {}) is None
        xr["status"] = None if is_null else status
    if ready is not None:
        run.response.desired.composite.ready = ready
