"""The script that imports a user's model, and writes its settings and JSON Schema, or the error, to a file.

It imports nothing of ours, since the user's package may be called `function` too.
"""

import dataclasses
import importlib
import importlib.util
import json
import os
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel, PydanticInvalidForJsonSchema, Secret, SecretBytes, SecretStr
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import PydanticOmit, core_schema


class _WrongModelError(Exception):
    pass


class _EveryName(GenerateJsonSchema):
    """pydantic shows one name for a field. The server would prune the others that the model reads or writes."""

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        return described if schema.get("root_model") else self._complete(described, schema)

    def dataclass_schema(self, schema: core_schema.DataclassSchema) -> JsonSchemaValue:
        return self._complete(super().dataclass_schema(schema), schema)

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> JsonSchemaValue:
        return self._complete(super().typed_dict_schema(schema), schema)

    def _complete(self, described: JsonSchemaValue, schema: Mapping[str, Any]) -> JsonSchemaValue:
        if "properties" not in described:
            return described
        config = schema.get("config", {})
        by_name = bool(config.get("populate_by_name") or config.get("validate_by_name"))
        # Validators wrap the schema that lists the fields.
        while schema["type"] not in ("model-fields", "dataclass-args", "typed-dict"):
            if "schema" not in schema:
                return described | {"additionalProperties": True}
            schema = schema["schema"]
        fields = schema["fields"]
        for name, field in fields.items() if isinstance(fields, dict) else ((each["name"], each) for each in fields):
            _add_names(described, name, field, by_name)
        for computed in schema.get("computed_fields", ()):
            try:
                result = self.generate_inner(computed["return_schema"])
            except (PydanticInvalidForJsonSchema, PydanticOmit):
                result = {}
            for name in (computed["property_name"], computed.get("alias") or computed["property_name"]):
                described["properties"].setdefault(name, result)
        return described


class _Schemas(_EveryName):
    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """pydantic masks a secret default, and the server would store the mask in every object."""
        if _contains_secret(schema.get("default")):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)


def _contains_secret(value: object) -> bool:
    if isinstance(value, BaseModel):
        value = dict(value)
    elif dataclasses.is_dataclass(value):
        value = [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    if isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return any(map(_contains_secret, value))
    return isinstance(value, Secret | SecretStr | SecretBytes)


def _add_names(described: JsonSchemaValue, name: str, field: Mapping[str, Any], by_name: bool) -> None:
    fields, alias = described["properties"], field.get("validation_alias") or name
    # An alias is a name, a path, or a list of paths.
    paths = [[alias]] if isinstance(alias, str) else alias if isinstance(alias[0], list) else [alias]
    read = [*(path[0] for path in paths if len(path) == 1), *([name] if by_name else [])]
    names = list(dict.fromkeys([*read, field.get("serialization_alias") or name]))
    shown = next((each for each in [*names, name] if each in fields), None)
    is_hidden = shown is None or any(len(path) > 1 for path in paths)
    if is_hidden:
        described["additionalProperties"] = True
    if is_hidden or len(names) > 1:
        described["required"] = [each for each in described.get("required", ()) if each != (shown or name)]
        if shown:
            # A default under one name would hide the value that was given under another.
            fields[shown].pop("default", None)
            fields |= dict.fromkeys(names, fields[shown])


def _import(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    if not name.endswith(".py"):
        return importlib.import_module(name)
    file = Path(name).resolve()
    if not file.is_file():
        raise _WrongModelError(f"there is no file {name}")
    top = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    sys.path.insert(0, str(top))
    if top != file.parent:
        return importlib.import_module(".".join(file.relative_to(top).with_suffix("").parts).removesuffix(".__init__"))
    spec = importlib.util.spec_from_file_location("_patchwork_model", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _describe(source: str, keys: list[str]) -> dict[str, Any]:
    module, _, name = source.rpartition(":")
    model = getattr(_import(module), name, None)
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise _WrongModelError(f"{module} has no pydantic model called {name}")
    schema = model.model_json_schema(schema_generator=_Schemas)
    settings = {"kind": name}
    if "spec" in model.model_fields:
        defaults = {field.alias or key: field.default for key, field in model.model_fields.items()}
        if isinstance(defaults.get("apiVersion"), str):
            settings["group"], _, settings["version"] = defaults["apiVersion"].rpartition("/")
        if isinstance(defaults.get("kind"), str):
            settings["kind"] = defaults["kind"]
    else:
        definitions = schema.pop("$defs", {})
        schema = {"type": "object", "properties": {"spec": schema}, "$defs": definitions}
    settings |= {key: value for key in keys if isinstance(value := getattr(model, key, None), str)}
    return {"settings": settings, "schema": schema}


def _failure(error: BaseException) -> dict[str, Any]:
    if isinstance(error, _WrongModelError):
        return {"error": str(error), "place": None}
    places = [
        (each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__) if each.name == "<module>"
    ]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    place = next(([os.path.relpath(file), line, 1] for file, line in reversed(places) if file != __file__), None)
    reason = str(error).partition("\n")[0]
    return {"error": f"cannot load the model: {type(error).__name__}: {reason}", "place": place}


def _main(source: str, answer: str, *keys: str) -> None:
    try:
        text = json.dumps(_describe(source, list(keys)))
    except BaseException as error:  # A module may also call sys.exit.
        text = json.dumps(_failure(error))
    Path(answer).write_text(text, encoding="utf-8")
    # Threads that the module started must not keep us waiting.
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])
