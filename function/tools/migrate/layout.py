"""Where each node of a YAML text starts and ends, so that one can be edited and every other byte kept."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import yaml

from function.tools.files.documents import Key
from function.values import Json
from function.values.yaml.scalars import read_plain, write_plain

# The line breaks that libyaml counts.
_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_BLANK_END = re.compile(r"[\r\n][\r\n ]*\Z")
_WORD = re.compile(r"[A-Za-z][\w./-]*", re.ASCII)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass(eq=False)
class Node:
    kind: Literal["map", "list", "scalar", "alias"]
    start: int
    end: int
    anchor: str | None = None
    flow: bool = False
    style: str = ""
    value: Json = None
    """That of a scalar."""
    target: "Node | None" = None
    """That of an alias."""
    children: list["Node"] = field(default_factory=list)

    @property
    def entries(self) -> list["Entry"]:
        return list(map(Entry, self.children[::2], self.children[1::2])) if self.kind == "map" else []

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Entry(NamedTuple):
    key: Node
    value: Node

    @property
    def name(self) -> str:
        name = (self.key.target or self.key).value
        return name if isinstance(name, str) else write_plain(name)

    @property
    def merges(self) -> bool:
        return self.key.value == "<<" and not self.key.style


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Layout:
    """A text that is known to be valid YAML. The children of `root` are its documents."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
        self._lines = [0, *(match.end() for match in _BREAK.finditer(text))]
        self.root = Node("list", 0, len(text))
        self._read()

    def find(self, path: tuple[Key, ...]) -> Node | None:
        """The node at a path, unless the way there is through an alias or a merge."""
        node = self.root
        for key in path:
            children: dict[Key, Node] = {entry.name: entry.value for entry in node.entries}
            if node.kind == "list":
                children.update(enumerate(node.children))
            if key not in children:
                return None
            node = children[key]
        return node

    def line_start(self, offset: int) -> int:
        return self._lines[bisect_right(self._lines, offset) - 1]

    def column(self, offset: int) -> int:
        return offset - self.line_start(offset)

    def line_end(self, offset: int) -> int:
        """Before the line's break."""
        match = _BREAK.search(self.text, offset)
        return match.start() if match else len(self.text)

    def next_line(self, offset: int) -> int:
        match = _BREAK.search(self.text, offset)
        return match.end() if match else len(self.text)

    def comments(self, start: int, end: int, *nodes: Node) -> list[str]:
        """The comments in a stretch of the text that holds the nodes."""
        found = []
        for scalar in (each for node in nodes for each in node.walk() if each.kind == "scalar"):
            # A block scalar's first line may end in a comment.
            stop = self.line_end(scalar.start) if scalar.style in ("|", ">") else scalar.start
            found += _COMMENT.findall(self.text, start, stop)
            start = scalar.end
        return found + _COMMENT.findall(self.text, start, end)

    def edited(self, edits: list[Edit]) -> str:
        """The text after the edits. One that overlaps an earlier one is left out."""
        pieces, position = [], 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if edit.start >= position:
                pieces += [self.text[position : edit.start], edit.text]
                position = edit.end
        return "".join(pieces) + self.text[position:]

    def _read(self) -> None:
        stack = [self.root]
        anchors: dict[str, Node] = {}
        for event in yaml.parse(self.text, Loader=yaml.CSafeLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                done = stack.pop()
                done.end = self._offset(event.end_mark) if done.flow else done.children[-1].end
            elif isinstance(event, yaml.NodeEvent):
                node = self._node(event, anchors)
                stack[-1].children.append(node)
                if node.anchor:
                    anchors[node.anchor] = node
                if isinstance(event, yaml.CollectionStartEvent):
                    stack.append(node)

    def _node(self, event: Any, anchors: dict[str, Node]) -> Node:
        start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        if isinstance(event, yaml.AliasEvent):
            return Node("alias", start, end, target=anchors[str(event.anchor)])
        if isinstance(event, yaml.CollectionStartEvent):
            kind: Literal["map", "list"] = "map" if isinstance(event, yaml.MappingStartEvent) else "list"
            return Node(kind, start, end, event.anchor, flow=bool(event.flow_style))
        if event.style in ("|", ">") and (blank := _BLANK_END.search(self.text, start, end)):
            keeps_blank_lines = event.value.endswith("\n\n")
            end = self.line_end(self.line_start(end - 1)) if keeps_blank_lines else blank.start()
        value = event.value if event.style or str(event.tag).endswith(":str") else read_plain(event.value)
        return Node("scalar", start, end, event.anchor, style=event.style or "", value=value)

    def _offset(self, mark: Any) -> int:
        return int(self._lines[mark.line] + mark.column) if mark.line < len(self._lines) else len(self.text)


def inline(value: Json) -> str:
    """A value on one line, as it may stand in block or flow style."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _WORD.fullmatch(value) and read_plain(value) == value:
        return value
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def written_out(node: Node) -> str:
    """A node on one line, with no anchor or alias in it."""
    if node.target:
        return written_out(node.target)
    if node.kind == "list":
        return "[" + ", ".join(map(written_out, node.children)) + "]"
    if node.kind == "map":
        pairs = (f"{'<<' if each.merges else inline(each.name)}: {written_out(each.value)}" for each in node.entries)
        return "{" + ", ".join(pairs) + "}"
    return inline(node.value)
