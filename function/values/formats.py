"""The formats and patterns that an API server checks. Its formats are not JSON Schema's: a UUID needs no dashes."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from ipaddress import ip_address, ip_network

from function.values import Json
from function.values.errors import BadSyntaxError, LimitError
from function.values.go.regexp import Regexp

_LABEL, _BYTE = "[a-z0-9]([-a-z0-9]*[a-z0-9])?", r"\s*(1?[1-9]?\d|10\d|2[0-4]\d|25[0-5])\s*"
_UUID = "(?i)[0-9a-f]{8}-?[0-9a-f]{4}-?%s[0-9a-f]{3}-?%s[0-9a-f]{3}-?[0-9a-f]{12}"
_UNITS = "(ns|us|µs|μs|ms|s|m|h|hr|d|w|wk)(?![a-z])|nano|micro|milli|sec|min|hour|day|week"
_PATTERNS = {
    "bsonobjectid": "[0-9a-fA-F]{24}",
    "byte": "(?=.)(?:[A-Za-z0-9+/]{4})*+([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?",
    "date": r"\d{4}-\d\d-\d\d",
    "datetime": r"(?i)\d{4}-\d\d-\d\dT([01]\d|2[0-3])(:[0-5]\d){2}(.\d++)?(Z|[+-]\d\d:\d\d)",
    "duration": rf"(?is)[+-]?0|.*\d\.?\s*({_UNITS}).*",
    "email": r'\s*([^<>@]*<)?("[^"]+"|[^\s<>@",;:]+)@[^\s<>@",;:]+>?\s*(\(.*\))?',
    "hexcolor": "#?([0-9a-fA-F]{3}){1,2}",
    "hostname": r"(?=.{1,255}$)(?!-)([^\s!-,./:-@\[-`{-~]{1,63}(\.(?!$)|$))+",
    "k8slongname": rf"(?=.{{1,253}}$){_LABEL}(\.{_LABEL})*",
    "k8sshortname": f"(?=.{{1,63}}$){_LABEL}",
    "mac": r"(?i)(?=.{17}$|.{23}$|.{59}$)[0-9a-f]{2}([:-])([0-9a-f]{2}\1)+[0-9a-f]{2}|([0-9a-f]{4}\.)+[0-9a-f]{4}",
    "rgbcolor": rf"rgb\({_BYTE},{_BYTE},{_BYTE}\)",
    "ssn": r"\d{3}[- ]\d\d[- ]\d{4}",
    "uri": r"\*|([a-zA-Z][a-zA-Z0-9+.-]*:|/)[^\x00-\x1f\x7f]*",
    **{f"uuid{n}": _UUID % (n or "[0-9a-f]", "[89ab]" if n in ("4", "5") else "[0-9a-f]") for n in ("", "3", "4", "5")},
    # Their check digits are not tested.
    "isbn10": r"[- ]*(\d[- ]*){9}[\dX]",
    "isbn13": r"[- ]*(\d[- ]*){13}",
    "creditcard": r"\D*(\d\D*){13,16}",
    "isbn": r"[- ]*(\d[- ]*){9}((\d[- ]*){4}|[\dX])",
    "ipv4": r".*\..*",
    "ipv6": "[^%]*:[^%]*",
    "cidr": r".+/\d+",
}
CHECKED_FORMATS = frozenset(_PATTERNS)
"""Without their dashes, which the API server ignores."""
_PARSERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("date", "datetime"), lambda text: date.fromisoformat(text[:10])),
    **dict.fromkeys(("ipv4", "ipv6"), lambda text: ip_address(_without_leading_zeros(text))),
    "cidr": lambda text: ip_network(_without_leading_zeros(text), strict=False),
}


def has_format(value: Json, name: str) -> bool:
    # Kubernetes 1.34 ignores this range. Newer versions enforce it.
    if name == "int32" and type(value) in (int, float):
        return bool(-(2**31) <= value < 2**31)
    name = name.replace("-", "")
    if not isinstance(value, str) or name not in _PATTERNS:
        return True
    try:
        return bool(re.fullmatch(_PATTERNS[name], value, re.ASCII) and _PARSERS.get(name, bool)(value))
    except ValueError:
        return False


def _without_leading_zeros(address: str) -> str:
    return re.sub(r"\b0+(?=\d)", "", address)


@cache
def regexp(pattern: str) -> Regexp | None:
    """None if Go cannot read the pattern."""
    try:
        return Regexp(pattern)
    except (BadSyntaxError, LimitError):
        return None
