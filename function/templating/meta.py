"""The documents that are no resources, but speak to Crossplane. Each function raises BadValueError for a bad one."""

from collections.abc import Callable

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.gotemplate.library.crossplane import Condition
from function.templating.state import TemplateRun
from function.values import Json
from function.values.errors import BadValueError
from function.values.go.json import whole_as_int
from function.values.go.strings import decode_base64_partly
from function.values.merge import Merge
from function.values.work import spend

API_VERSION = "meta.gotemplating.fn.crossplane.io/v1alpha1"
merge = Merge(overwrite=True, append=False)

_RESERVED_CONDITIONS = ("Ready", "Synced", "Healthy")
_STATUSES = {"True": fnv1.STATUS_CONDITION_TRUE, "False": fnv1.STATUS_CONDITION_FALSE}
_KINDS: dict[type, str] = {dict: "a map", list: "a list", str: "a string"}


def optional(holder: dict[str, Json], key: str, kind: type) -> Json:
    """The value at the key, where null and nothing count as an empty one of that kind."""
    value = holder.get(key)
    if value is not None and type(value) is not kind:
        raise BadValueError(holder, f"needs {_KINDS[kind]} as its {key}")
    return value or kind()


def _required(document: dict[str, Json], key: str, kind: type) -> Json:
    if key not in document:
        raise BadValueError(document, f"has no {key}")
    return optional(document, key, kind)


def _connection_details(run: TemplateRun, document: dict[str, Json]) -> None:
    """As in function-go-templating, data that is not all strings is ignored, and bad base64 is cut short."""
    data = document.get("data")
    if type(data) is dict and all(type(text) is str for text in data.values()):
        for key, text in data.items():
            run.response.desired.composite.connection_details[key] = decode_base64_partly(text)[0]


def _conditions(run: TemplateRun, document: dict[str, Json]) -> None:
    for written in _required(document, "conditions", list):
        try:
            condition, target = Condition.read(whole_as_int(written)), optional(written or {}, "target", str)
        except BadValueError as error:
            raise BadValueError(written, f"has a condition that {error.reason}. Quote True and False") from None
        if condition.type in _RESERVED_CONDITIONS:
            raise BadValueError(written, f"sets the condition {condition.type}, which is Crossplane's own")
        run.response.conditions.add(
            type=condition.type,
            status=_STATUSES.get(condition.status, fnv1.STATUS_CONDITION_UNKNOWN),
            reason=condition.reason,
            message=condition.message or None,
            target=fnv1.TARGET_COMPOSITE_AND_CLAIM if target == "CompositeAndClaim" else fnv1.TARGET_COMPOSITE,
        )


def _context(run: TemplateRun, document: dict[str, Json]) -> None:
    data = _required(document, "data", dict)
    run.context_changes |= {key: merge(run.in_context(key), value) for key, value in data.items()}


def _requirements(run: TemplateRun, document: dict[str, Json]) -> None:
    requirements = _required(document, "requirements", dict)
    for key in requirements:
        spend(10)
        if requirements[key] is not None and type(requirements[key]) is not dict:
            raise BadValueError(document, "has a requirement that is not a map")
        written, asked = requirements[key] or {}, run.response.requirements
        if key in asked.extra_resources:
            raise BadValueError(document, "has a requirement whose key an earlier document has too")
        labels, namespace = optional(written, "matchLabels", dict), optional(written, "namespace", str)
        if not all(value is None or type(value) is str for value in labels.values()):
            raise BadValueError(document, "needs a string as each of its matchLabels")
        selector = asked.resources[key]
        selector.Clear()
        selector.api_version, selector.kind = optional(written, "apiVersion", str), optional(written, "kind", str)
        if name := optional(written, "matchName", str):
            selector.match_name = name
            if namespace:
                selector.namespace = namespace
        else:
            selector.match_labels.SetInParent()
            selector.match_labels.labels.update({label: value or "" for label, value in labels.items()})
        if not namespace:
            asked.extra_resources[key].CopyFrom(selector)


HANDLERS: dict[str, Callable[[TemplateRun, dict[str, Json]], None]] = {
    "CompositeConnectionDetails": _connection_details,
    "ClaimConditions": _conditions,
    "Context": _context,
    "ExtraResources": _requirements,
}
