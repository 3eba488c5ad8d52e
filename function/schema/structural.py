"""Turning pydantic's JSON Schema into the structural form that a CRD needs."""

from function.values import Json

OPEN = "x-kubernetes-preserve-unknown-fields"


def structural(schema: dict[str, Json]) -> dict[str, Json]:
    return _normalise(schema, schema.get("$defs", {}))


def _normalise(node: dict[str, Json], definitions: dict[str, Json]) -> dict[str, Json]:
    node = {key: value for key, value in node.items() if key not in ("$defs", "title") and value is not None}
    if branches := node.pop("anyOf", None):
        (only,) = (branch for branch in branches if branch != {"type": "null"})
        node = only | node
    if reference := node.pop("$ref", None):
        return _normalise(definitions[reference.rpartition("/")[2]] | node, definitions)
    if "properties" in node:
        node["properties"] = {name: _normalise(each, definitions) for name, each in node["properties"].items()}
    if "items" in node:
        node["items"] = _normalise(node["items"], definitions)
    extra = node.pop("additionalProperties", False)
    if isinstance(extra, dict):
        node["additionalProperties"] = _normalise(extra, definitions)
    elif extra or "type" not in node:
        node[OPEN] = True
    return node
