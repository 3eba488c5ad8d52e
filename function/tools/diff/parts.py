"""A part of an input as it is written, and what it reads. One that only looks as if it read something counts too."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from function.compose.compiler.interpolation import IF
from function.input.patches import DEFAULT_PATCH_TYPE
from function.kube.crossplane import ENVIRONMENT_KEY
from function.values import Json
from function.values.errors import BadSyntaxError
from function.values.fieldpath import Segment, parse_path

ENVIRONMENT, CONTEXT, REQUIRED, VARIABLES = "environment", "context", "required", "variables"
RESOURCES, STATUS = "resources", "status"
"""A live resource, and the XR's status."""
OBSERVED = "observed"
"""Live data that cannot be told more exactly."""

_KEY = r"""(?:\.\??(\w+)\b(?!\s*\()|\[\??['"]([^'"]+)['"]\])?"""
_ROOT = r"""(?<![\w'"])(?<![\w)\]]\.)(?<!\.\?)"""
_READ = re.compile(
    rf"{_ROOT}(environment|context|required|resources)\b{_KEY}(?:\.\??\w+)*"
    rf"|{_ROOT}(variables)\b{_KEY}"
    rf"""|(?:\bxr|composite\.\??resource)(?:\.\??|\[\??['"])(status)\b(?:['"]\])?{_KEY}"""
    rf"|\bstatus\b|{_ROOT}(?:observed|desired)\b"
)


class Source(NamedTuple):
    root: str
    key: str = ""
    """Empty for all that is under the root."""

    @classmethod
    def at(cls, root: str, path: Sequence[Segment]) -> "Source":
        return cls(root, str(path[0]) if path else "")

    def overlaps(self, other: "Source") -> bool:
        return self.root == other.root and (self.key == other.key or not (self.key and other.key))


class Part(NamedTuple):
    text: str
    reads: frozenset[Source] = frozenset()

    @classmethod
    def of(cls, written: Json, reads: Iterable[Source] = ()) -> "Part":
        return cls(json.dumps(written, sort_keys=True), frozenset(reads))

    @classmethod
    def joined(cls, parts: Sequence["Part"]) -> "Part":
        return cls(" ".join(each.text for each in parts), frozenset().union(*(each.reads for each in parts)))

    def spelt_out(self, definitions: Sequence["Definition"]) -> "Part":
        """Followed by whatever defines what it reads, so that an edit to one of those is an edit to it."""
        parts, unused = [self], dict(enumerate(definitions) if self.reads else ())
        for part in parts:
            used = [index for index, each in unused.items() if any(map(each.source.overlaps, part.reads))]
            parts += [unused.pop(index).part for index in used]
        return Part.joined(parts)


class Definition(NamedTuple):
    source: Source
    part: Part


def expression(written: Json) -> Part:
    return Part.of(written, _reads(written) if isinstance(written, str) else interpolated(written).reads)


def interpolated(written: Json) -> Part:
    return Part.of(written, (source for each in computed_fields(written) for source in each.reads))


def computed_fields(written: Json, path: tuple[Segment, ...] = ()) -> Iterator[Part]:
    """Each string with `${}`, and all that is under an `$if` or a computed key."""
    if isinstance(written, str) and "${" in written:
        yield Part.of([path, written], _reads(written.partition("${")[2]))
    elif isinstance(written, list):
        for index, item in enumerate(written):
            yield from computed_fields(item, (*path, index))
    elif isinstance(written, dict):
        if IF in written:
            yield Part.of([path, written], expression(written[IF]).reads)
        for key, item in sorted(written.items()):
            if "${" in key:
                yield Part.of([path, key, item], interpolated(key).reads)
            yield from computed_fields(item, (*path, key))


class Patch(NamedTuple):
    part: Part
    target: str
    """What it writes to: `Composite`, `Environment`, or nothing for its own resource."""
    path: tuple[Segment, ...]


def patch(written: dict[str, Json], template: str | None) -> Patch:
    """`template` is None for a patch of the environment."""
    written = written | {"type": written.get("type") or DEFAULT_PATCH_TYPE}
    way = re.search("(From|To)(Composite|Environment)", str(written["type"]))
    direction, other = way.groups() if way else ("From", "")
    # In the environment's patches, the other end is the XR or the environment, where it is otherwise the resource.
    own = "" if template is not None else "Environment" if other == "Composite" else "Composite"
    origin, target = (other, own) if direction == "From" else (own, other)
    sources = [written, *maps(a_map(written.get("combine")).get("variables"))]
    paths = [segments(each["fromFieldPath"]) for each in sources if "fromFieldPath" in each]
    formulas = [written.get("expression"), written.get("condition")]
    formulas += [each.get("cel") for each in maps(written.get("transforms"))]
    reads = {source for each in formulas for source in expression(each).reads}
    if origin == "Environment":
        reads |= {Source.at(ENVIRONMENT, path) for path in paths}
    elif origin == "Composite":
        reads |= {Source.at(STATUS, path[1:]) for path in paths if path[:1] in ((), (STATUS,))}
    elif direction == "To":
        reads.add(Source(RESOURCES, template or ""))
    return Patch(Part.of(written, reads), target, segments(written.get("toFieldPath") or written.get("fromFieldPath")))


def segments(path: Json) -> tuple[Segment, ...]:
    """Empty for a path that running will refuse."""
    try:
        return parse_path(path).segments if isinstance(path, str) else ()
    except BadSyntaxError:
        return ()


def a_map(value: Json) -> dict[str, Json]:
    return value if isinstance(value, dict) else {}


def maps(value: Json) -> list[dict[str, Json]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _reads(text: str) -> Iterator[Source]:
    for match in _READ.finditer(text):
        root, *key = [*filter(None, match.groups())] or [OBSERVED]
        source = Source.at(root, key)
        yield Source(ENVIRONMENT) if source == (CONTEXT, ENVIRONMENT_KEY) else source
