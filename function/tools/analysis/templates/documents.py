"""What a sketch of a template's output shows of its documents: their names, kinds, labels and annotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from function.gotemplate.library.crossplane import RESOURCE_NAME
from function.gotemplate.syntax.tree import MAIN, Action, Block, Control, Invoke, Name, Text, Tree, walk
from function.templating import meta
from function.values.hints import describe_type, quote
from function.values.yaml.scalars import read_plain

# What stands in a sketch for what an action prints: a value, or what may be whole lines.
_VALUE, _LINES = "\0", "\1"
_WRITES_LINES = ("include", "indent", "nindent", "toYaml", "setResourceNameAnnotation")
_SEPARATOR = re.compile(r"^---", re.MULTILINE)
_ENTRY = re.compile(r"""( *)["']?([^\s"':#\0\1]+)["']?:(?:\s+|$|(?=\x01))(.*)""")
_WORD = re.compile(r"""["']?([\w./-]+)["']?\s*(?:#.*)?""")
_FLOW_ENTRY = re.compile(r"""[{,] *["']?([\w./-]+)["']?: +([\w.+-]+) *(?=[,}])""")
_QUOTED_VALUE = re.compile(r""": *(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')""")
_MOST_ARMS = 4
_HEADER = ("apiVersion", "kind")
_TEXT_MAPS = (["metadata", "labels"], ["metadata", "annotations"])


@dataclass(frozen=True)
class _Line:
    text: str
    offset: int
    """In the template, of its first visible character."""

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def entry(self) -> tuple[str, str]:
        """Its key and its value. The key is empty if the line starts with none."""
        match = _ENTRY.match(self.text)
        return (match[2], match[3]) if match else ("", self.text)


def unnamed_documents(tree: Tree, source: str, xr_kind: str) -> Iterator[tuple[int, str]]:
    """Each with the offset of its kind, and a message."""
    found = {kind.offset for kind, lines in _resources(tree, source, xr_kind) if not _may_be_named(lines)}
    for offset in sorted(found):
        advice = 'Add {{ setResourceNameAnnotation "NAME" }} to its metadata.annotations.'
        yield offset, f"this document has no resource name, which is fatal. {advice}"


def written_kinds(tree: Tree, source: str, xr_kind: str) -> Iterator[tuple[int, str, str, list[str]]]:
    """Of each resource whose type is written out: the offset of its kind, its apiVersion and kind, and its keys."""
    for kind, lines in _resources(tree, source, xr_kind):
        header = [line.entry for line in lines if line.indent == kind.indent and line.entry[0] in _HEADER]
        words = {key: word[1] for key, value in header if (word := _WORD.fullmatch(value))}
        if len(header) == len(words) == len(_HEADER):
            yield kind.offset, words["apiVersion"], words["kind"], [line.entry[0] for line in lines]


def non_string_metadata(tree: Tree, source: str, xr_kind: str) -> Iterator[tuple[int, str]]:
    """Each label or annotation that is written as a number or a boolean, with a message."""
    for _, lines in _resources(tree, source, xr_kind):
        above: list[_Line] = []
        for line in (each for each in lines if each.entry[0]):
            above = [*(each for each in above if each.indent < line.indent), line]
            keys, written = [each.entry[0] for each in above], line.entry[1].partition(" #")[0].strip()
            entries = [(keys[-1], written)] if keys[:-1] in _TEXT_MAPS else []
            if keys in _TEXT_MAPS and written.startswith("{"):
                entries = _FLOW_ENTRY.findall(_QUOTED_VALUE.sub(": text", written))
            for key, text in entries:
                if isinstance(value := read_plain(text), int | float):
                    message = f"{quote(key)} is {describe_type(value)}, so Crossplane drops all the {keys[1]}."
                    yield line.offset, f"{message} Put it in quotes."


def _resources(tree: Tree, source: str, xr_kind: str) -> Iterator[tuple[_Line, list[_Line]]]:
    """The line of its kind, and all its lines. A document may come more than once."""
    for arm in range(_MOST_ARMS):
        for lines in _documents(list(_sketch(tree.get(MAIN, ()), source, arm))):
            if kind := _resource_kind(lines, xr_kind):
                yield kind, lines


def _sketch(block: Block, source: str, arm: int) -> Iterator[Text]:
    """Both arms of a choice within a document are written. Of those that start documents, only the given one is."""
    for node in block:
        if isinstance(node, Text):
            yield node
        elif isinstance(node, Invoke) or (isinstance(node, Action) and not node.pipeline.variables):
            calls = (each.name for each in walk((node,)) if isinstance(each, Name))
            follows_key = ":" in source[source.rfind("\n", 0, node.offset) + 1 : node.offset]
            writes_lines = isinstance(node, Invoke) or not follows_key or any(name in _WRITES_LINES for name in calls)
            yield Text(node.offset, _LINES if writes_lines else _VALUE)
        elif isinstance(node, Control):
            separates = any(isinstance(each, Text) and "---" in each.text for each in walk((node,)))
            if not (separates and arm and node.otherwise):
                yield from _sketch(node.body, source, arm)
            if not separates or arm:
                yield from _sketch(node.otherwise, source, max(arm - 1, 0))


def _documents(sketch: list[Text]) -> Iterator[list[_Line]]:
    """Without empty lines and comments."""
    text = "".join(each.text for each in sketch)
    offsets = [offset for each in sketch for offset in range(each.offset, each.offset + len(each.text))]
    lines: list[_Line] = []
    for match in re.finditer(r"^[^\S\n]*+(\S.*)", text, re.MULTILINE):
        if _SEPARATOR.match(match[0]):
            yield lines
            lines = []
        if not match[1].startswith(("#", "---")) or _LINES in match[1]:
            lines.append(_Line(match[0], offsets[match.start(1)]))
    yield lines


def _resource_kind(lines: list[_Line], xr_kind: str) -> _Line | None:
    """The line of its kind, if the document is surely a composed resource."""
    top = [line for line in lines if line.indent == lines[0].indent]
    keys = {line.entry[0] for line in top}
    # With nothing more than a header, it may be one of several that share what follows.
    if not keys > {"apiVersion", "kind"}:
        return None
    kinds = [line for line in top if line.entry[0] == "kind"]
    for line in kinds:
        word = _WORD.fullmatch(line.entry[1])
        if not word or word[1] == xr_kind or word[1] in meta.HANDLERS:
            return None
    return None if any(meta.API_VERSION in line.text for line in top) else kinds[0]


def _may_be_named(lines: list[_Line]) -> bool:
    if any(RESOURCE_NAME in line.text for line in lines):
        return True
    has_metadata = any(line.entry[0] == "metadata" and line.indent == lines[0].indent for line in lines)
    section = ""
    for line in lines:
        key, value = line.entry
        if key and line.indent == lines[0].indent:
            section = key
        may_hold_keys = _LINES in value or (_VALUE in value and key in ("", "metadata", "annotations", "<<"))
        if may_hold_keys and (section == "metadata" or not has_metadata):
            return True
    return False
