"""A Composition, read once and ready to run for any number of XRs."""

from dataclasses import dataclass

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct

from function.step.notices import Place
from function.templating.source import Part, Source
from function.tools.files.documents import Document
from function.tools.legacy.convert import as_pipeline, is_legacy
from function.tools.report.problems import Location, Problem
from function.values.hints import did_you_mean, quote
from function.values.proto.structs import to_struct

_STEP_FIELDS = ("step", "functionRef", "input", "credentials", "requirements")


@dataclass(frozen=True)
class Step:
    document: Document
    name: str
    function: str
    input: Struct | None
    required_resources: dict[str, fnv1.ResourceSelector]
    required_schemas: dict[str, fnv1.SchemaSelector]
    # By credential name, the reference to its Secret.
    credentials: dict[str, Document]

    def locate(self, place: Place, offset: int | None = None) -> Location:
        """Of a part of its input, or of one character of the string there."""
        return self.document.at("input", *place).location_at(offset)

    def position_prefix(self, place: Place, offset: int) -> str:
        """How the engine starts a message about one character of the Go template at the place.

        Tools leave it out: a line within a template would be a second, different number beside the file's.
        """
        text = self.document.at("input", *place).value
        template = Source([Part(text if type(text) is str else "", place)])
        return f"{template.position(offset)}: "


@dataclass(frozen=True)
class Composition:
    document: Document
    name: str
    api_version: str
    kind: str
    secrets_namespace: str
    steps: tuple[Step, ...]
    # What migrating a legacy Composition could not carry over.
    notes: tuple[Problem, ...] = ()
    is_migrated: bool = False


def load_composition(document: Document) -> Composition:
    """A legacy Composition is migrated in memory."""
    is_migrated = is_legacy(document)
    document, notes = as_pipeline(document) if is_migrated else (document, [])
    spec = document.at("spec")
    api_version = spec.required("compositeTypeRef", "apiVersion")
    kind = spec.required("compositeTypeRef", "kind")
    _check_mode(spec)
    steps: dict[str, Step] = {}
    for item in spec.at("pipeline").items():
        step = _load_step(item)
        if step.name in steps:
            raise item.at("step").error(f"an earlier step is also called {quote(step.name)}. Rename one of them.")
        steps[step.name] = step
    if not steps:
        raise spec.at("pipeline").error("spec.pipeline must have at least one step")
    return Composition(
        document,
        name=document.at("metadata", "name").text(),
        api_version=api_version,
        kind=kind,
        secrets_namespace=spec.at("writeConnectionSecretsToNamespace").text(),
        steps=tuple(steps.values()),
        notes=tuple(notes),
        is_migrated=is_migrated,
    )


def _check_mode(spec: Document) -> None:
    mode = spec.at("mode")
    if mode.text() not in ("", "Pipeline"):
        raise mode.error(f"spec.mode must be Pipeline, not {quote(mode.text())}")


def _load_step(step: Document) -> Step:
    # Crossplane would drop a misspelt field, and the step would run without it.
    for key in step.mapping():
        if key not in _STEP_FIELDS and (hint := did_you_mean(key, _STEP_FIELDS)):
            raise step.at(key).error(f"a step has no field {quote(key)}.{hint}")
    requirements = step.at("requirements")
    return Step(
        step,
        name=step.required("step"),
        function=step.required("functionRef", "name"),
        input=None if step.at("input").value is None else to_struct(step.at("input").mapping()),
        required_resources={
            item.required("requirementName"): _resource_selector(item)
            for item in requirements.at("requiredResources").items()
        },
        required_schemas={
            item.required("requirementName"): fnv1.SchemaSelector(
                api_version=item.required("apiVersion"), kind=item.required("kind")
            )
            for item in requirements.at("requiredSchemas").items()
        },
        credentials={
            item.required("name"): item.at("secretRef")
            for item in step.at("credentials").items()
            if item.at("source").text() == "Secret" and item.at("secretRef").mapping()
        },
    )


def _resource_selector(item: Document) -> fnv1.ResourceSelector:
    selector = fnv1.ResourceSelector(api_version=item.required("apiVersion"), kind=item.required("kind"))
    if namespace := item.at("namespace").text():
        selector.namespace = namespace
    if name := item.at("name").text():
        selector.match_name = name
    else:
        selector.match_labels.labels.update(item.at("matchLabels").texts())
    return selector
