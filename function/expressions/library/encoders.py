"""The encoders extension, JSON, YAML and `sha256`."""

import hashlib

from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.expressions.result import encode_base64, to_json
from function.values import Json, gojson
from function.values.document import ABSENT
from function.values.gostrings import decode_base64, to_bytes

define("base64.encode(bytes)")(encode_base64)
define("sha256(string)")(lambda text: hashlib.sha256(to_bytes(text)).hexdigest())
define("sha256(bytes)")(lambda data: hashlib.sha256(data).hexdigest())
define("fromJson(string)")(lambda text: gojson.whole_as_int(gojson.loads(text)))
define("toJson(any)", "json.encode(any)")(lambda value: gojson.dumps(_present(value)))


def _present(value: Json) -> Json:
    plain = to_json(value)
    if plain is ABSENT:
        raise EvaluationError("an empty optional cannot be encoded. Give it a default, as in x.orValue({}).")
    return plain


@define("base64.decode(string)")
def _decode(text: str) -> bytes:
    compact = text.replace("\n", "").replace("\r", "")
    return to_bytes(decode_base64(compact if "=" in compact else compact + "=" * (-len(compact) % 4)))
