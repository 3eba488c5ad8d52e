"""Names the live objects that an upgrade would refuse, prune or lock against server-side apply."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce

from function.schema.keywords import Schema
from function.schema.upgrade.definition import Definition, Version, is_newly_served, read_definition
from function.schema.upgrade.rules import Change, Site, field_path
from function.schema.validation import model
from function.schema.validation.admit import admit
from function.schema.validation.fields import of_object
from function.schema.xrd import derive_crds
from function.tools.cluster.client import Cluster
from function.tools.files.definitions import Entry
from function.values import Json

PRUNED, REFUSED, UNKNOWN = "live-object-pruned", "live-object-refused", "unclassified"
_STALE_MANAGER = "managed-fields-version-removed"
_NAMES_PER_FINDING = 20
_ADVICE = {
    REFUSED: "Correct them first, or loosen the schema.",
    PRUNED: "Keep the field, or move its data first.",
    UNKNOWN: "Try the rule on a test cluster.",
    _STALE_MANAGER: "Every later server-side apply to them would fail: remove those entries first.",
}


@dataclass(frozen=True)
class Fault:
    rule: str
    path: str
    complaint: str
    wrong_type: bool = False


Found = dict[tuple[str, Fault], dict[str, None]]
"""The names of objects, in order, by version and fault."""


def check_objects(cluster: Cluster, old: Entry, new: Entry) -> Iterator[Change]:
    # Without a claim on either side, there is no second pair.
    for before, after in zip(_served_as(old), _served_as(new), strict=False):
        for (version, fault), names in _find(cluster, before, after).items():
            place = after.versions[version].place if version in after.versions else ("spec", "versions")
            site, listed = Site(after.name, version, fault.path, place), list(names)
            for start in range(0, len(listed), _NAMES_PER_FINDING):
                some = f"{before.names['kind']} {', '.join(listed[start : start + _NAMES_PER_FINDING])}"
                yield site.change(fault.rule, f"{fault.complaint}, in the live {some}. {_ADVICE[fault.rule]}")


def _served_as(entry: Entry) -> list[Definition]:
    """The definition, and then its claim's."""
    claims = derive_crds(entry.document.value)[1:] if entry.definition.xrd else []
    return [entry.definition, *map(read_definition, claims)]


def _find(cluster: Cluster, old: Definition, new: Definition) -> Found:
    found: Found = defaultdict(dict)
    removed = old.versions.keys() - new.versions.keys()
    served = sorted((each for each in old.versions.values() if each.served), key=lambda each: not each.storage)
    if not served and (old.versions != new.versions):
        found["", Fault(UNKNOWN, "", "no version is served, so nothing could be checked")]["objects"] = None
    for version in served:
        same = new.versions.get(version.name)
        if same and same.schema == version.schema and old.prunes == new.prunes:
            same = None
        is_first = version is served[0]
        pruners = _new_pruners(old, new) if is_first else []
        if not (same or pruners or (is_first and removed)):
            continue
        path = f"/apis/{old.group}/{version.name}/{old.names['plural']}"
        for key, name in cluster.gather(path, partial(_harm, old, version, new, same, pruners))[0]:
            found[key][name] = None
    return found


def _harm(
    old: Definition, was: Version, new: Definition, same: Version | None, pruners: list[Version], live: dict[str, Json]
) -> list[tuple[tuple[str, Fault], str]]:
    """One object's entries for `Found`."""
    stale = [name for name in _managed(live) if name not in new.versions]
    faults = [(name, Fault(_STALE_MANAGER, "metadata.managedFields", f"names {name}")) for name in stale]
    if same:
        faults += [(same.name, fault) for fault in _new_faults(live, old, was, new, same)]
    for other in pruners:
        faults += [(other.name, each) for each in _new_faults(live, old, was, new, other) if _costs_data(each, other)]
    return [(key, "/".join(filter(None, map(live["metadata"].get, ("namespace", "name"))))) for key in faults]


def _new_pruners(old: Definition, new: Definition) -> list[Version]:
    """The versions whose schemas start to prune writes, with no webhook to convert to them."""
    if new.conversion != "None":
        return []
    moves = len(new.storage) == 1 and new.storage != old.storage
    return [each for each in new.versions.values() if (moves and each.storage) or is_newly_served(each, old)]


def _costs_data(fault: Fault, version: Version) -> bool:
    return fault.rule == PRUNED or (bool(version.storage) and fault.wrong_type)


def _new_faults(live: dict[str, Json], old: Definition, was: Version, new: Definition, now: Version) -> list[Fault]:
    """Only the faults that the object does not already have under the live schema."""
    faults = find_faults(live, now.schema, prunes=new.prunes)
    known = set(find_faults(live, was.schema, prunes=old.prunes)) if faults else set()
    return [fault for fault in faults if fault not in known]


def find_faults(live: dict[str, Json], schema: Schema, *, prunes: bool = True) -> list[Fault]:
    """What a write that changes nothing would lose or be refused for."""
    rules = {model.PRUNED: PRUNED, model.UNCHECKED: UNKNOWN}
    return [
        Fault(rules.get(each.kind, REFUSED), reduce(field_path, each.path, ""), each.message, each.kind == "type")
        for each in admit(live, of_object(schema), old=live, prunes=prunes)[1]
    ]


def _managed(live: dict[str, Json]) -> list[str]:
    return [each.get("apiVersion", "").rpartition("/")[2] for each in live["metadata"].get("managedFields") or ()]
