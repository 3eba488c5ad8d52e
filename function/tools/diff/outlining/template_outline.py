"""Outlines a Go template's documents, so that their edits are compared as those of a `Resources` step are."""

import re
from collections.abc import Iterator
from itertools import groupby

from function.compose.plan.reads import CONTEXT, ENVIRONMENT, REQUIRED, STATUS, Source
from function.gotemplate.library.crossplane import RESOURCE_NAME
from function.gotemplate.syntax.tree import Tree
from function.kube.crossplane import EXTERNAL_NAME
from function.kube.objects import group_of
from function.tools.diff.outlining.outline import Outline
from function.tools.diff.outlining.parts import Part
from function.tools.diff.outlining.template_lines import COMPUTED, Line, Value, lines_of

_NAME = re.compile(rf"""{re.escape(RESOURCE_NAME)}["']?:\s*["']?((?:\$\{{\}}|[^\s"',}}])*)""")
_META_KINDS = {
    "Context": (CONTEXT, ENVIRONMENT),
    "ExtraResources": (REQUIRED,),
    "ClaimConditions": (),
    "CompositeConnectionDetails": (),
}


def add_template(templates: Tree, found: dict[str, Outline], shared: list[tuple[Source, Part]]) -> None:
    """Resources whose names are computed go in the XR's outline."""
    for is_separator, group in groupby(lines_of(templates), lambda line: line.text.startswith("---")):
        if is_separator:
            continue
        lines = list(group)
        naming = [(line, match[1]) for line in lines if (match := _NAME.search(line.text))]
        kind = next((text for _, text in _top_level(lines, "kind")), "")
        if not naming and (kind in _META_KINDS or any(_top_level(lines, "status"))):
            parts = [_behind(line, ()) for line in lines]
            found[""].fields += parts
            shared += [(Source(root), Part.joined(parts)) for root in _META_KINDS.get(kind, (STATUS,))]
            continue
        # Without a name in sight, any line may write whole resources.
        for line, name in naming or [(line, COMPUTED) for line in lines]:
            outline = found.setdefault("" if COMPUTED in name else name, Outline())
            _add_resource(outline, line, lines if naming else [line], is_named=COMPUTED not in name)


def _add_resource(outline: Outline, naming: Line, lines: list[Line], *, is_named: bool) -> None:
    # Nothing keeps a resource that a Go template stops writing.
    outline.transient = False
    outline.conditions += [each.part for each in naming.conditions]
    if not is_named:
        outline.conditions.append(Value.made("name", naming.value, *naming.conditions).part)
    for key in ("apiVersion", "kind"):
        for line, text in _top_level(lines, key):
            written = group_of(text) if key == "apiVersion" and COMPUTED not in text else text
            outline.types.append(Value.made(written, *line.values, *line.conditions).part)
    for line in lines:
        part = _behind(line, naming.conditions)
        outline.fields.append(part)
        if str(EXTERNAL_NAME.last) in line.text:
            outline.external_name.append(part)
    if naming.conditions:
        whole = Value.made([_behind(line, ()).text for line in lines], *naming.conditions).part
        (outline.conditional if is_named else outline.fields).append(whole)


def _behind(line: Line, outer: tuple[Value, ...]) -> Part:
    """The line, with the conditions around it other than the `outer` ones."""
    return Value.made("line", line.value, *(each for each in line.conditions if each not in outer)).part


def _top_level(lines: list[Line], key: str) -> Iterator[tuple[Line, str]]:
    indents = [len(line.text) - len(line.text.lstrip()) for line in lines if ":" in line.text]
    start = f"{' ' * min(indents, default=0)}{key}:"
    return ((line, line.text.removeprefix(start).strip(" \"'")) for line in lines if line.text.startswith(start))
