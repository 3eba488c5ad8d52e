"""Kubernetes' named formats: `format.dns1123Label().validate(text)`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from function.expressions.kinds import NONE, Opaque, Optional
from function.expressions.library.kubernetes.urls import is_url
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values.formats import has_format
from function.values.work import spend

_NAME = re.compile("[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")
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


def _schema_format(name: str) -> Callable[[str], bool]:
    return partial(has_format, name=name)


def _is_qualified_name(text: str) -> bool:
    prefix, slash, name = text.rpartition("/")
    return bool(_NAME.fullmatch(name)) and (not slash or has_format(prefix, "k8s-long-name"))


def _prefix_of(name: Format) -> Format:
    # Kubernetes tests it with one letter in place of a last dash and the character before that.
    return Format(
        lambda text: name.accepts(f"{text[:-2]}a" if len(text) > 1 and text[-1] == "-" else text),
        f"the start of a name of {name.needs}",
    )


_NAMES = {
    "dns1123Label": Format(_schema_format("k8s-short-name"), f"at most 63 of a-z, 0-9 and '-', {_ENDS}"),
    "dns1123Subdomain": Format(
        _schema_format("k8s-long-name"), f"at most 253 of a-z, 0-9, '-' and '.', {_ENDS} of each part"
    ),
    "dns1035Label": Format(
        lambda text: text[:1].isalpha() and has_format(text, "k8s-short-name"),
        "at most 63 of a-z, 0-9 and '-', with a letter first and no '-' last",
    ),
}
_FORMATS = {
    **_NAMES,
    **{f"{name}Prefix": _prefix_of(each) for name, each in _NAMES.items()},
    "qualifiedName": Format(_is_qualified_name, "a name such as my-name or example.com/my-name"),
    "labelValue": Format(
        lambda text: not text or bool(_NAME.fullmatch(text)), f"at most 63 letters, digits, '-', '_' and '.', {_ENDS}"
    ),
    "uri": Format(is_url, "an absolute URL or path"),
    "uuid": Format(_schema_format("uuid"), "a UUID"),
    "byte": Format(_schema_format("byte"), "base64"),
    "date": Format(_schema_format("date"), "a date such as 2024-01-31"),
    "datetime": Format(_schema_format("datetime"), "a time such as 2024-01-31T12:00:00Z"),
}

for _name in _FORMATS:
    define(f"format.{_name}() -> format")(partial(_FORMATS.get, _name))
define("format.named(string) -> optional<format>")(lambda name: Optional(_FORMATS[name]) if name in _FORMATS else NONE)


@define("<format>.validate(string) -> optional<list<string>>")
def _validate(wanted: Format, text: str) -> Optional:
    spend(6 + len(text) // 16)
    return NONE if wanted.accepts(text) else Optional([f"must be {wanted.needs}"])
