"""Kubernetes' semantic versions."""

import re
from dataclasses import dataclass

from function.expressions.kinds import UINT64_MAX, Opaque, checked_int
from function.expressions.library.kubernetes.parsed import define_order, define_parser
from function.expressions.overloads import define
from function.values.work import spend, spend_on_text

_NAMES = r"[0-9A-Za-z-]++(?:\.[0-9A-Za-z-]++)*+"
_VERSION = re.compile(rf"([0-9]++)\.([0-9]++)\.([0-9]++)(?:-({_NAMES}))?(?:\+{_NAMES})?")
_NUMBER = re.compile("0|[1-9][0-9]{0,19}")
_LOOSE = re.compile(r"v?([0-9]++)(?:\.([0-9]++)(?:\.([0-9]++)(.*))?)?", re.DOTALL)

_Rank = tuple[tuple[int, ...], bool, list[tuple[bool, int | str]]]


@dataclass(frozen=True)
class Version(Opaque):
    KIND = "semver"
    TYPE = "kubernetes.Semver"

    written: str
    numbers: tuple[int, ...]
    prerelease: tuple[int | str, ...]

    def text(self) -> str:
        spend_on_text(len(self.written))
        return self.written

    def identity(self) -> str:
        return self.text().partition("+")[0]

    def rank(self) -> _Rank:
        """A release follows its prereleases, and in those a name follows a number."""
        spend(1 + len(self.written) // 8)
        return self.numbers, not self.prerelease, [(isinstance(part, str), part) for part in self.prerelease]


def _parse(text: str, normalize: bool = False) -> Version | None:
    spend(10 + text.count(".") * 2)
    if normalize:
        if not (loose := _LOOSE.fullmatch(text)):
            return None
        *numbers, rest = loose.groups("")
        text = ".".join(number.lstrip("0") or "0" for number in numbers) + rest
    if not (match := _VERSION.fullmatch(text)):
        return None
    core, prerelease = match.groups()[:3], match[4].split(".") if match[4] else []
    if not all(_NUMBER.fullmatch(part) and int(part) <= UINT64_MAX for part in (*core, *prerelease) if part.isdigit()):
        return None
    return Version(text, tuple(map(int, core)), tuple(int(part) if part.isdigit() else part for part in prerelease))


_NEEDS = "a version such as 1.2.3; semver(x, true) also takes v1.2"
define_parser("semver", "isSemver", Version, _parse, _NEEDS, "string, bool")
define_order("semver", Version.rank)
define("<semver>.major() -> int")(lambda version: checked_int(version.numbers[0]))
define("<semver>.minor() -> int")(lambda version: checked_int(version.numbers[1]))
define("<semver>.patch() -> int")(lambda version: checked_int(version.numbers[2]))
