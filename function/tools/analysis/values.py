"""Validates a value that is written in the input, and words the findings for `check`."""

import re
from collections.abc import Iterator

from function.compose.plan.expressions import Constant, ListOf, MapOf, Node
from function.compose.plan.resources import Template
from function.schema.keywords import RULES, Path
from function.schema.validation.admit import admit
from function.schema.validation.model import PRUNED, UNCHECKED, UNKNOWN, UNKNOWN_KEY, Finding
from function.tools.schemas.judging import reason_for, root_causes
from function.tools.schemas.shapes import NoSuchPath, Shape, child
from function.values import Json
from function.values.fieldpath import format_path

# How upjet providers require a field, since `initProvider` or a management policy may excuse it.
_REQUIRED_PARAMETER = re.compile(r"spec\.forProvider\.(\w+) is a required parameter")


def outline(node: Node) -> Json:
    """What a template gives, with UNKNOWN for each expression."""
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, ListOf):
        return [outline(item) for item in node.items]
    if isinstance(node, MapOf):
        return node.fixed | {key if isinstance(key, str) else UNKNOWN_KEY: outline(inner) for key, inner in node.fields}
    return UNKNOWN


def written_object(template: Template) -> dict[str, Json] | None:
    """Its base or template, as far as it is known."""
    written = template.base if template.body is None else outline(template.body)
    return written if type(written) is dict else None


def has_optional_part(node: Node | None) -> bool:
    """Whether a condition may leave out a map that the outline shows."""
    if isinstance(node, MapOf):
        return node.condition is not None or any(has_optional_part(inner) for _, inner in node.fields)
    return isinstance(node, ListOf) and any(map(has_optional_part, node.items))


def refusal(shape: Shape, value: Json) -> str:
    """Why the schema refuses the value itself, whatever is inside it; empty if it does not."""
    return next((reason_for(each) for each in _refused(admit(value, shape)[1], complete=False) if not each.path), "")


def misfits(shape: Shape, value: Json, root: Path = ()) -> Iterator[tuple[Path, str]]:
    """Each field of a partial value that the schema lacks or refuses."""
    return misfits_among(admit(value, shape)[1], root, complete=False)


def misfits_among(findings: list[Finding], root: Path = (), *, complete: bool) -> Iterator[tuple[Path, str]]:
    """Maps and lists are tested as wholes only in a `complete` value."""
    reported = set()
    for finding in _refused(findings, complete=complete):
        path = (*root, *finding.path)
        if path in reported:
            continue
        reported.add(path)
        if finding.kind != PRUNED:
            yield path, f"{format_path(path) or 'the object'} {reason_for(finding)}."
        elif finding.schema.get("type") == "object":
            lack = child(finding.schema, path[-1], format_path(path[:-1]) or "the object")
            yield from [(path, lack.reason)] if isinstance(lack, NoSuchPath) else ()


def unset_fields(findings: list[Finding]) -> list[Path]:
    """Each required field that the value lacks, and that has no default."""
    paths = [path for each in findings if (path := _unset_field(each))]
    return [path for path in paths if path[:-1] not in paths]


def _unset_field(finding: Finding) -> Path:
    if finding.kind == RULES and (match := _REQUIRED_PARAMETER.fullmatch(str(finding.schema.get("message")))):
        return "spec", "forProvider", match[1]
    return finding.path if finding.kind == "required" else ()


def _refused(findings: list[Finding], *, complete: bool) -> Iterator[Finding]:
    for each in root_causes(findings):
        if each.value is None or each.kind == UNCHECKED or _unset_field(each):
            continue
        if complete or each.kind in ("type", PRUNED) or type(each.value) not in (dict, list):
            yield each
