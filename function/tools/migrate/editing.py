"""Edits a YAML text, as little as it can, until its documents have the values that are wanted. No comment is lost."""

import re
from collections.abc import Iterator

from function.tools.files.documents import Source
from function.tools.migrate.layout import Edit, Entry, Layout, Node, inline, written_out
from function.values import Json

_COMMA = re.compile(r"\s*, *")
_BLOCK_TEXT = re.compile(r"\S(?:.|\n)*(?<!\n\n)")
_MOST_ROUNDS = 100


def edit_to(source: Source, wanted: list[Json]) -> str:
    """The edited text. The caller must read it back, since some YAML is beyond these edits."""
    text = source.text
    # Edits that touch each other take a round each.
    for _ in range(_MOST_ROUNDS):
        found = [document.value for document in Source(source.name, text).documents()]
        if found == wanted:
            break
        layout = Layout(text)
        # Editing an anchor usually fixes its aliases too, so one is written out only when nothing else is left.
        edits = list(_Editor(layout, unshare=False).edits(layout.root, found, wanted))
        edits = edits or list(_Editor(layout, unshare=True).edits(layout.root, found, wanted))
        if not edits:
            break
        text = layout.edited(edits)
    return text


def remove_entry(layout: Layout, parent: Node, entry: Entry) -> Edit:
    """Leaves the entry's comments in its place."""
    text, start = layout.text, entry.key.start
    indent = " " * layout.column(start)
    if parent.flow:
        comma = _COMMA.match(text, entry.value.end)
        end = comma.end() if comma else entry.value.end
    else:
        end = layout.line_end(entry.value.end)
    comments = layout.comments(start, end, *entry)
    if parent.flow:
        before = text[layout.line_start(start) : start].rstrip(" ")
        if not comma and not comments and before.endswith(","):
            start = layout.line_start(start) + len(before) - 1
        return Edit(start, end, "".join(f" {comment}{layout.newline}{indent}" for comment in comments))
    if comments:
        return Edit(start, end, (layout.newline + indent).join(comments))
    following = layout.next_line(end)
    if not text[layout.line_start(start) : start].strip():
        return Edit(layout.line_start(start), following, "")
    # The entry follows a dash, and the next one takes its place.
    return Edit(start, following + len(indent) if text.startswith(indent, following) else end, "")


class _Editor:
    def __init__(self, layout: Layout, *, unshare: bool) -> None:
        self._layout = layout
        self._unshare = unshare

    def edits(self, node: Node, found: Json, wanted: Json) -> Iterator[Edit]:
        if found == wanted:
            return
        if node.kind == "alias":
            if self._unshare:
                yield Edit(node.start, node.end, inline(wanted))
        elif node.kind == "map" and isinstance(wanted, dict):
            yield from self._map(node, found, wanted)
        elif node.kind == "list" and isinstance(wanted, list):
            for each in zip(node.children, found, wanted, strict=True):
                yield from self.edits(*each)
        else:
            yield self._rewritten(node, wanted)

    def _map(self, node: Node, found: dict[str, Json], wanted: dict[str, Json]) -> Iterator[Edit]:
        own = {entry.name: entry for entry in node.entries if not entry.merges}
        merge = next((entry for entry in node.entries if entry.merges), None)
        if merge and self._unshare:
            changed = {key for key in found if key not in wanted or found[key] != wanted[key]}
            if any(key not in own or own[key].key.start < merge.key.start for key in changed):
                yield from self._unmerge(node, merge, {key: found[key] for key in found if key not in own})
                return
        # A key above a merge may be overwritten by it, so what was found is not always what the key says.
        for name, entry in own.items():
            if name in wanted and (entry.value.kind != "scalar" or entry.value.value != wanted[name]):
                yield from self.edits(entry.value, found[name], wanted[name])
        if added := [key for key in wanted if key not in found]:
            yield self._add(node, added[0], wanted[added[0]], first=added[0] == "name" and not merge)
        elif removed := [entry for name, entry in own.items() if name not in wanted]:
            yield from self._remove(node, removed[0])

    def _add(self, node: Node, key: str, value: Json, *, first: bool) -> Edit:
        layout, text = self._layout, f"{inline(key)}: {inline(value)}"
        if not node.children:
            return Edit(node.end - 1, node.end - 1, text)
        start, end = node.children[0].start, node.children[-1].end
        between = ", " if node.flow else layout.newline + " " * layout.column(start)
        if first:
            return Edit(start, start, text + between)
        end = end if node.flow else layout.line_end(end)
        return Edit(end, end, between + text)

    def _remove(self, node: Node, entry: Entry) -> Iterator[Edit]:
        layout = self._layout
        if aliases := self._aliases_into(entry):
            yield from (Edit(alias.start, alias.end, written_out(alias)) for alias in aliases)
        elif len(node.children) == 2 and not node.flow:
            yield self._replace(entry, "{}")
        else:
            yield remove_entry(layout, node, entry)

    def _aliases_into(self, entry: Entry) -> list[Node]:
        anchored = {node for part in entry for node in part.walk() if node.anchor}
        everything = self._layout.root.walk() if anchored else ()
        return [node for node in everything if node.target in anchored and node.start >= entry.value.end]

    def _unmerge(self, node: Node, merge: Entry, merged: dict[str, Json]) -> Iterator[Edit]:
        if not merged or self._aliases_into(merge):
            yield from self._remove(node, merge)
            return
        between = ", " if node.flow else self._layout.newline + " " * self._layout.column(merge.key.start)
        yield self._replace(merge, between.join(f"{inline(key)}: {inline(each)}" for key, each in merged.items()))

    def _replace(self, entry: Entry, text: str) -> Edit:
        layout, start, end = self._layout, entry.key.start, entry.value.end
        between = layout.newline + " " * layout.column(start)
        return Edit(start, end, between.join([*layout.comments(start, end, *entry), text]))

    def _rewritten(self, node: Node, wanted: Json) -> Edit:
        layout = self._layout
        text = inline(wanted)
        if node.style in ("'", '"') and text == wanted:
            text = f"{node.style}{text}{node.style}"
        comments = "".join(f" {comment}" for comment in layout.comments(node.start, node.end, node))
        body = layout.text[layout.line_end(node.start) : node.end]
        indent = re.search(r"\n( +)\S", body)
        if node.style in ("|", ">") and indent and _BLOCK_TEXT.fullmatch(wanted):
            lines = (layout.newline + (line and indent[1] + line) for line in wanted.removesuffix("\n").split("\n"))
            text = ("|" if wanted.endswith("\n") else "|-") + comments + "".join(lines)
        else:
            text += comments
        prefix = f"&{node.anchor} " if node.anchor else " " * (node.start == node.end)
        return Edit(node.start, node.end, prefix + text)
