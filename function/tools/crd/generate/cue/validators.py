"""The validators of CUE's standard library, most of which cue's OpenAPI does not state."""

import re
from collections.abc import Iterator

from function.tools.crd.generate.cue.names import imports
from function.tools.crd.generate.cue.text import tokens
from function.tools.report.problems import Location, Problem

_DROPPED = re.compile(
    r"list\.(MaxItems|UniqueItems|Contains|MatchN|IsSorted\w*)"
    r"|strings\.(Contains\w*|HasPrefix|HasSuffix)"
    r"|net\.(IP|IPv4|IPv6|IPCIDR|InCIDR|FQDN|URL|AbsURL|(Loopback|Unspecified|\w*cast)IP)"
    r"|(uuid|regexp|encoding/json|encoding/yaml)\.Valid\w*"
    r"|time\.Duration"
)
_STATED = "time.Time"


def with_validators_called(text: str) -> str:
    """Writes `time.Duration` as `time.Duration()`. Of the first, cue keeps only a reference, and loses any default."""
    for name, _, end in reversed(list(_uses(text))):
        if (name == _STATED or _DROPPED.fullmatch(name)) and not text[end:].lstrip(" \t").startswith("("):
            text = f"{text[:end]}(){text[end:]}"
    return text


def dropped_validators(file: str, text: str) -> Iterator[Problem]:
    for name, start, end in _uses(text):
        if _DROPPED.fullmatch(name):
            line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
            message = f"cue leaves {text[start:end]} out of the schema, so the server will not check it"
            yield Problem(Location(file, line, column), message, "warning")


def _uses(text: str) -> Iterator[tuple[str, int, int]]:
    """Each imported name, after its package's path, and where it starts and ends."""
    paths, found = imports(text), tokens(text)
    for package, dot, name in zip(found, found[1:], found[2:], strict=False):
        if package.text in paths and dot.text == ".":
            yield f"{paths[package.text]}.{name.text}", package.start, name.end
