"""The fields of a Crossplane 1.17 Composition. Its API server dropped any other, so they never had an effect."""

from collections.abc import Iterator
from typing import TypeAlias

from function.tools.files.documents import Document

Fields: TypeAlias = dict[str, "Fields | None"]
"""The fields of a map, or of each map in a list. None stands for a value that is not looked into."""


def _fields(names: str = "", **nested: Fields) -> Fields:
    return {**dict.fromkeys(names.split()), **nested}


_TRANSFORM = _fields(
    "type map",
    convert=_fields("toType format"),
    match=_fields("fallbackTo fallbackValue", patterns=_fields("type literal regexp result")),
    math=_fields("type multiply clampMin clampMax"),
    string=_fields("type fmt convert trim", regexp=_fields("match group"), join=_fields("separator")),
)
_ENVIRONMENT_PATCH = _fields(
    "type fromFieldPath toFieldPath",
    combine=_fields("strategy", variables=_fields("fromFieldPath"), string=_fields("fmt")),
    policy=_fields("fromFieldPath", mergeOptions=_fields("keepMapValues appendSlice")),
    transforms=_TRANSFORM,
)
_PATCH = _ENVIRONMENT_PATCH | _fields("patchSetName")
_SELECTOR = _fields(
    "mode minMatch maxMatch sortByFieldPath",
    matchLabels=_fields("type key value valueFromFieldPath fromFieldPathPolicy"),
)
_TEMPLATE = _fields(
    "name base",
    patches=_PATCH,
    connectionDetails=_fields("name type value fromConnectionSecretKey fromFieldPath"),
    readinessChecks=_fields("type fieldPath matchString matchInteger", matchCondition=_fields("type status")),
)

COMPOSITION = _fields(
    "apiVersion kind metadata",
    spec=_fields(
        "mode pipeline writeConnectionSecretsToNamespace publishConnectionDetailsWithStoreConfigRef",
        compositeTypeRef=_fields("apiVersion kind"),
        environment=_fields(
            "defaultData",
            environmentConfigs=_fields("type", ref=_fields("name"), selector=_SELECTOR),
            patches=_ENVIRONMENT_PATCH,
            policy=_fields("resolution resolve"),
        ),
        patchSets=_fields("name", patches=_PATCH),
        resources=_TEMPLATE,
    ),
)
METADATA = _fields(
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
