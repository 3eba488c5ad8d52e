"""Kubernetes' named formats: `format.dns1123Label().validate(text)`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from function.expressions.kinds import NONE, Opaque, Optional
from function.expressions.library.kubernetes.urls import is_url
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values.work import spend

_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(?:\.{_LABEL})*"
_NAME = "[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_DATE = r"\d{4}-\d\d-\d\d"
_ENDS = "with a letter or digit at each end"


@dataclass(frozen=True)
class Format(Opaque):
    KIND = "format"
    TYPE = "kubernetes.NamedFormat"

    accepts: Callable[[str], bool]
    needs: str

    def text(self) -> str:
        raise EvaluationError("a format is not a value. Use it, as in format.uuid().validate(x).")

    def identity(self) -> str:
        return self.needs


def _matching(pattern: str) -> Callable[[str], bool]:
    return lambda text: bool(re.fullmatch(pattern, text, re.ASCII))


def _dated(pattern: str, text: str) -> bool:
    try:
        return bool(re.fullmatch(pattern, text, re.ASCII) and date.fromisoformat(text[:10]))
    except ValueError:
        return False


def _prefix_of(name: Format) -> Format:
    # Kubernetes tests it with one letter in place of a last dash and the character before that.
    return Format(
        lambda text: name.accepts(f"{text[:-2]}a" if len(text) > 1 and text[-1] == "-" else text),
        f"the start of a name of {name.needs}",
    )


_NAMES = {
    "dns1123Label": Format(_matching(f"(?=.{{1,63}}$){_LABEL}"), f"at most 63 of a-z, 0-9 and '-', {_ENDS}"),
    "dns1123Subdomain": Format(
        _matching(f"(?=.{{1,253}}$){_SUBDOMAIN}"), f"at most 253 of a-z, 0-9, '-' and '.', {_ENDS} of each part"
    ),
    "dns1035Label": Format(
        _matching(f"(?=[a-z].{{0,62}}$){_LABEL}"), "at most 63 of a-z, 0-9 and '-', with a letter first and no '-' last"
    ),
}
_FORMATS = {
    **_NAMES,
    **{f"{name}Prefix": _prefix_of(each) for name, each in _NAMES.items()},
    "qualifiedName": Format(
        _matching(f"(?:(?=[^/]{{1,253}}/){_SUBDOMAIN}/)?{_NAME}"), "a name such as my-name or example.com/my-name"
    ),
    "labelValue": Format(_matching(f"(?:{_NAME})?"), f"at most 63 letters, digits, '-', '_' and '.', {_ENDS}"),
    "uri": Format(is_url, "an absolute URL or path"),
    "uuid": Format(_matching("(?i)[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"), "a UUID"),
    "byte": Format(_matching("(?=.)(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"), "base64"),
    "date": Format(partial(_dated, _DATE), "a date such as 2024-01-31"),
    "datetime": Format(
        partial(_dated, rf"(?i){_DATE}T(?:[01]\d|2[0-3])(?::[0-5]\d){{2}}(?:.\d++)?(?:Z|[+-]\d\d:\d\d)"),
        "a time such as 2024-01-31T12:00:00Z",
    ),
}

for _name in _FORMATS:
    define(f"format.{_name}()")(partial(_FORMATS.get, _name))
define("format.named(string)")(lambda name: Optional(_FORMATS[name]) if name in _FORMATS else NONE)


@define("<format>.validate(string)")
def _validate(wanted: Format, text: str) -> Optional:
    spend(6 + len(text) // 16)
    return NONE if wanted.accepts(text) else Optional([f"must be {wanted.needs}"])
