"""Recognises Crossplane's own documents."""

from function.tools.files.documents import Document

GROUP = "apiextensions.crossplane.io"


def is_composition(document: Document) -> bool:
    return bool(document.kind == "Composition" and document.group == GROUP)
