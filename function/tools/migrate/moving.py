"""Moves a Composition's resources, patch sets and environment into a pipeline step, in its YAML text."""

import re

from function.input.resources import OUR_HEADER
from function.tools.legacy.convert import FUNCTION, MOVED, STEP
from function.tools.migrate.editing import remove_entry
from function.tools.migrate.layout import Edit, Entry, Layout, Node

_LINE_WITH_TEXT = re.compile("(?<![^\r\n\x85\u2028\u2029])(?=[^\r\n])")


def move(layout: Layout, spec: Node) -> list[Edit]:
    """The pipeline stands where the last of the moved fields stood."""
    if not any(entry.name in MOVED for entry in spec.entries):
        return []
    return (_in_flow if spec.flow else _in_block)(layout, spec)


def _in_block(layout: Layout, spec: Node) -> list[Edit]:
    entries = spec.entries
    column = layout.column(entries[0].key.start)
    ends = [_end_of(layout, entry, column, last=entry == entries[-1]) for entry in entries]
    starts = [_start_of(layout, entries[0]), *ends]
    spans = [(start, end) for entry, start, end in zip(entries, starts, ends, strict=False) if entry.name in MOVED]
    dash = " " * _dash_indent(layout, spec, column)
    header = [
        *([] if _has_mode(spec) else ["mode: Pipeline"]),
        "pipeline:",
        f"{dash}- step: {STEP}",
        f"{dash}  functionRef:",
        f"{dash}    name: {FUNCTION}",
        f"{dash}  input:",
        f"{dash}    apiVersion: {OUR_HEADER}",
        f"{dash}    kind: Resources",
    ]
    moved = "".join(layout.text[start:end] for start, end in spans)
    body = moved.lstrip("\r\n")
    text = moved.removesuffix(body) + "".join(" " * column + line + layout.newline for line in header)
    text += _LINE_WITH_TEXT.sub(f"{dash}    ", body)
    return [*(Edit(*span, "") for span in spans[:-1]), Edit(*spans[-1], text)]


def _start_of(layout: Layout, entry: Entry) -> int:
    """Before the comments right above the entry."""
    start = layout.line_start(entry.key.start)
    while start and layout.text[(above := layout.line_start(start - 1)) : start].lstrip().startswith("#"):
        start = above
    return start


def _end_of(layout: Layout, entry: Entry, column: int, *, last: bool) -> int:
    """After the entry, and the comments below it that are not about the next one."""
    end = position = layout.next_line(entry.value.end)
    while position < len(layout.text):
        line = layout.text[position : layout.line_end(position)]
        position = layout.next_line(position)
        if not line.strip():
            continue
        if not line.lstrip().startswith("#") or line.index("#") < column + (not last):
            break
        end = position
    return end


def _dash_indent(layout: Layout, spec: Node, column: int) -> int:
    """How far the author indents a list below its key."""
    for entry in spec.entries:
        if entry.name == "resources" and entry.value.kind == "list" and not (entry.value.flow or entry.value.anchor):
            return layout.column(entry.value.start) - column
    return 0


def _in_flow(layout: Layout, spec: Node) -> list[Edit]:
    *earlier, last = (entry for entry in spec.entries if entry.name in MOVED)
    body = ", ".join(layout.text[entry.key.start : entry.value.end] for entry in (*earlier, last))
    step_input = f"{{apiVersion: {OUR_HEADER}, kind: Resources, {body}}}"
    text = f"pipeline: [{{step: {STEP}, functionRef: {{name: {FUNCTION}}}, input: {step_input}}}]"
    return [
        *(remove_entry(layout, spec, entry)._replace(text="") for entry in earlier),
        Edit(last.key.start, last.value.end, text if _has_mode(spec) else f"mode: Pipeline, {text}"),
    ]


def _has_mode(spec: Node) -> bool:
    return any(entry.name == "mode" for entry in spec.entries)
