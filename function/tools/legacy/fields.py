"""The fields of a Crossplane 1.17 Composition. Its API server dropped any other, so they never had an effect."""

from collections.abc import Iterator
from typing import TypeAlias

from function.tools.files.documents import Document

Fields: TypeAlias = dict[str, "Fields | None"]
"""The fields of a map, or of each map in a list. None stands for a value that is not looked into."""


def fields_of(names: str = "", **nested: Fields) -> Fields:
    return {**dict.fromkeys(names.split()), **nested}


_TRANSFORM = fields_of(
    "type map",
    convert=fields_of("toType format"),
    match=fields_of("fallbackTo fallbackValue", patterns=fields_of("type literal regexp result")),
    math=fields_of("type multiply clampMin clampMax"),
    string=fields_of("type fmt convert trim", regexp=fields_of("match group"), join=fields_of("separator")),
)
_ENVIRONMENT_PATCH = fields_of(
    "type fromFieldPath toFieldPath",
    combine=fields_of("strategy", variables=fields_of("fromFieldPath"), string=fields_of("fmt")),
    policy=fields_of("fromFieldPath", mergeOptions=fields_of("keepMapValues appendSlice")),
    transforms=_TRANSFORM,
)
_PATCH = _ENVIRONMENT_PATCH | fields_of("patchSetName")
_SELECTOR = fields_of(
    "mode minMatch maxMatch sortByFieldPath",
    matchLabels=fields_of("type key value valueFromFieldPath fromFieldPathPolicy"),
)
_TEMPLATE = fields_of(
    "name base",
    patches=_PATCH,
    connectionDetails=fields_of("name type value fromConnectionSecretKey fromFieldPath"),
    readinessChecks=fields_of("type fieldPath matchString matchInteger", matchCondition=fields_of("type status")),
)

COMPOSITION = fields_of(
    "apiVersion kind metadata",
    spec=fields_of(
        "mode pipeline writeConnectionSecretsToNamespace publishConnectionDetailsWithStoreConfigRef",
        compositeTypeRef=fields_of("apiVersion kind"),
        environment=fields_of(
            "defaultData",
            environmentConfigs=fields_of("type", ref=fields_of("name"), selector=_SELECTOR),
            patches=_ENVIRONMENT_PATCH,
            policy=fields_of("resolution resolve"),
        ),
        patchSets=fields_of("name", patches=_PATCH),
        resources=_TEMPLATE,
    ),
)
METADATA = fields_of(
    "name generateName namespace labels annotations finalizers ownerReferences managedFields uid resourceVersion "
    "generation selfLink creationTimestamp deletionTimestamp deletionGracePeriodSeconds"
)


def unknown_fields(part: Document, known: Fields) -> Iterator[tuple[Document, Fields]]:
    """Each field that the API server dropped, with the fields that it knew in that place."""
    if isinstance(part.value, list):
        for item in part.items():
            yield from unknown_fields(item, known)
    elif isinstance(part.value, dict):
        for key in part.value:
            if key not in known:
                yield part.at(key), known
            elif inner := known[key]:
                yield from unknown_fields(part.at(key), inner)
