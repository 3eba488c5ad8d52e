"""Finds edits that rendering cannot show, because they read a status that is not given.

Such parts are compared as they are written. A part that only looks as if it read a status counts too.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from function.values import Json

_READS_LIVE = re.compile(r"\b(?:status|resources|observed)\b")
# In a resource that waits, these may be what it waits for.
_MAY_WAIT = re.compile(r"\b(?:status|resources|observed|required|environment|item)\b|Environment")
_READS_OUTSIDE = re.compile(r"\b(?:required|environment|context)\b")
_NAMES = ("name", "namespace")
_VARIABLE = re.compile(r"\bvariables\b(?:\.\??(\w+))?")
_GATES = ("condition", "forEach", "resourceName")
_PATCH_SOURCES = ("type", "fromFieldPath", "combine", "expression", "condition")


@dataclass
class Outline:
    """A template, as written. The one with no name is the XR's status."""

    single: bool = True
    allows_deletion: bool = False
    # What decides which resources there are, and of what type.
    gates: list[str] = field(default_factory=list)
    types: list[Json] = field(default_factory=list)
    # What gives a new object its name and namespace. A live one keeps its own, so rendering hides these.
    naming: list[str] = field(default_factory=list)
    # For each patch and expression: what it reads, and all of it.
    parts: list[tuple[str, str]] = field(default_factory=list)


class Doubt(NamedTuple):
    template: str
    may_delete: bool
    # Whether it only matters while the template waits.
    if_waiting: bool


def outlines(inputs: Iterable[Json]) -> dict[str, Outline]:
    found = {"": Outline()}
    for given in inputs:
        step = _map(given)
        variables = {str(each.get("name")): json.dumps(each.get("expression")) for each in _maps(step.get("variables"))}
        sets = {str(each.get("name")): _maps(each.get("patches")) for each in _maps(step.get("patchSets"))}
        environment = _maps(_map(step.get("environment")).get("patches"))
        found[""].parts += [*_expressions(step.get("status"), "", variables), *_patches(environment, sets, variables)]
        for template in _maps(step.get("resources")):
            outline = found.setdefault(str(template.get("name")), Outline())
            body = _map(template.get("base") or template.get("template"))
            gates = [step.get("condition"), *map(template.get, _GATES)]
            outline.single &= not (template.get("forEach") or template.get("resourceName"))
            outline.allows_deletion |= bool(template.get("allowDeletion"))
            if body:
                outline.gates += [_spelt_out(gate, variables) for gate in gates if gate is not None]
                outline.types += [str(body.get("apiVersion")).rpartition("/")[0], body.get("kind")]
            outline.parts += _expressions(template.get("template"), "", variables)
            outline.parts += _patches(_maps(template.get("patches")), sets, variables)
            metadata = _map(body.get("metadata"))
            outline.naming += [f"{key}={_spelt_out(metadata[key], variables)}" for key in _NAMES if metadata.get(key)]
            if not outline.single:
                # A loop that waits renders nothing, so none of it can be compared.
                outline.parts += [(gate, json.dumps(template, sort_keys=True)) for gate in outline.gates]
    return found


def doubts(old: Mapping[str, Outline], new: Mapping[str, Outline]) -> list[Doubt]:
    """For each template that OLD has, the gravest doubt first."""
    found = []
    for name, before in old.items():
        after = new.get(name, Outline())
        regated = (before.gates, before.types) != (after.gates, after.types)
        for pattern in (_READS_LIVE, _MAY_WAIT):
            if regated and any(map(pattern.search, before.gates + after.gates)):
                found.append(Doubt(name, may_delete=True, if_waiting=pattern is _MAY_WAIT))
        for pattern in (_READS_LIVE, _MAY_WAIT):
            one, two = ([whole for reads, whole in each.parts if pattern.search(reads)] for each in (before, after))
            if one != two and name in new:
                found.append(Doubt(name, may_delete=False, if_waiting=pattern is _MAY_WAIT))
    return found


def renamed(old: Mapping[str, Outline], new: Mapping[str, Outline]) -> list[str]:
    """The templates whose base or template gives a new object another name or namespace."""
    return [name for name, before in old.items() if name in new and before.naming != new[name].naming]


def regated_from_outside(old: Mapping[str, Outline], new: Mapping[str, Outline]) -> list[str]:
    """The edited templates whose resources depend on the environment or on required resources."""
    pairs = ((name, before, new.get(name, Outline())) for name, before in old.items())
    return [
        name
        for name, before, after in pairs
        if (before.gates, before.types) != (after.gates, after.types)
        and any(map(_READS_OUTSIDE.search, before.gates + after.gates))
        and not _keeps(before, after)
    ]


def _keeps(before: Outline, after: Outline) -> bool:
    """Whether it is the same resource, and the deletion rules hold every one of its new gates back."""
    same = before.single and after.single and before.types == after.types
    return same and not after.allows_deletion and all(map(_READS_OUTSIDE.search, after.gates))


def _expressions(value: Json, path: str, variables: dict[str, str]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, item in sorted(value.items()) if isinstance(value, dict) else enumerate(value):
            yield from _expressions(item, f"{path}/{key}", variables)
    elif isinstance(value, str) and "${" in value:
        text = _spelt_out(value, variables)
        yield text, f"{path}={text}"


def _patches(
    patches: list[dict[str, Json]], sets: dict[str, list[dict[str, Json]]], variables: dict[str, str]
) -> Iterator[tuple[str, str]]:
    for written in patches:
        for patch in sets.get(str(written.get("patchSetName")), [written]):
            whole = {"type": "FromCompositeFieldPath"} | patch
            reads = _spelt_out([*map(whole.get, _PATCH_SOURCES)], variables)
            # A patch to the XR reads the live object, whatever the path.
            yield reads + " observed" * ("ToComposite" in str(whole["type"])), _spelt_out(whole, variables)


def _spelt_out(value: Json, variables: dict[str, str]) -> str:
    """As text, followed by each variable that it uses."""
    texts, unused = [json.dumps(value, sort_keys=True)], dict(variables)
    for text in texts:
        for name in _VARIABLE.findall(text):
            texts += [unused.pop(each) for each in list(unused) if name in ("", each)]
    return " ".join(texts).replace("\\n", " ")


def _map(value: Json) -> dict[str, Json]:
    return value if isinstance(value, dict) else {}


def _maps(value: Json) -> list[dict[str, Json]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
