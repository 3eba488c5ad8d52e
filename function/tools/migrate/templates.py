"""Gives each template the name, metadata and defaults that native composition gave it."""

import shlex
from collections.abc import Collection
from itertools import count

from function.tools.files.documents import Document
from function.tools.migrate.draft import Draft, maps
from function.values.hints import quote

_ANNOTATION = "crossplane.io/composition-resource-name"
# Native composition keeps an XR's references in the order of the templates.
_REFERENCES = (
    ".items[].spec | select(.compositionRef.name == $composition) | .resourceRefs[{index}]"
    ' | select(.kind == $kind and .name) | .name + " " + .namespace'
)


def name_templates(draft: Draft) -> None:
    templates = draft.spec.at("resources").items()
    taken = {template.at("name").text() for template in templates}
    seen = set()
    for index, template in enumerate(templates):
        old = template.at("name").text()
        if old and old not in seen:
            seen.add(old)
            continue
        name = _free_name(old or f"resource-{index}", taken)
        taken.add(name)
        draft.set(template.at("name"), name)
        if old:
            why = f"an earlier template is also called {quote(old)}, so this one is now {quote(name)}. "
            why += "Its live resources would be taken for the other's"
        else:
            why = f"this template had no name, and is now {quote(name)}. Its live resources would stop their XRs"
        command = _annotating_command(draft.root, template.at("base"), index, name)
        draft.note(template.at("name"), f"{why}. Before you apply this Composition, run:\n  {command}")


def name_patch_sets(draft: Draft) -> None:
    sets = maps(draft.spec.at("patchSets"))
    names = [each.at("name").text() for each in sets]
    for index, name in enumerate(names):
        if name in names[index + 1 :]:
            names[index] = _free_name(f"{name}-unused", names)
            draft.set(sets[index].at("name"), names[index])
            draft.note(
                sets[index].at("name"),
                f"a later patch set is also called {quote(name)}, and native composition used only that one. "
                f"This one is now {quote(names[index])}.",
            )


def clean_metadata(draft: Draft, base: Document) -> None:
    metadata = base.at("metadata")
    if "metadata" in base.value and metadata.value is None:
        draft.set(metadata, {})
    if not metadata.mapping():
        return
    for key, value in list(metadata.value.items()):
        if value is None:
            draft.remove(metadata.at(key))
        elif key in ("name", "namespace", "generateName"):
            advice = "" if key == "generateName" else " If new resources should have it, put it back."
            draft.remove(
                metadata.at(key),
                f"removed metadata.{key} {quote(value)}: native composition ignored it, and a function would not."
                + advice,
            )
        elif key in ("labels", "annotations") and isinstance(value, dict):
            value.update({name: "" for name, text in value.items() if text is None})
    if not metadata.value:
        draft.remove(metadata)


def fill_readiness(draft: Draft, template: Document) -> None:
    """The API server filled these in."""
    for check in maps(template.at("readinessChecks")):
        condition = check.at("matchCondition")
        for key, default in (("type", "Ready"), ("status", "True")):
            if isinstance(condition.value, dict) and condition.at(key).value is None:
                draft.set(condition.at(key), default)


def _free_name(wanted: str, taken: Collection[str]) -> str:
    return next(name for n in count(1) if (name := wanted if n == 1 else f"{wanted}-{n}") not in taken)


def _annotating_command(composition: Document, base: Document, index: int, name: str) -> str:
    listing = ["kubectl", "get", "-o", "json", "--", _type_name(composition.at("spec", "compositeTypeRef"))]
    picking = ["jq", "-r", "--arg", "composition", composition.at("metadata", "name").text()]
    picking += ["--arg", "kind", str(base.kind), _REFERENCES.format(index=index)]
    annotating = f'{shlex.quote(_type_name(base))} "$name" {shlex.quote(f"{_ANNOTATION}={name}")}'
    return (
        f"{shlex.join(listing)} | {shlex.join(picking)} | while read -r name namespace; "
        f'do kubectl annotate --overwrite --namespace="$namespace" -- {annotating}; done'
    )


def _type_name(part: Document) -> str:
    return f"{part.kind}.{part.group}".lower().removesuffix(".")
