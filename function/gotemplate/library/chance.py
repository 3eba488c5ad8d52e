"""The functions that draw on the run's randomness, and those that Patchwork refuses."""

import base64
import string
import uuid
from collections.abc import Callable

from function.gotemplate.errors import CallError
from function.gotemplate.functions import FUNCTIONS, Function, define
from function.gotemplate.kinds import Int
from function.gotemplate.run import Run
from function.values.drawing import draw_below, draw_text
from function.values.limits import check_string_size
from function.values.work import spend, spend_on_text

_ALPHABETS = {
    "randAlpha": string.ascii_letters,
    "randAlphaNum": string.ascii_letters + string.digits,
    "randNumeric": string.digits,
    "randAscii": "".join(map(chr, range(32, 127))),
}
_REFUSED = {
    "bcrypt": 1,
    "htpasswd": 2,
    "derivePassword": 5,
    "encryptAES": 2,
    "decryptAES": 2,
    "genPrivateKey": 1,
    "buildCustomCert": 2,
    "genCA": 2,
    "genCAWithKey": 3,
    "genSelfSignedCert": 4,
    "genSelfSignedCertWithKey": 5,
    "genSignedCert": 5,
    "genSignedCertWithKey": 6,
    "getHostByName": 1,
}
"""How many arguments each takes."""
REFUSAL = "is not supported: Patchwork makes no keys, certificates or password hashes, and looks up no hosts"


def _refuse(*_: object) -> None:
    raise CallError(REFUSAL)


def _drawing_from(alphabet: str) -> Callable[[Run, int], str]:
    return lambda run, count: draw_text(run.world.random_bytes, alphabet, count)


for _name, _count in _REFUSED.items():
    FUNCTIONS[_name] = Function.of("any " * _count, _refuse, refused=True)
for _name, _alphabet in _ALPHABETS.items():
    define(_name, "run int")(_drawing_from(_alphabet))
define("uuidv4", "run")(lambda run: str(uuid.UUID(bytes=run.world.random_bytes(16), version=4)))


@define("randBytes", "run int")
def _random_base64(run: Run, count: int) -> str:
    if count < 0:
        raise CallError("is given a count below 0")
    check_string_size(count)
    spend_on_text(count)
    return base64.b64encode(run.world.random_bytes(count)).decode()


@define("randInt", "run int int")
def _random_int(run: Run, lowest: int, above: int) -> Int:
    if above <= lowest:
        raise CallError("needs a second number that is above the first")
    return Int(lowest + draw_below(run.world.random_bytes, above - lowest))


@define("randomChoice", "run string...")
def _random_choice(run: Run, *choices: str) -> str:
    if not choices:
        raise CallError("is given nothing to choose from")
    return choices[draw_below(run.world.random_bytes, len(choices))]


@define("shuffle", "run string")
def _shuffle(run: Run, value: str) -> str:
    spend(4 * len(value))
    return "".join(sorted(value, key=lambda _: run.world.random_bytes(16)))
