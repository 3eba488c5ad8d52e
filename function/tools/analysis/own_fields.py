"""Checking the fields of a pipeline Composition itself, outside its steps' inputs."""

from collections.abc import Iterator

from function.tools.analysis import rules
from function.tools.files.documents import Document
from function.tools.legacy.convert import MOVED
from function.tools.legacy.fields import METADATA, fields_of, unknown_fields
from function.tools.report.findings import Finding
from function.values.hints import describe_type, quote, suggest

_STEP = fields_of(
    "step input",
    functionRef=fields_of("name"),
    credentials=fields_of("name source", secretRef=fields_of("name namespace")),
    requirements=fields_of(
        requiredResources=fields_of("requirementName apiVersion kind namespace name matchLabels"),
        requiredSchemas=fields_of("requirementName apiVersion kind"),
    ),
)
# Those of any Crossplane that runs functions. `kubectl get` of an old one prints the store and an empty status.
_COMPOSITION = fields_of(
    "apiVersion kind status",
    metadata=METADATA,
    spec=fields_of(
        "mode writeConnectionSecretsToNamespace publishConnectionDetailsWithStoreConfigRef",
        compositeTypeRef=fields_of("apiVersion kind"),
        pipeline=_STEP,
    ),
)
_IGNORED = dict.fromkeys(MOVED, "Crossplane ignores it in a pipeline") | {
    "environment": "a pipeline never runs its patches, and Crossplane 1.18 and later drop it whole"
}


def check_own_fields(composition: Document) -> Iterator[Finding]:
    for field, known in unknown_fields(composition, _COMPOSITION):
        *parent, name = field.path[len(composition.path) :]
        if parent != ["spec"] or name not in _IGNORED:
            message = f"a Composition has no field {quote(name)} here, so it is refused or dropped."
            yield Finding(rules.UNKNOWN_FIELD, field.location, message + suggest(str(name), known))
        elif field.value:
            message = f"spec.{name} belongs to legacy Compositions: {_IGNORED[str(name)]}."
            yield Finding(rules.IGNORED_FIELD, field.location, f"{message} Move it into a Patchwork step's input.")
    for name in ("labels", "annotations"):
        part = composition.at("metadata", name)
        for key, value in part.value.items() if type(part.value) is dict else ():
            if value is not None and type(value) is not str:
                message = f"{quote(key)} in metadata.{name} must be a string, not {describe_type(value)}."
                yield Finding(rules.INVALID_INPUT, part.at(key).location, f"{message} Put it in quotes.")
