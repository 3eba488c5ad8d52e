"""Strings and numbers that fit a schema, and that look like what a user would write where the schema allows it."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice
from random import Random
from typing import Any

from rstr.xeger import Xeger

from function.schema.keywords import INT_OR_STRING, Schema
from function.values import Json
from function.values.formats import regexp

LARGEST_SIZE = 4096
"""No string, list or map is made longer, whatever its schema asks for."""
_DRAWS = 60
# Each has a number put in, so that the items of a list differ.
_BY_FORMAT = {
    "date": "2024-01-{n:02}",
    "datetime": "2024-01-{n:02}T00:00:00Z",
    "duration": "{n}h",
    "byte": "dGV4dC{n:02}",
    "email": "user{n}@example.org",
    "hostname": "host{n}.example.org",
    "uri": "https://example.org/{n}",
    "ipv4": "10.0.0.{n}",
    "ipv6": "2001:db8::{n}",
    "cidr": "10.{n}.0.0/16",
    "mac": "02:00:00:00:00:{n:02}",
    "hexcolor": "#0000{n:02}",
    "rgbcolor": "rgb(0,0,{n})",
    "bsonobjectid": "{n:024}",
    "ssn": "000-00-{n:04}",
    **{f"uuid{kind}": f"00000000-0000-{kind or 4}000-8000-{{n:012}}" for kind in ("", "3", "4", "5")},
    **dict.fromkeys(("isbn", "isbn10"), "0321751043"),
    "isbn13": "9780321751041",
    "creditcard": "4111111111111111",
}
_BY_NAME = {
    r"cidr(-block|-range)?": _BY_FORMAT["cidr"],
    r"ip(-address)?": _BY_FORMAT["ipv4"],
    r"url|uri|endpoint": _BY_FORMAT["uri"],
    r"email": _BY_FORMAT["email"],
    r"host|hostname|host-name|domain|domain-name|fqdn": _BY_FORMAT["hostname"],
    r"timeout|interval|duration|ttl": _BY_FORMAT["duration"],
    r"region": "us-east-{n}",
    r"arn": "arn:aws:iam::123456789012:role/role-{n}",
    r"account-id": "1234567890{n:02}",
    r"version": "1.{n}.0",
    r"image": "example.org/app:1.{n}.0",
    r"memory|storage|(storage|disk|volume)-size": "{n}Gi",
    r"cpu|count|replica": "{n}",
    r"port": "80{n:02}",
    r"schedule|cron": "{n} 0 * * *",
}
# Python's `re`, which rstr parses with, lacks these of Go's. A part of each class is enough to draw from.
_GO_CLASSES = {
    **dict.fromkeys(("[:alpha:]", "[:alnum:]", "[:lower:]", "[:word:]", "[:print:]", "[:graph:]", "[:ascii:]"), "a-z"),
    "[:upper:]": "A-Z",
    "[:digit:]": "0-9",
    "[:xdigit:]": "0-9",
    "[:space:]": " ",
    r"\z": "$",
    r"\p{L}": r"\w",
    r"\pL": r"\w",
    r"\p{Ll}": r"\w",
    r"\p{Lu}": r"\w",
    r"\p{N}": r"\d",
    r"\p{Z}": " ",
}


def candidates(schema: Schema, name: str, number: int, chance: Random) -> Iterator[Json]:
    """The likeliest first. Some may not fit. Another `number`, from 1, gives other values."""
    kind = schema.get("type")
    if kind == "boolean":
        yield from (number % 2 == 1, number % 2 == 0)
    if kind in ("integer", "number") or schema.get(INT_OR_STRING):
        yield from _numbers(schema, 8079 + number if name.lower().endswith("port") else number)
    if kind in ("string", None):
        yield from _strings(schema, name, number, chance)


def _numbers(schema: Schema, near: int) -> Iterator[Json]:
    step = Fraction(str(schema.get("multipleOf") or 1))
    low, high = (schema.get(bound) for bound in ("minimum", "maximum"))
    yield near
    for bound, rounded, direction in ((low, math.ceil, 1), (high, math.floor, -1), (0, math.ceil, 1)):
        if bound is not None and math.isfinite(bound):
            for offset in ((near - 1) % _DRAWS, *range(12)):
                value = (rounded(Fraction(str(bound)) / step) + direction * offset) * step
                yield int(value) if value.denominator == 1 else float(value)
    if low is not None and high is not None:
        yield (low + high) / 2


def _strings(schema: Schema, name: str, number: int, chance: Random) -> Iterator[str]:
    words = "-".join(re.findall(r"[A-Z]+(?![a-z])s?|[A-Z]?[a-z0-9]+", name)).lower() or "text"
    forms = [form for ending, form in _BY_NAME.items() if re.search(rf"(^|-)({ending})s?$", words)]
    if form := _BY_FORMAT.get(schema.get("format", "").replace("-", "")):
        forms.insert(0, form)
    yield from (form.format(n=(number - 1) % 28 + 1) for form in forms)
    plain = f"{words}-{number}"
    yield plain
    shortest = min(int(schema.get("minLength", 0)), LARGEST_SIZE)
    longest = int(min(schema.get("maxLength", LARGEST_SIZE), LARGEST_SIZE))
    yield plain.replace("-", "").ljust(shortest, "x")[-longest:] if longest else ""
    if (pattern := schema.get("pattern")) and regexp(pattern):
        for text in islice(_matching(pattern, shortest, chance), _DRAWS):
            yield from (text, text.ljust(shortest, text[-1:] or "x"))


def _matching(pattern: str, shortest: int, chance: Random) -> Iterator[str]:
    for ours, theirs in _GO_CLASSES.items():
        pattern = pattern.replace(ours, theirs)
    plain = _Plain(chance.random())
    for attempt in count():
        plain.repeats = (6, 3, 1, shortest + 2)[attempt % 4]
        plain.is_fussy = attempt < _DRAWS // 2
        try:
            with warnings.catch_warnings(action="ignore"):
                text = Xeger(plain, star_plus_limit=LARGEST_SIZE).xeger(pattern)
        except (re.error, KeyError, IndexError):
            return
        yield text


class _Plain(Random):
    """Draws short runs of letters and digits. It sorts what rstr offers, whose order differs between processes."""

    repeats, is_fussy = 1, True

    def randint(self, a: int, b: int) -> int:
        return super().randint(min(b, max(a, self.repeats // 2)), min(b, a + self.repeats))

    def choice(self, seq: Sequence[Any]) -> Any:  # type: ignore[override]
        if all(isinstance(each, str) for each in seq):
            plain = [each for each in seq if each.isascii() and (each.islower() or each.isdigit())]
            seq = sorted((self.is_fussy and plain) or [each for each in seq if each.isprintable()] or seq)
        return super().choice(seq)
