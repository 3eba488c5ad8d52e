"""The migrated text of one file. It is read back, and must hold exactly what the conversion in memory gave."""

import json
import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field

import yaml

from function.tools.files.documents import Document, Source, unlisted
from function.tools.files.kinds import is_composition
from function.tools.legacy.convert import is_legacy, old_spellings, revise, with_pipeline
from function.tools.migrate.editing import edit_to
from function.tools.migrate.layout import Edit, Layout
from function.tools.migrate.moving import move
from function.tools.migrate.switching import Scope, switch
from function.tools.report.problems import Problem, UnusableError
from function.values import Json

_JSON_INDENT = re.compile(r"\n([ \t]*)\S")
_SPACE = re.compile(r"[ \t\r\n]*")


@dataclass
class Rewrite:
    text: str
    has_composition: bool = False
    moved: bool = False
    """Whether a legacy Composition's fields moved into a step."""
    changed: list[Document] = field(default_factory=list)
    """The migrated Compositions. Their locations, and those of the notes, are in the original text."""
    notes: list[Problem] = field(default_factory=list)


def rewrite(source: Source, scope: Scope | None = None) -> Rewrite:
    """Raises UnusableError unless every Composition in the file can be migrated."""
    documents = source.documents()
    result, scope = Rewrite(source.text), (scope or Scope()).knowing(documents)
    revised, legacy = [], []
    for document in (item for each in documents for item in unlisted(each)):
        if not is_composition(document):
            continue
        result.has_composition = True
        draft = revise(document) if is_legacy(document) else switch(document, scope)
        result.notes += draft.notes
        if is_legacy(document):
            legacy.append(document)
            result.moved = True
        if draft.root.value != document.value or is_legacy(document):
            revised.append(draft.root)
            result.changed.append(with_pipeline(draft.root) if is_legacy(document) else draft.root)
    if not result.changed:
        return result
    wanted = _with(documents, result.changed)
    with suppress(UnusableError, yaml.YAMLError):
        result.text = _as_json(source.text, wanted) or _as_yaml(source, legacy, _with(documents, revised))
        if _exact([each.value for each in Source(source.name, result.text).documents()]) == _exact(wanted):
            return result
    raise result.changed[0].error(
        "cannot rewrite this file without changing its meaning, so it is left as it is. "
        "Write out the aliases and merge keys around its spec, as `yq 'explode(.)'` does, and try again."
    )


def _with(documents: list[Document], replacements: list[Document]) -> list[Json]:
    values = [deepcopy(document.value) for document in documents]
    for replacement in replacements:
        parent: Json = values
        for key in replacement.path[:-1]:
            parent = parent[key]
        parent[replacement.path[-1]] = replacement.value
    return values


def _exact(value: Json) -> str:
    """Unlike ==, this tells true from 1."""
    return json.dumps(value, sort_keys=True)


def _as_yaml(source: Source, legacy: list[Document], revised: list[Json]) -> str:
    text = source.text
    if any(map(old_spellings, legacy)):
        layout = Layout(text)
        text = layout.edited([edit for document in legacy for edit in _respell(layout, document)])
    layout = Layout(edit_to(Source(source.name, text), revised))
    specs = filter(None, (layout.find((*document.path, "spec")) for document in legacy))
    return layout.edited([edit for spec in specs for edit in move(layout, spec)])


def _respell(layout: Layout, document: Document) -> list[Edit]:
    spec, spellings = layout.find((*document.path, "spec")), old_spellings(document)
    entries = spec.entries if spec else []
    return [Edit(each.key.start, each.key.end, spellings[each.name]) for each in entries if each.name in spellings]


def _as_json(text: str, wanted: list[Json]) -> str | None:
    """None unless the text is JSON. That has no comments, so a value that changes is written afresh."""
    pieces, position = [], 0
    for value in wanted:
        start = _after_space(text, position)
        try:
            found, end = json.JSONDecoder().raw_decode(text, start)
        except ValueError:
            return None
        written = text[start:end]
        pieces += [text[position:start], written if _exact(found) == _exact(value) else _json_like(written, value)]
        position = end
    return "".join(pieces) + text[position:] if _after_space(text, position) == len(text) else None


def _json_like(model: str, value: Json) -> str:
    indent = _JSON_INDENT.search(model)
    separators = None if indent or '": ' in model else (",", ":")
    text = json.dumps(value, indent=indent[1] if indent else None, separators=separators, ensure_ascii=model.isascii())
    return text.replace("\n", "\r\n") if "\r\n" in model else text


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
