"""Writes the files that are made from the input's models: its CRD, and the reference page. `make generate` runs it."""

from collections.abc import Iterator
from pathlib import Path

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from function.input.resources import KIND, OUR_HEADER, Resources
from function.schema.structural.normalise import structural
from function.tools.files.writer import to_yaml
from function.values import Json

_NOTE = "Generated from function/input by `make generate`."
_INTRODUCTION = """\
# Input reference

Every field of a step's `input`. An unknown field is an error, and `null` is the same as leaving a field out.
[Patches](../guide/patches.md) shows them at work.
"""


class InputSchema(GenerateJsonSchema):
    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        if required := schema["cls"].always_required:
            described["required"] = list(required)
        for each in described["properties"].values():
            if each.get("default") == "":
                del each["default"]
        return described

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def input_schema() -> dict[str, Json]:
    """The JSON Schema of an input."""
    return Resources.model_json_schema(schema_generator=InputSchema)


def input_crd() -> str:
    group, version = OUR_HEADER.split("/")
    schema = structural(input_schema())
    # The API server has its own rules for these.
    schema["properties"] |= {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object"},
    }
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"resources.{group}"},
        "spec": {
            "group": group,
            "names": {"kind": KIND, "plural": "resources", "singular": "resources", "categories": ["crossplane"]},
            "scope": "Namespaced",
            "versions": [{"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}],
        },
    }
    return f"# {_NOTE}\n{to_yaml([crd])}"


def input_reference() -> str:
    root = input_schema()
    sections = [_section(name, model) for name, model in _in_reading_order(KIND, root, root["$defs"], set())]
    return "\n".join([f"<!-- {_NOTE} -->\n{_INTRODUCTION}", *sections])


def _in_reading_order(name: str, model: Json, definitions: Json, seen: set[str]) -> Iterator[tuple[str, Json]]:
    yield name, model
    for field in model["properties"].values():
        field = _without_null(field)
        inner = _model_name(field.get("items", field))
        if inner and inner not in seen:
            seen.add(inner)
            yield from _in_reading_order(inner, definitions[inner], definitions, seen)


def _section(name: str, model: Json) -> str:
    rows = [f"## {name}\n\n{model['description']}\n\n| field | type | meaning |\n|---|---|---|"]
    for key, field in model["properties"].items():
        notes = ["**Required.**"] * (key in model.get("required", ())) + [field["description"]]
        if field.get("default") is not None:
            notes.append(
                f"Default: `{str(field['default']).lower() if type(field['default']) is bool else field['default']}`."
            )
        rows.append(f"| `{key}` | {_type_text(field)} | {' '.join(notes)} |")
    return "\n".join(rows) + "\n"


def _type_text(field: Json) -> str:
    field = _without_null(field)
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if "items" in field:
        return f"list of {_type_text(field['items'])}"
    if name := _model_name(field):
        return f"[{name}](#{name.lower()})"
    return {"object": "map", None: "any"}.get(field.get("type"), field.get("type"))


def _without_null(field: Json) -> Json:
    return field["anyOf"][0] | field if "anyOf" in field else field


def _model_name(field: Json) -> str:
    return str(field.get("$ref", "")).rpartition("/")[2]


GENERATED = {
    "package/input/patchwork.fn.crossplane.io_resources.yaml": input_crd,
    "docs/reference/input.md": input_reference,
}

if __name__ == "__main__":
    for path, generate in GENERATED.items():
        Path(path).write_text(generate(), encoding="utf-8")
