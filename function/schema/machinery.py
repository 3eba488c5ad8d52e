"""The fields and printer columns that Crossplane adds to every XR and claim. Each call returns fresh values."""

from function.values import Json

NAMESPACED, CLUSTER, LEGACY = SCOPES = ("Namespaced", "Cluster", "LegacyCluster")

FORMER_FIELDS = ("environmentConfigRefs", "publishConnectionDetailsTo")
"""What Crossplane 1 also added to a spec."""

Fields = dict[str, Json]


def composite_spec(scope: str, update_policy: str) -> Fields:
    optional = ("name",) if scope == NAMESPACED else ("name", "namespace")
    fields = _choice_of_composition(update_policy)
    fields["resourceRefs"] = _list(_strings("apiVersion", "kind", optional=optional), "atomic")
    if scope != LEGACY:
        description = "Configures how Crossplane will reconcile this composite resource"
        return {"crossplane": {"type": "object", "description": description, "properties": fields}}
    return fields | {
        "claimRef": _strings("apiVersion", "kind", "namespace", "name"),
        "writeConnectionSecretToRef": _strings("name", "namespace"),
    }


def claim_spec(delete_policy: str) -> Fields:
    return _choice_of_composition("") | {
        "compositeDeletePolicy": _one_of("Background", "Foreground", default=delete_policy),
        "resourceRef": _strings("apiVersion", "kind", "name"),
        "writeConnectionSecretToRef": _strings("name"),
    }


def status(scope: str) -> Fields:
    condition = _strings("lastTransitionTime", "reason", "status", "type", optional=("message",))
    condition["properties"] |= {
        "lastTransitionTime": _time(),
        "observedGeneration": {"type": "integer", "format": "int64"},
    }
    about = {"description": "Conditions of the resource.", "x-kubernetes-list-map-keys": ["type"]}
    fields = {"conditions": _list(condition, "map") | about}
    if scope == LEGACY:
        fields["connectionDetails"] = {"type": "object", "properties": {"lastPublishedTime": _time()}}
        fields["claimConditionTypes"] = _list({"type": "string"}, "set")
    return fields


def composite_columns(scope: str) -> list[Json]:
    home = ".spec" if scope == LEGACY else ".spec.crossplane"
    return _columns(
        _column("COMPOSITION", f"{home}.compositionRef.name"),
        _column("COMPOSITIONREVISION", f"{home}.compositionRevisionRef.name") | {"priority": 1},
    )


def claim_columns() -> list[Json]:
    return _columns(_column("CONNECTION-SECRET", ".spec.writeConnectionSecretToRef.name"))


def _choice_of_composition(update_policy: str) -> Fields:
    fields = {"compositionUpdatePolicy": _one_of("Automatic", "Manual", default=update_policy)}
    for chosen in ("composition", "compositionRevision"):
        labels = {"type": "object", "additionalProperties": {"type": "string"}}
        fields[f"{chosen}Ref"] = _strings("name")
        fields[f"{chosen}Selector"] = _strings("matchLabels") | {"properties": {"matchLabels": labels}}
    return fields


def _strings(*required: str, optional: tuple[str, ...] = ()) -> Fields:
    properties = {name: {"type": "string"} for name in required + optional}
    return {"type": "object", "required": list(required), "properties": properties}


def _one_of(*choices: str, default: str) -> Fields:
    return {"type": "string", "enum": list(choices)} | ({"default": default} if default else {})


def _list(items: Fields, list_type: str) -> Fields:
    return {"type": "array", "items": items, "x-kubernetes-list-type": list_type}


def _time() -> Fields:
    return {"type": "string", "format": "date-time"}


def _columns(*own: Fields) -> list[Json]:
    health = [_column(name.upper(), f".status.conditions[?(@.type=='{name}')].status") for name in ("Synced", "Ready")]
    return [*health, *own, _column("AGE", ".metadata.creationTimestamp") | {"type": "date"}]


def _column(name: str, path: str) -> Fields:
    return {"name": name, "type": "string", "jsonPath": path}
