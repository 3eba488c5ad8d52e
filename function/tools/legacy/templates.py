"""Gives each template the name, metadata and defaults that native composition gave it."""

import shlex
from collections.abc import Collection
from itertools import count

from function.tools.files.documents import Document
from function.tools.legacy.draft import Draft, maps
from function.values.hints import quote

_ANNOTATION = "crossplane.io/composition-resource-name"
_REVISIONS = "compositionrevisions.apiextensions.crossplane.io"
# An XR's references are in the order of its own revision's templates, and a pipeline sorts them. So an index means
# something only on the latest legacy revision.
_REFERENCES = (
    '([.items[] | select(.kind == "CompositionRevision" and .spec.mode != "Pipeline"'
    " and any(.metadata.ownerReferences[]?; .name == $composition))] | max_by(.spec.revision).metadata.name) as $latest"
    " | .items[] | select(.spec.compositionRef.name == $composition)"
    " | if $latest and .spec.compositionRevisionRef.name == $latest then .spec.resourceRefs[{index}]"
    ' | select(.kind == $kind and .name) | "found " + .name + " " + .namespace else "skipped " + .metadata.name end'
)
_OTHER_REVISIONS = (
    "It skips XRs that are not on the latest legacy revision, whose order may differ: "
    f"set {_ANNOTATION} on their resources by hand."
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
        base = template.at("base")
        if old:
            why = (
                f"an earlier template is also called {quote(old)}, so this one is now {quote(name)}. "
                "Its live resources would be taken for the other's. Before you apply this Composition, "
                f"check each one that this lists, and change its {_ANNOTATION} by hand"
            )
            action = f'echo {shlex.quote(_type_name(base))} "$name" "$namespace"'
        else:
            why = (
                f"this template had no name, and is now {quote(name)}. Its live resources would stop their XRs. "
                "Before you apply this Composition, and if the cluster has its templates in this order, annotate them"
            )
            # Without --overwrite, kubectl refuses to change a name that a resource already has.
            action = f'kubectl annotate --namespace="$namespace" -- {shlex.quote(_type_name(base))} "$name" '
            action += shlex.quote(f"{_ANNOTATION}={name}")
        command = _for_each_live(draft.root, base, index, action)
        draft.note_command(template.at("name"), why, command, _OTHER_REVISIONS)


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


def _for_each_live(composition: Document, base: Document, index: int, action: str) -> str:
    """A shell command that runs `action` with the $name and $namespace of each live resource of a template."""
    types = f"{_REVISIONS},{_type_name(composition.at('spec', 'compositeTypeRef'))}"
    listing = ["kubectl", "get", "-o", "json", "--", types]
    picking = ["jq", "-r", "--arg", "composition", composition.at("metadata", "name").text()]
    picking += ["--arg", "kind", str(base.kind), _REFERENCES.format(index=index)]
    return (
        f"{shlex.join(listing)} | {shlex.join(picking)} | while read -r state name namespace; "
        f'do if [ "$state" = found ]; then {action}; else echo "skipped the XR $name" >&2; fi; done'
    )


def _type_name(part: Document) -> str:
    return f"{part.kind}.{part.group}".lower().removesuffix(".")
