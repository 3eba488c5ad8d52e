"""The encoders extension, JSON, YAML, `sha256` and `urlEncode`."""

import hashlib
from urllib.parse import quote

from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.expressions.result import encode_base64, to_json
from function.values import Json
from function.values.document import ABSENT
from function.values.go import json as gojson
from function.values.go.strconv import INT64_MAX
from function.values.go.strings import decode_base64, rewrite, to_bytes, valid_utf8
from function.values.work import spend

define("base64.encode(bytes) -> string")(encode_base64)
define("sha256(string) -> string")(lambda text: hashlib.sha256(to_bytes(text)).hexdigest())
define("sha256(bytes) -> string")(lambda data: hashlib.sha256(data).hexdigest())
define("toJson(any) -> string", "json.encode(any) -> string")(lambda value: gojson.dumps(_present(value)))


def _present(value: Json) -> Json:
    plain = to_json(value)
    if plain is ABSENT:
        raise EvaluationError("an empty optional cannot be encoded. Give it a default, as in x.orValue({}).")
    return plain


@define("fromJson(string) -> any")
def _from_json(text: str) -> Json:
    spend(10 + len(text) // 32)
    return gojson.whole_as_int(gojson.loads(text))


@define("toYaml(any) -> string")
def _to_yaml(value: Json) -> str:
    from function.values.yaml import writer as yamlwriter  # PyYAML is slow to import, and most inputs never need it.

    return yamlwriter.dumps(_present(value))


@define("fromYaml(string) -> any")
def _from_yaml(text: str) -> Json:
    from function.values.yaml import reader as yamlreader

    # To tell JSON from YAML, the reader builds it before it counts.
    spend(text.count("[") + text.count("{"))
    try:
        documents = yamlreader.Builder().build(valid_utf8(text))
    except yamlreader.YamlError as error:
        # Its message may quote the text.
        raise EvaluationError(
            f"the argument of fromYaml() is not valid YAML, repeats a key, or nests or expands too far "
            f"(line {error.line}, column {error.column})"
        ) from None
    filled = [document for document in documents if document is not None]
    if len(filled) > 1:
        raise EvaluationError("fromYaml() reads one document, and its argument holds several")
    return _with_cel_numbers(filled[0]) if filled else None


def _with_cel_numbers(value: Json) -> Json:
    """Whole numbers that fit become ints, and the others doubles. The reader has bounded the size and depth."""
    if isinstance(value, dict):
        return {key: _with_cel_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_cel_numbers(item) for item in value]
    return float(value) if type(value) is int and value > INT64_MAX else gojson.whole_as_int(value)


@define("base64.decode(string) -> bytes")
def _decode(text: str) -> bytes:
    spend(2 + len(text) // 32)
    compact = text.replace("\n", "").replace("\r", "")
    return to_bytes(decode_base64(compact if "=" in compact else compact + "=" * (-len(compact) % 4)))


@define("urlEncode(string) -> string")
def _url_encode(text: str) -> str:
    # A space is %20, since + stands for one only in a query.
    spend(3 + len(text) // 8)
    return rewrite(text, lambda chunk: quote(to_bytes(chunk), safe=""))
