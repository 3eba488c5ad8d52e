"""Finds where a Go template wrote `<no value>`, or one of printf's complaints, into something that is applied."""

import re
from collections.abc import Iterator

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.gotemplate.syntax.tree import Action
from function.gotemplate.tracing import Piece
from function.step.notices import Code, Notice
from function.templating.state import TemplateRun
from function.tools.pipeline.templates.output import applied_documents, label_of, writers
from function.values import Json
from function.values.fieldpath import Segment, format_path
from function.values.hints import printable, quote

_NO_VALUE = "<no value>"
_MISPRINT = re.compile(rf"{_NO_VALUE}|%!.?\(")


def may_have_misprints(wire: bytes) -> bool:
    return _NO_VALUE.encode() in wire or b"%!" in wire


def misprints(run: TemplateRun) -> Iterator[Notice]:
    """One warning for each resource and action."""
    secrets, told = run.secrets(), set()
    for name, document in applied_documents(run):
        found = list(_find(document.value, ()))
        written = writers(run, document) if found else {}
        for path, text in found:
            piece = _culprit(written[path].pieces, text) if path in written else None
            if piece is None or (name, piece.node.offset) in told:
                continue
            told.add((name, piece.node.offset))
            position = run.rendering.source.position(piece.node.offset)
            whose = f"resource {secrets.show(name, text=quote)}" if name else "the XR"
            field = secrets.show(format_path(path), text=printable)
            absent = [secrets.show(label_of(each.path), text=printable) for each in piece.reads if not each.found]
            cause = f"{absent[0]} is absent" if absent else "this has no value"
            if text == _NO_VALUE:
                message = f"{whose} gets {quote(text)} in {field}: {cause}. Give it a default, or test it with if."
            else:
                cause = cause if absent else "printf's format does not fit its arguments"
                message = f'{whose} gets "%!" in {field}: {cause}.'
            message = f"{position}: {message}" if position.origin else message
            yield Notice(fnv1.SEVERITY_WARNING, Code.MISPRINT, message, position.place, name, position.offset)


def _find(value: Json, path: tuple[Segment, ...]) -> Iterator[tuple[tuple[Segment, ...], str]]:
    for text in (value, *path[-1:]):
        if isinstance(text, str):
            yield from ((path, each) for each in dict.fromkeys(_MISPRINT.findall(text)))
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _find(each, (*path, key))


def _culprit(pieces: list[Piece], text: str) -> Piece | None:
    """None if the author wrote the text on purpose."""
    actions = [each for each in pieces if isinstance(each.node, Action)]
    if not any(text in each.text for each in pieces):
        # It was escaped on the way.
        return actions[0] if actions else None
    return next((each for each in actions if text in each.text), None)
