"""The JSON Schema of a Composition with our input, for editors. It is Draft 7, which they all know.

It checks shape alone, and takes what the engine takes: null for any field, and a boolean for an expression.
"""

from collections.abc import Iterable

from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema

from function.input.companions import AutoReadyInput, EnvironmentConfigsInput
from function.input.go_template import GoTemplate
from function.input.model import Model
from function.input.resources import HEADERS, KIND, Resources
from function.schema.keywords import Schema
from function.tools.input_schema.generate import InputSchema

_REFERENCE = "#/definitions/{model}"
_OTHER_INPUTS: dict[str, type[Model]] = {
    "gotemplating.fn.crossplane.io/v1beta1": GoTemplate,
    "autoready.fn.crossplane.io/v1beta1": AutoReadyInput,
    "environmentconfigs.fn.crossplane.io/v1beta1": EnvironmentConfigsInput,
}


class _EditorSchema(InputSchema):
    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        # Of the strings, only expressions are read by a function.
        return {"type": ["string", "boolean"]} if described == {"type": "string"} else described


def composition_schema() -> Schema:
    models = _definitions(Resources, "")
    for model in _OTHER_INPUTS.values():
        models |= _definitions(model, f"{model.__name__}.")
    other_kind = {
        "required": ["kind"],
        "properties": {"kind": {"not": {"const": "Composition"}}, "spec": {"properties": {"compositeTypeRef": False}}},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Crossplane Composition with Patchwork's input",
        # A file may hold an XRD beside its Composition, or end in an empty document.
        "if": {"type": ["object", "null"], **other_kind},
        "else": _composition(),
        "definitions": models,
    }


def _definitions(model: type[Model], prefix: str) -> dict[str, Schema]:
    """The prefix keeps apart the models of two inputs that share a name."""
    references = _REFERENCE.format(model=prefix + "{model}")
    root = model.model_json_schema(schema_generator=_EditorSchema, ref_template=references)
    parts = {prefix + name: part for name, part in root.pop("$defs", {}).items()}
    return {name: _lenient(each) for name, each in {model.__name__: root, **parts}.items()}


def _lenient(model: Schema) -> Schema:
    required = model.get("required", ())
    fields = {name: _field(field, name in required) for name, field in model["properties"].items()}
    return model | {"type": "object" if required else ["object", "null"], "properties": fields}


def _field(written: Schema, required: bool) -> Schema:
    field = {key: value for key, value in written.items() if key not in ("title", "anyOf") and value is not None}
    field |= written.get("anyOf", [{}])[0]
    # Editors show the first as plain text, and prefer the second if they know it.
    field["markdownDescription"] = field["description"]
    if required and "$ref" not in field:
        return field
    if "$ref" in field:
        # Draft 7 ignores what stands beside a reference.
        reference = {"$ref": field.pop("$ref")}
        return field | ({"allOf": [reference]} if required else {"if": {"type": "null"}, "else": reference})
    if "enum" in field:
        field |= {"if": {"type": ["string", "null"], "maxLength": 0}, "else": {"enum": field.pop("enum")}}
    if types := field.get("type"):
        field["type"] = [*(types if isinstance(types, list) else [types]), "null"]
    return field


def _composition() -> Schema:
    spec = _object(
        "What to compose, and for which XRs.",
        ("compositeTypeRef", "pipeline"),
        compositeTypeRef=_object(
            "The kind of XR that this Composition serves.",
            ("apiVersion", "kind"),
            apiVersion=_text("Its group and its referenceable version."),
            kind=_text("Its kind, as in the XRD's `spec.names`."),
        ),
        mode=_text("Crossplane 2 has only Pipeline. `patchwork migrate` converts Resources.") | {"enum": ["Pipeline"]},
        pipeline=_list("The steps, in order. Each sees what those before it desire.", _step()) | {"minItems": 1},
        writeConnectionSecretsToNamespace=_text("Where a legacy XR's connection Secret goes, unless it says."),
        publishConnectionDetailsWithStoreConfigRef=_map("A secret store, in Crossplane 1."),
        environment=_map("EnvironmentConfigs, before Crossplane 1.18. They now belong in a step's input."),
    )
    return _object(
        "Tells Crossplane which resources make up an XR.",
        ("apiVersion", "kind", "spec"),
        apiVersion={"enum": ["apiextensions.crossplane.io/v1"]},
        kind={"enum": ["Composition"]},
        metadata=_map("Its name, and the labels by which an XR may select it."),
        spec=spec,
        status=_map("Not used."),
    )


def _step() -> Schema:
    inputs = [_input(HEADERS, KIND), *(_input([header], model.__name__) for header, model in _OTHER_INPUTS.items())]
    # `examples` offers these headers while any other stays valid.
    header = {"apiVersion": {"examples": [*HEADERS, *_OTHER_INPUTS]}}
    return _object(
        "One call of a function.",
        ("step", "functionRef"),
        step=_text("A name that no other step has."),
        functionRef=_object("The function to call.", ("name",), name=_text("The name of its Function object.")),
        input=_map("What the function is told. Its `apiVersion` says which fields it has.")
        | {"properties": header, "allOf": inputs},
        credentials=_list("Secrets that the function is given.", {"type": "object"}),
        requirements=_map("Resources and schemas that Crossplane fetches before the first call."),
    )


def _input(headers: Iterable[str], model: str) -> Schema:
    has_header = {"required": ["apiVersion"], "properties": {"apiVersion": {"enum": list(headers)}}}
    return {"if": has_header, "then": {"$ref": _REFERENCE.format(model=model)}}


def _object(description: str, required: tuple[str, ...], **properties: Schema) -> Schema:
    for name in required:
        if isinstance(types := properties[name].get("type"), list):
            properties[name]["type"] = types[0]
    closed = {"required": list(required), "properties": properties, "additionalProperties": False}
    return {"type": "object", "description": description} | closed


def _text(description: str) -> Schema:
    return {"type": ["string", "null"], "description": description}


def _map(description: str) -> Schema:
    return {"type": ["object", "null"], "description": description}


def _list(description: str, items: Schema) -> Schema:
    return {"type": ["array", "null"], "description": description, "items": items}
