"""Finds the paths of the XR that a template reads, and that the XRD lacks."""

from collections.abc import Iterator

from function.gotemplate.syntax.tree import Tree
from function.schema import machinery
from function.schema.keywords import Path
from function.tools.analysis.context import Kind
from function.tools.analysis.templates.reads import XR, reads_of
from function.tools.schemas.shapes import NoSuchPath, Shape, child, type_name
from function.values.fieldpath import WILDCARD, format_path
from function.values.hints import printable

# A template that serves Crossplane 1 and 2 looks for these in both places.
_CROSSPLANES_OWN = {
    *(("spec", name) for scope in machinery.SCOPES for name in machinery.composite_spec(scope, "")),
    *(("status", name) for scope in machinery.SCOPES for name in machinery.status(scope)),
}


def unknown_paths(tree: Tree, xr: Kind) -> Iterator[tuple[int, str]]:
    """Each with its offset and its message, and only where the path first goes wrong."""
    for read in reads_of(tree) if xr.shape else ():
        path = read.path[len(XR) :]
        if read.path[: len(XR)] == XR and (lack := _lack(xr.shape, path)) and len(XR) + lack[0] >= read.start:
            yield read.offset, f"{printable(xr.name)} has no {format_path(path)}: {lack[1]}"


def _lack(shape: Shape, path: Path) -> tuple[int, str] | None:
    """The position of the first part of the path that the shape lacks, and why."""
    for depth, segment in enumerate(path):
        where = format_path(path[:depth]) or "the object"
        found = child(shape, segment, where, wildcards=True)
        if not isinstance(found, NoSuchPath):
            shape = found
        elif segment == WILDCARD or path[: depth + 1] in _CROSSPLANES_OWN:
            # `range` also takes a number, and `index` a string.
            return None
        elif type_name(shape) == "a map":
            return depth, found.reason
        else:
            advice = 'Use "range" or "index".' if type_name(shape) == "a list" else "End the path there."
            return depth, f"{where} is {type_name(shape)}. {advice}"
    return None
