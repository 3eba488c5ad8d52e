"""The data flow between the XR and its resources, as a Mermaid flowchart."""

import re
from collections import defaultdict

from function.tools.provenance.model import XR, Path, Subject
from function.values.hints import printable

_MOST_LABELS = 3
# Everything else may mean something to Mermaid, or to the HTML and Markdown in its labels.
_UNSAFE = re.compile(r"[^A-Za-z0-9 ,./-]")


def as_graph(subjects: list[Subject]) -> str:
    """A loop is one node. An arrow names the fields that it feeds, and is dotted while nothing flows along it."""
    groups: defaultdict[str, list[Subject]] = defaultdict(list)
    edges: defaultdict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    for subject in subjects:
        groups[subject.node].append(subject)
        flows = [("-->", each.path, each.origin.readings) for each in subject.fields]
        idle = [("-.->", note.path or (note.kind,), note.readings) for note in subject.notes]
        for arrow, path, readings in flows + idle:
            for reading in readings:
                if reading.node:
                    edges[reading.node, arrow, subject.node][_last_name(path)] = None
    ids = {node: f"n{i}" for i, node in enumerate(dict.fromkeys([*groups, *(source for source, _, _ in edges)]))}
    lines = [f"{ids[node]}{_shape(node, groups.get(node, []))}" for node in ids]
    for (source, arrow, target), names in edges.items():
        more = [f"{len(names) - _MOST_LABELS} more"] * (len(names) > _MOST_LABELS)
        lines.append(f'{ids[source]} {arrow}|"{_text(", ".join([*names][:_MOST_LABELS] + more))}"| {ids[target]}')
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _shape(node: str, lister: list[Subject]) -> str:
    name = "XR" if node == XR else node.removeprefix("resources.")
    kinds = ", ".join(dict.fromkeys(each.kind for each in lister if each.kind))
    count = f"{len(lister)} x " if len(lister) > 1 else ""
    states = ", ".join(
        dict.fromkeys(each.state for each in lister if each.state == "kept" or (each.state and not each.fields))
    )
    label = "<br>".join(_text(line) for line in (name, count + kinds, states) if line)
    return f'["{label}"]' if node.startswith("resources.") else f'(["{label}"])'


def _last_name(path: Path) -> str:
    return next((key for key in reversed(path) if isinstance(key, str) and key), "value")


def _text(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"#{ord(match[0])};", printable(text))
