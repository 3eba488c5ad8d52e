"""What an API server would refuse or drop of a whole object, in words that never quote a value."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from function.kube.objects import NAME, group_of
from function.kube.wrapping import MANIFEST
from function.schema.keywords import INT_OR_STRING, RULES, Path
from function.schema.validation.admit import admit
from function.schema.validation.fields import of_object
from function.schema.validation.model import PRUNED, UNCHECKED, UNKNOWN, Finding
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.openapi import RELEASE
from function.tools.schemas.shapes import NoSuchPath, Shape, child, type_name
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.errors import BadSyntaxError, LimitError, ShapeError
from function.values.fieldpath import FieldPath, format_path, parse_path
from function.values.hints import describe_type, name_some, printable, quote

_WRAPPERS = ("kubernetes.crossplane.io", "kubernetes.m.crossplane.io")
_ABOUT_THE_WHOLE = ("required", RULES, "oneOf", "minProperties")


@dataclass(frozen=True)
class Fault:
    path: Path
    """From the top of the object, also for a field of a wrapped manifest."""
    message: str
    """A sentence that starts with the kind."""
    is_certain: bool = True
    """False if a newer Kubernetes may take it, or if a rule could not be run."""
    is_dropped: bool = False
    """Whether the schema lacks the field, whatever its value."""


def judge(resource: Json, schemas: Schemas, is_invented: Callable[[Json], bool] | None = None) -> list[Fault]:
    """The faults of a composed resource and of the manifest that it wraps. A kind with no schema has none.

    Nothing is reported that depends on a scalar for which `is_invented` is true, such as a placeholder.
    """
    return list(_judged(masked(resource, is_invented), schemas, is_whole=True))


def is_wrapper(resource: dict[str, Json]) -> bool:
    """Whether it is an Object of provider-kubernetes."""
    return resource.get("kind") == "Object" and group_of(str(resource.get("apiVersion"))) in _WRAPPERS


def faults_under(schema: Shape, obj: dict[str, Json], *, is_whole: bool = True) -> list[Fault]:
    """Unless `is_whole`, others write the rest of the object, so nothing is missed of it."""
    # Kubernetes reads a null field as an absent one.
    findings = [
        each
        for each in admit(obj, of_object(schema))[1]
        if not (each.kind == PRUNED and each.value is None) and (is_whole or each.kind not in _ABOUT_THE_WHOLE)
    ]
    mistyped = [each.path for each in findings if each.kind in ("type", "anyOf")]
    kind = printable(str(obj.get("kind")))
    return [
        _fault(kind, each) for each in root_causes(findings) if each.kind != PRUNED or not _is_inside(each, mistyped)
    ]


def root_causes(findings: list[Finding]) -> list[Finding]:
    """As in the API server, some faults come before CEL rules, which would only fail for the same reason."""
    causes = [each.path for each in findings if each.kind in ("type", "required", "enum")]
    return [
        each
        for each in findings
        if each.kind not in (RULES, UNCHECKED) or not any(path[: len(each.path)] == each.path for path in causes)
    ]


def reason_for(finding: Finding) -> str:
    """It follows the path in a sentence."""
    kind, shape, value = finding.kind, finding.schema, finding.value
    if kind == "type":
        wanted = "a whole number or a string" if shape.get(INT_OR_STRING) else type_name(shape) or quote(shape["type"])
        advice = ". Put it in quotes" if wanted == "a string" and type(value) not in (dict, list) else ""
        given = describe_type(value)
        return "takes a whole number" if wanted == given else f"takes {wanted}, not {given}{advice}"
    if kind == "enum":
        return f"takes one of {name_some(shape['enum'])}"
    if kind in ("pattern", "minimum", "maximum", "minLength", "maxLength") and value != shape[kind]:
        return f"has the {kind} {quote(shape[kind])}"
    return finding.message + (f": {quote(shape['message'])}" if kind == RULES and "message" in shape else "")


def _judged(resource: Json, schemas: Schemas, *, is_whole: bool) -> Iterator[Fault]:
    if not isinstance(resource, dict):
        return
    api_version, kind = resource.get("apiVersion"), resource.get("kind")
    if not isinstance(api_version, str) or not isinstance(kind, str):
        return
    # Status is written apart from the rest, by whatever runs the resource.
    document = Document({key: each for key, each in resource.items() if key != "status"})
    if document.peek(NAME) is ABSENT:
        _set_unknown(document, NAME)
    inner = list(_wrapped_faults(resource, schemas)) if is_wrapper(resource) else []
    told = {fault.path for fault in inner} | {("status",)}
    if schema := schemas.of(api_version, kind):
        yield from (each for each in faults_under(schema, document.data, is_whole=is_whole) if each.path not in told)
    version, versions = api_version.rpartition("/")[2], schemas.versions(group_of(api_version), kind)
    if versions and version not in versions:
        yield Fault(
            ("apiVersion",), f"{printable(kind)} has no version {quote(version)}. It has {name_some(versions)}."
        )
    yield from inner


def _wrapped_faults(wrapper: dict[str, Json], schemas: Schemas) -> Iterator[Fault]:
    if not isinstance(written := Document(wrapper).peek(MANIFEST), dict):
        return
    spec, manifest = wrapper["spec"], Document(written)
    for reference in spec["references"] if isinstance(spec.get("references"), list) else ():
        # provider-kubernetes fills these fields in from other objects.
        if isinstance(reference, dict) and isinstance(source := reference.get("patchesFrom"), dict):
            with suppress(BadSyntaxError, LimitError):
                _set_unknown(manifest, parse_path(str(reference.get("toFieldPath") or source.get("fieldPath"))))
    policies = spec.get("managementPolicies")
    creates = not isinstance(policies, list) or "*" in policies or "Create" in policies
    is_whole = creates and spec.get("managementPolicy") not in ("Observe", "ObserveDelete")
    for fault in _judged(manifest.data, schemas, is_whole=is_whole):
        yield replace(fault, path=(*MANIFEST.segments, *fault.path), message=f"the wrapped {fault.message}")


def _fault(kind: str, finding: Finding) -> Fault:
    field, parent = format_path(finding.path) or "it", format_path(finding.path[:-1]) or "the object"
    if finding.kind == "required":
        return Fault(finding.path, f"{kind} requires {field}, and nothing sets it.")
    if finding.kind == UNCHECKED:
        return Fault(finding.path, f"{kind} may refuse {field}: {finding.message}.", is_certain=False)
    if finding.kind != PRUNED:
        return Fault(finding.path, f"{kind} refuses this: {field} {reason_for(finding)}.")
    lack = child(finding.schema | {"type": "object"}, finding.path[-1], parent)
    if isinstance(lack, NoSuchPath):
        return Fault(finding.path, f"{kind} would drop {field}: {lack.reason}", is_dropped=True)
    if RELEASE not in finding.schema:
        return Fault(finding.path, f"{kind} would drop {field}.", is_dropped=True)
    advice = "If your cluster is newer, pass --schemas cluster:CONTEXT."
    message = f"{kind} has no {field} in Kubernetes {finding.schema[RELEASE]}. {advice}"
    return Fault(finding.path, message, is_certain=False)


def _is_inside(finding: Finding, paths: list[Path]) -> bool:
    return any(finding.path[: len(path)] == path for path in paths)


def _set_unknown(document: Document, path: FieldPath) -> None:
    with suppress(ShapeError, LimitError):
        document.set(path, UNKNOWN)


def masked(value: Json, is_invented: Callable[[Json], bool] | None) -> Json:
    """The value, with UNKNOWN for each invented scalar."""
    if is_invented is None:
        return value
    if isinstance(value, dict):
        return {key: masked(each, is_invented) for key, each in value.items()}
    if isinstance(value, list):
        return [masked(each, is_invented) for each in value]
    return UNKNOWN if is_invented(value) else value
