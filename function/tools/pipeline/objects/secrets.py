"""How an API server stores the text of a Secret."""

import base64

from function.values import Json


def encoded(obj: dict[str, Json]) -> dict[str, Json]:
    """A Secret with its `stringData` moved into its `data`. Any other object is as it was."""
    if (obj.get("apiVersion"), obj.get("kind")) != ("v1", "Secret") or not isinstance(obj.get("stringData"), dict):
        return obj
    texts = {key: as_base64(text) for key, text in obj["stringData"].items() if isinstance(text, str)}
    data = obj["data"] if isinstance(obj.get("data"), dict) else {}
    return {key: each for key, each in obj.items() if key != "stringData"} | {"data": data | texts}


def as_base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
