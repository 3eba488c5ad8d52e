"""What a traced Go template wrote and read, in the terms that the tools use for every step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from function.gotemplate.library.crossplane import EXTRA_RESOURCES_KEY
from function.kube.crossplane import ENVIRONMENT_KEY
from function.templating.documents import OutputDocument
from function.templating.rendering import Origin
from function.templating.state import TemplateRun
from function.values.fieldpath import Segment, format_path


def applied_documents(run: TemplateRun) -> Iterator[tuple[str, OutputDocument]]:
    """Each resource by its name, then with no name each document that writes the XR's status."""
    yield from ((name, each.document) for name, each in run.composed.items())
    yield from (("", each) for each in run.xr_documents)


def writers(run: TemplateRun, document: OutputDocument) -> dict[tuple[Segment, ...], Origin]:
    """By field. An action such as `nindent`, which starts by ending the line above, did not write that line's field."""
    origins = run.rendering.origins(document)
    starts = {id(each.pieces[0]) for each in origins.values() if each.pieces}
    for path, origin in origins.items():
        if origin.pieces[1:] and id(last := origin.pieces[-1]) in starts and last.text.lstrip(" ").startswith("\n"):
            origins[path] = replace(origin, pieces=origin.pieces[:-1])
    return origins


def in_our_terms(path: Sequence[Segment]) -> tuple[Segment, ...]:
    """A path of a template's data, as an expression would name it."""
    match tuple(path):
        case ("observed", "composite", "resource", *rest):
            return ("xr", *rest)
        case ("observed", "resources", name, "connectionDetails", *rest):
            return ("connections", name, *rest)
        case ("observed", "resources", name, "resource", *rest):
            return ("resources", name, *rest)
        case ("observed", "resources", *rest):
            return ("resources", *rest)
        case ("extraResources" | "requiredResources", *rest):
            return ("required", *rest)
        case ("context", key, *rest) if key in (ENVIRONMENT_KEY, EXTRA_RESOURCES_KEY):
            return ("environment" if key == ENVIRONMENT_KEY else "required", *rest)
    return tuple(path)


def label_of(path: Sequence[Segment]) -> str:
    return format_path(in_our_terms(path)) or "."
