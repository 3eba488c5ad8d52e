"""A legacy Composition as a pipeline, in memory. `render` and `check` use it, and `migrate` writes it out."""

from copy import deepcopy
from dataclasses import dataclass, replace

from function.input.resources import OUR_HEADER
from function.tools.files.documents import Document, Key, Source
from function.tools.files.kinds import GROUP, is_composition
from function.tools.legacy import fields, templates
from function.tools.legacy.draft import Draft, maps
from function.tools.legacy.formats import keep_formats
from function.tools.legacy.patches import convert_patch
from function.tools.report.problems import Location, Problem
from function.values import Json
from function.values.hints import did_you_mean, quote

FUNCTION = "function-patchwork"
STEP = "patch-and-transform"
MOVED = ("environment", "patchSets", "resources")
"""The fields of the spec that become the step's input."""
OLD_SPELLINGS = {"from": "compositeTypeRef", "to": "resources"}
"""Those of the first v1alpha1."""

_INPUT = ("spec", "pipeline", 0, "input")


@dataclass(frozen=True)
class _MigratedSource(Source):
    """Finds the parts of a migrated Composition where the legacy one has them."""

    original: Document

    def locate(self, path: tuple[Key, ...]) -> Location:
        inner = path[len(self.original.path) :]
        if inner[:2] == _INPUT[:2]:
            moved = inner[:4] == _INPUT and len(inner) > 4 and inner[4] in MOVED
            inner = ("spec", *inner[4:]) if moved else ("spec", "resources")
        for old, new in old_spellings(self.original).items():
            if inner[:2] == ("spec", new):
                inner = ("spec", old, *inner[2:])
        return self.original.at(*inner).location


def is_legacy(document: Document) -> bool:
    if not is_composition(document):
        return False
    spec = document.at("spec")
    mode = spec.at("mode").value
    return bool(mode == "Resources" or (not mode and (spec.at("resources").value or "to" in old_spellings(document))))


def as_pipeline(document: Document) -> tuple[Document, list[Problem]]:
    """The migrated Composition, whose parts point into the original file, and notes on what cannot carry over."""
    draft = revise(document)
    return with_pipeline(draft.root), draft.notes


def revise(document: Document) -> Draft:
    """Makes every change but the move into a pipeline."""
    value = deepcopy(document.value)
    spellings = old_spellings(document)
    value["spec"] = {spellings.get(key, key): each for key, each in value["spec"].items()}
    source = _MigratedSource(document.source.name, document.source.text, document)
    draft = Draft(Document(value, source, document.path))
    _check_convertible(draft.spec)
    _drop_unknown(draft, draft.root, fields.COMPOSITION)
    _revise_spec(draft)
    templates.name_templates(draft)
    templates.name_patch_sets(draft)
    for template in draft.spec.at("resources").items():
        _drop_unknown(draft, template.at("base", "metadata"), fields.METADATA)
        templates.clean_metadata(draft, template.at("base"))
        templates.fill_readiness(draft, template)
    for patch in draft.patches():
        convert_patch(draft, patch)
        keep_formats(draft, patch)
    draft.notes.sort(key=lambda note: (note.location and note.location.line) or 0)
    return draft


def with_pipeline(revised: Document) -> Document:
    spec = revised.at("spec").mapping()
    step_input = {"apiVersion": OUR_HEADER, "kind": "Resources"} | {key: spec[key] for key in spec if key in MOVED}
    step = {"step": STEP, "functionRef": {"name": FUNCTION}, "input": step_input}
    kept = {key: spec[key] for key in spec if key not in MOVED}
    return replace(revised, value=revised.value | {"spec": kept | {"mode": "Pipeline", "pipeline": [step]}})


def old_spellings(document: Document) -> dict[str, str]:
    spec: Json = document.at("spec").value
    if document.at("apiVersion").value != f"{GROUP}/v1alpha1" or not isinstance(spec, dict):
        return {}
    return {old: new for old, new in OLD_SPELLINGS.items() if old in spec and new not in spec}


def _check_convertible(spec: Document) -> None:
    spec.required("compositeTypeRef", "apiVersion")
    spec.required("compositeTypeRef", "kind")
    if not spec.at("mode").text() and spec.at("pipeline").value:
        raise spec.at("resources").error(
            "this Composition has both resources and a pipeline, and no mode. Crossplane 1 runs the resources, and "
            "Crossplane 2 the pipeline. Remove the one that you do not want."
        )
    if not spec.at("resources").items():
        raise spec.at("resources").error("this legacy Composition has no resources, so there is nothing to migrate")
    for template in spec.at("resources").items():
        template.required("base", "kind")


def _drop_unknown(draft: Draft, part: Document, known: fields.Fields) -> None:
    for field, neighbours in list(fields.unknown_fields(part, known)):
        name = str(field.path[-1])
        why = f"removed the unknown field {quote(name)}, which Crossplane 1.17 dropped too."
        draft.remove(field, why + did_you_mean(name, list(neighbours)))


def _revise_spec(draft: Draft) -> None:
    spec = draft.spec
    draft.set(draft.root.at("apiVersion"), f"{GROUP}/v1")
    if "mode" in spec.value:
        draft.set(spec.at("mode"), "Pipeline")
    if "pipeline" in spec.value:
        del spec.value["pipeline"]
        assert isinstance(spec.source, _MigratedSource)
        draft.note(spec.source.original.at("spec", "pipeline"), "removed this pipeline, which never ran in this mode.")
    if (store := "publishConnectionDetailsWithStoreConfigRef") in spec.value:
        draft.remove(
            spec.at(store),
            f"removed {store}: Crossplane 2 has no external secret stores. "
            "An XR that uses publishConnectionDetailsTo needs writeConnectionSecretToRef instead.",
        )
    environment = spec.at("environment")
    if maps(environment.at("environmentConfigs")) and environment.at("policy", "resolve").value != "Always":
        draft.note(
            environment.at("environmentConfigs"),
            "native composition chose these EnvironmentConfigs once, and pinned them in each XR's "
            "spec.environmentConfigRefs. Now they are chosen on every call: make sure that the same ones match.",
        )
