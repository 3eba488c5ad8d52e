"""What replacing one CRD or XRD by another does to its objects and to their clients."""

from collections.abc import Iterator

from function.schema.upgrade.definition import Definition, Version, is_newly_served, read_definition
from function.schema.upgrade.fields import compare_schemas, lost_paths, prunes_something
from function.schema.upgrade.rules import Change, Site, from_to
from function.values import Json
from function.values.hints import name_some, quote

_IMMUTABLE_IN_XRD = ("names", "claimNames", "enforcedCompositionRef")
_SETTINGS_OF_XRD = ("defaultCompositionRef", "defaultCompositionRevisionSelector", "defaultCompositeDeletePolicy")
_RETIRE = "Keep it with served: false, and remove it once no client uses it."


def compare(old: dict[str, Json], new: dict[str, Json]) -> list[Change]:
    """The changes that are not safe, breaking ones first. Raises DefinitionError if either is no valid definition."""
    return compare_definitions(read_definition(old), read_definition(new))


def compare_definitions(old: Definition, new: Definition) -> list[Change]:
    changes = [*_lost_versions(old, new), *_identity(old, new), *_xrd(old, new), *_storage(old, new)]
    changes += _round_trips(old, new)
    for name, version in old.versions.items():
        if name in new.versions:
            changes += _version(new.name, version, new.versions[name])
    return sorted(dict.fromkeys(changes), key=lambda change: change.severity != "breaking")


def _in_spec(definition: Definition, *keys: str) -> Site:
    return Site(definition.name, "", ".".join(("spec", *keys)), ("spec", *keys))


def _lost_versions(old: Definition, new: Definition) -> Iterator[Change]:
    stored = set(old.stored)
    for name in dict.fromkeys([*old.stored, *old.versions]):
        if name in new.versions:
            continue
        site = Site(new.name, name, "", ("spec", "versions"))
        if name in stored:
            yield site.change(
                "stored-version-removed",
                f"new CRD removes version {name} that is listed as a stored version on the existing CRD. Keep it "
                "until every object is rewritten in another version and it is out of status.storedVersions.",
            )
        elif old.versions[name].served is False:
            message = "this unserved version is removed. Make sure that no object's managedFields name it."
            yield site.change("unserved-version-removed", message)
        else:
            yield site.change("served-version-removed", f"this served version is removed. {_RETIRE}")


def _identity(old: Definition, new: Definition) -> Iterator[Change]:
    for rule, keys, before, after in (
        ("scope-changed", ("scope",), old.scope, new.scope),
        ("name-changed", ("group",), old.group, new.group),
        ("name-changed", ("names", "kind"), old.names["kind"], new.names["kind"]),
        ("name-changed", ("names", "plural"), old.names["plural"], new.names["plural"]),
    ):
        if before and before != after:
            message = f"{from_to(before, after)} Revert it, or move the objects to a definition of another name."
            yield _in_spec(new, *keys).change(rule, message)
    if old.names["kind"] != new.names["kind"] or old.xrd or new.xrd:
        return
    for key in ("singular", "listKind"):
        if old.names[key] != new.names[key]:
            message = f"{from_to(old.names[key], new.names[key])} Update the clients that use it."
            yield _in_spec(new, "names", key).change("unclassified", message)
    for key in ("shortNames", "categories"):
        if lost := sorted(set(old.names[key]) - set(new.names[key])):
            yield _in_spec(new, "names", key).change("unclassified", f"loses {name_some(lost)}. Update the scripts.")


def _xrd(old: Definition, new: Definition) -> Iterator[Change]:
    if new.xrd and len(new.storage) != 1:
        message = f"{len(new.storage)} versions are referenceable. Set referenceable: true on exactly one."
        yield _in_spec(new, "versions").change("referenceable-version", message)
    if old.xrd and old.xrd.get("claimNames") and not (new.xrd or {}).get("claimNames"):
        message = f"{quote(old.xrd['claimNames'])} is removed, which strands or deletes every claim. Keep it."
        yield _in_spec(new, "claimNames").change("claim-names-removed", message)
    if not (old.xrd and new.xrd):
        if old.xrd or new.xrd:
            message = f"{from_to(*('an XRD' if each.xrd else 'a CRD' for each in (old, new)))} Deleting the old one"
            yield Site(new.name, "", "kind", ("kind",)).change("unclassified", f"{message} deletes its objects.")
        return
    yield from _xrd_settings(old.xrd, new.xrd, new)


def _xrd_settings(old: dict[str, Json], new: dict[str, Json], definition: Definition) -> Iterator[Change]:
    for key in _IMMUTABLE_IN_XRD:
        before, after = _filled(old.get(key)), _filled(new.get(key))
        if before and after:
            for part in sorted(before.keys() | after.keys()):
                reported = key == "names" and part in ("kind", "plural")
                if not reported and before.get(part) != after.get(part):
                    message = f"{from_to(before.get(part), after.get(part))} It is immutable: revert it."
                    yield _in_spec(definition, key, part).change("immutable-field-changed", message)
        elif key == "enforcedCompositionRef" and before != after:
            message = f"{from_to(before or None, after or None)} Check which Composition each XR will use."
            yield _in_spec(definition, key).change("unclassified", message)
    for key in _SETTINGS_OF_XRD:
        if old.get(key) != new.get(key):
            message = f"{from_to(old.get(key), new.get(key))} Check the objects that rely on it."
            yield _in_spec(definition, key).change("default-changed", message)
    keys, kept = old.get("connectionSecretKeys"), new.get("connectionSecretKeys")
    # An empty list lets every key through.
    if isinstance(kept, list) and not (isinstance(keys, list) and set(map(str, keys)) <= set(map(str, kept))):
        message = f"{from_to(keys, kept)} Check who reads the keys that are no longer published."
        yield _in_spec(definition, "connectionSecretKeys").change("unclassified", message)


def _storage(old: Definition, new: Definition) -> Iterator[Change]:
    if old.conversion != new.conversion:
        message = f"{from_to(old.conversion, new.conversion)} Check that every version still reads the same data."
        yield _in_spec(new, "conversion", "strategy").change("unclassified", message)
    if new.prunes and not old.prunes and any(prunes_something(each.schema) for each in new.versions.values()):
        yield _in_spec(new, "preserveUnknownFields").change(
            "preserve-unknown-fields-removed",
            f"{from_to(True, False)} Fields that the schema lacks are lost at the next write. Declare them all first.",
        )
    if old.storage == new.storage or not old.storage:
        return
    if len(new.storage) != 1:
        # A document that never mentions storage is incomplete, and says nothing of a move.
        if not new.xrd and any(each.storage is not None for each in new.versions.values()):
            message = f"{len(new.storage)} versions have storage: true. Set it on exactly one."
            yield _in_spec(new, "versions").change("unclassified", message)
        return
    before, after = old.versions[old.storage[0]], new.versions[new.storage[0]]
    message = f"the storage version {from_to(before.name, after.name)} Rewrite every object before removing the old."
    site = Site(new.name, after.name, "", after.place)
    if new.conversion == "None":
        if lost := list(lost_paths(before.schema, after.schema)):
            message += f" Without a conversion webhook, each write or rewrite of an object loses {name_some(lost)}."
        differences = compare_schemas(before.schema, after.schema, site)
        if retyped := [each.path for each in differences if each.rule == "type-changed" and each.path not in lost]:
            message += f" Nothing converts {name_some(retyped)} to the new type."
    yield site.change("storage-version-moved", message)


def _round_trips(old: Definition, new: Definition) -> Iterator[Change]:
    """Without a webhook, a write is pruned to the version that it names, and then to the storage version."""
    if new.conversion != "None" or not new.prunes or len(new.storage) != 1:
        return
    storage = new.versions[new.storage[0]]
    moved = bool(old.storage) and old.storage != new.storage
    for version in new.versions.values():
        if version is storage or not (is_newly_served(version, old) or (moved and version.served)):
            continue
        site, advice = Site(new.name, version.name, "", version.place), "Declare the same fields, or add a webhook."
        if lost := list(lost_paths(storage.schema, version.schema)):
            message = f"a write through this version erases {name_some(lost)}, which {storage.name} stores. {advice}"
            yield site.change("version-loses-fields", message)
        # The move's own finding names what the old storage version loses.
        is_named = version.name in old.storage and version.schema == old.versions[version.name].schema
        if not is_named and (lost := list(lost_paths(version.schema, storage.schema))):
            message = f"objects are stored as {storage.name}, which drops {name_some(lost)}. {advice}"
            yield site.change("version-loses-fields", message)


def _version(definition: str, old: Version, new: Version) -> Iterator[Change]:
    site = Site(definition, new.name, "", new.place)
    if old.served and not new.served:
        message = f"served {from_to(True, new.served)} Its clients fail: move them to another version first."
        yield site.change("version-unserved", message, "served")
    for key in ("status", "scale"):
        before, after = old.subresources.get(key), new.subresources.get(key)
        if before != after and (before is not None or key == "status"):
            message = f"the {key} subresource {from_to(before, after)} Check the controllers that write it."
            yield site.change("unclassified", message, "subresources", key)
    if lost := sorted(set(old.selectable) - set(new.selectable)):
        message = f"selectableFields loses {name_some(lost)}. Check the clients that select by it."
        yield site.change("unclassified", message, "selectableFields")
    yield from compare_schemas(old.schema, new.schema, Site(definition, new.name, "", new.schema_place))


def _filled(value: Json) -> dict[str, Json]:
    return {key: each for key, each in value.items() if each} if isinstance(value, dict) else {}
