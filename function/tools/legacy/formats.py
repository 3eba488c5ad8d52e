"""Rewrites a format that does not fit its values, which our header refuses, to print what Go printed for it."""

from function.tools.files.documents import Document
from function.tools.legacy.draft import Draft, maps
from function.values.errors import BadSyntaxError
from function.values.go.fmt import compile_sprintf
from function.values.go.fmt_syntax import Fault, Field, Part, Unused, parse
from function.values.hints import quote


def keep_formats(draft: Draft, patch: Document) -> None:
    if str(patch.at("type").value).startswith("Combine"):
        _keep(draft, patch.at("combine", "string", "fmt"), len(maps(patch.at("combine", "variables"))))
    for transform in maps(patch.at("transforms")):
        if transform.at("type").value == "string" and transform.at("string", "type").value in (None, "Format"):
            _keep(draft, transform.at("string", "fmt"), 1)


def _keep(draft: Draft, written: Document, count: int) -> None:
    if not isinstance(written.value, str) or not count or not (refusal := _refusal(written.value, count)):
        return
    parts = parse(written.value, count)
    if not all(
        isinstance(part, str | Fault | Unused) or (isinstance(part, Field) and not part.stars) for part in parts
    ):
        return
    fields = [part for part in parts if isinstance(part, Field)]
    in_order = [field.index for field in fields] == list(range(count)) and all(map(_has_known_verb, fields))
    fmt = "".join(_spell(part, count, indexed=not in_order) for part in parts)
    if not _refusal(fmt, count):
        draft.set(written, fmt)
        draft.note(
            written,
            f"{refusal}. Native composition wrote Go's complaint into the value, so the format is now {quote(fmt)}, "
            "which writes the same. Correcting it will change the live field.",
        )


def _spell(part: Part, count: int, *, indexed: bool) -> str:
    if isinstance(part, str):
        return part.replace("%", "%%")
    if isinstance(part, Fault):
        return part.marker.replace("%", "%%")
    if isinstance(part, Unused):
        return f"%%!(EXTRA {', '.join(map(_typed_value, range(part.index, count)))})"
    assert isinstance(part, Field)
    style = part.style
    if not _has_known_verb(part):
        return f"%%!{style.verb}({_typed_value(part.index)})"
    flags = style.flags + "#" * style.go_syntax
    precision = "" if style.precision is None else f".{style.precision}"
    return f"%{flags}{style.width or ''}{precision}{f'[{part.index + 1}]' if indexed else ''}{style.verb}"


def _typed_value(index: int) -> str:
    return f"%[{index + 1}]T=%[{index + 1}]v"


def _has_known_verb(field: Field) -> bool:
    return not _refusal(f"%[1]{field.style.verb}", 1)


def _refusal(fmt: str, count: int) -> str:
    try:
        compile_sprintf(fmt, count, strict=True)
    except BadSyntaxError as error:
        return str(error)
    return ""
