"""Sprig's semantic versions, and constraints on them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import Int, Object, Unsigned, Value
from function.gotemplate.times import marshalled
from function.values.work import spend

_LABELS = r"[-0-9A-Za-z]++(?:\.[-0-9A-Za-z]++)*+"
_SUFFIX = rf"(?:-({_LABELS}))?(?:\+({_LABELS}))?"
_VERSION = re.compile(rf"v?([0-9]++)(?:\.([0-9]++))?(?:\.([0-9]++))?{_SUFFIX}")
_PATTERN = rf"v?([0-9xX*|]++)(?:\.([0-9xX*|]++))?(?:\.([0-9xX*|]++))?{_SUFFIX}"
_TERM = re.compile(rf"(!=|>=|=>|<=|=<|~>|[=><~^]|)\s*+{_PATTERN}", re.ASCII)
_TERMS = re.compile(rf"\s*+{_TERM.pattern}(?:(?:\s*+,\s*+|\s++){_TERM.pattern})*+\s*+", re.ASCII)
_RANGE = re.compile(rf"\s*+(?P<low>{_PATTERN})\s++-\s++(?P<high>{_PATTERN})\s*+", re.ASCII)
_LONGEST = 1024
_WORK = 10


@dataclass(frozen=True, eq=False)
class Version(Object):
    numbers: tuple[int, ...]
    prerelease: str = ""
    metadata: str = ""
    original: str = ""

    go_type: ClassVar[str] = "*semver.Version"
    go_kind: ClassVar[str] = "ptr"

    def text(self) -> str:
        suffix = (self.prerelease and "-" + self.prerelease) + (self.metadata and "+" + self.metadata)
        return ".".join(map(str, self.numbers)) + suffix

    @property
    def rank(self) -> tuple[Value, ...]:
        labels = [(0, int(each)) if each.isdigit() else (1, each) for each in self.prerelease.split(".")]
        return self.numbers, not self.prerelease, labels

    def compare(self, other: "Version") -> Int:
        spend(_WORK + (len(self.prerelease) + len(other.prerelease)) // 4)
        return Int((self.rank > other.rank) - (self.rank < other.rank))

    def raised(self, position: int) -> "Version":
        step = 0 if position == 2 and self.prerelease else 1
        numbers = (*self.numbers[:position], self.numbers[position] + step, 0, 0)[:3]
        return _VersionValue(numbers).spelled_like(self)

    def changed(self, **parts: Value) -> "Version":
        value = replace(_VersionValue(self.numbers, self.prerelease, self.metadata), **parts)
        _version(value.text())
        return value.spelled_like(self)

    def spelled_like(self, other: "Version") -> "Version":
        return replace(self, original="v" * other.original.startswith("v") + self.text())


class _VersionValue(Version):
    go_type, go_kind = "semver.Version", "struct"


def _comparing(holds: Callable[[int], Value]) -> tuple[str, Callable[..., Value]]:
    return Version.go_type, lambda self, other: holds(self.compare(other))


Version.members = {
    "Major": ("", lambda self: Unsigned(self.numbers[0])),
    "Minor": ("", lambda self: Unsigned(self.numbers[1])),
    "Patch": ("", lambda self: Unsigned(self.numbers[2])),
    "Prerelease": ("", lambda self: self.prerelease),
    "Metadata": ("", lambda self: self.metadata),
    "Original": ("", lambda self: self.original),
    "String": ("", Version.text),
    "Value": ("", Version.text),
    "MarshalText": marshalled(""),
    "MarshalJSON": marshalled('"'),
    "IncMajor": ("", lambda self: self.raised(0)),
    "IncMinor": ("", lambda self: self.raised(1)),
    "IncPatch": ("", lambda self: self.raised(2)),
    "SetPrerelease": ("string", lambda self, text: self.changed(prerelease=text)),
    "SetMetadata": ("string", lambda self, text: self.changed(metadata=text)),
    "Compare": _comparing(Int),
    "Equal": _comparing(lambda order: order == 0),
    "LessThan": _comparing(lambda order: order < 0),
    "LessThanEqual": _comparing(lambda order: order <= 0),
    "GreaterThan": _comparing(lambda order: order > 0),
    "GreaterThanEqual": _comparing(lambda order: order >= 0),
}


@define("semver", "string")
def _version(text: str) -> Version:
    spend(_WORK + len(text) // 4)
    if len(text) <= _LONGEST and (match := _VERSION.fullmatch(text)):
        *digits, prerelease, metadata = match.groups("")
        numbers = tuple(int(each or "0") for each in digits)
        if max(numbers) < 2**64 and not any(re.fullmatch("0[0-9]+", label) for label in prerelease.split(".")):
            return Version(numbers, prerelease, metadata, text)
    raise CallError("is given a value that is not a semantic version")


@dataclass(frozen=True)
class _Term:
    operator: str
    bound: Version
    given: int
    """How many of the three numbers are written, and are no wildcard."""

    @classmethod
    def of(cls, match: re.Match[str]) -> "_Term":
        operator, *digits, prerelease, _ = match.groups("")
        given = next((at for at, each in enumerate(digits) if each in ("", "x", "X", "*")), 3)
        numbers = ".".join([*digits[:given], "0", "0", "0"][:3])
        return cls(operator, _version(numbers + (prerelease and "-" + prerelease)), given)

    def allows(self, version: Version) -> bool:
        order, given, bound = version.compare(self.bound), self.given, self.bound.numbers
        if self.operator in ("<", ">=", "=>"):
            return (order < 0) == (self.operator == "<")
        if self.operator == ">":
            return version.numbers[:given] > bound[:given] if given in (1, 2) else order > 0
        if self.operator in ("<=", "=<"):
            return order <= 0 if given == 3 else version.numbers[: given or 2] <= bound[: given or 2]
        if self.operator == "!=":
            if given not in (1, 2):
                return order != 0
            return version.numbers[:given] != bound[:given] or (
                given == 2 and version.prerelease != self.bound.prerelease
            )
        if self.operator in ("", "=") and given == 3:
            return order == 0
        return order >= 0 and version.numbers[: self._fixed] == bound[: self._fixed]

    @property
    def _fixed(self) -> int:
        """How many leading numbers `^` or `~` holds as they are."""
        major, minor, _ = self.bound.numbers
        if self.operator == "^":
            return 1 if major or self.given == 1 else 2 if minor or self.given == 2 else 3
        return self.given if self.given in (1, 2) else 2 if any(self.bound.numbers) else 0


@define("semverCompare", "string string")
def _satisfies(constraint: str, text: str) -> bool:
    spend(_WORK + len(constraint) + len(constraint) ** 2 // 256)
    choices = _RANGE.sub(r">= \g<low>, <= \g<high> ", constraint).split("||")
    if not all(map(_TERMS.fullmatch, choices)):
        raise CallError("is given a constraint that does not parse")
    groups, version = [[_Term.of(match) for match in _TERM.finditer(each)] for each in choices], _version(text)
    return any(
        (not version.prerelease or any(term.bound.prerelease for term in terms))
        and all(term.allows(version) for term in terms)
        for terms in groups
    )
