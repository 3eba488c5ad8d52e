"""Checking a step against the Function that it names."""

from collections.abc import Iterator

from function.input.resources import HEADERS, OUR_HEADER
from function.tools.analysis import rules
from function.tools.analysis.repository import Repository
from function.tools.files.documents import Document
from function.tools.legacy.draft import maps
from function.tools.legacy.fields import fields_of, unknown_fields
from function.tools.pipeline.composition import Step
from function.tools.report.findings import Finding
from function.values.hints import quote, suggest

PATCH_AND_TRANSFORM = "function-patch-and-transform"
GO_TEMPLATING = "function-go-templating"
AUTO_READY = "function-auto-ready"
BY_GROUP = {
    "gotemplating.fn.crossplane.io": GO_TEMPLATING,
    "autoready.fn.crossplane.io": AUTO_READY,
    "environmentconfigs.fn.crossplane.io": "function-environment-configs",
}

# The input of function-patch-and-transform at 55116ae. Whatever else Patchwork takes is an addition.
_PATCH = fields_of(
    "type fromFieldPath toFieldPath",
    combine=fields_of("strategy", variables=fields_of("fromFieldPath"), string=fields_of("fmt")),
    policy=fields_of("fromFieldPath toFieldPath"),
    transforms=fields_of("type map match math string convert"),
)
_INPUT = fields_of(
    "apiVersion kind metadata",
    environment=fields_of(patches=_PATCH),
    patchSets=fields_of("name", patches=_PATCH),
    resources=fields_of(
        "name base",
        patches=_PATCH | fields_of("patchSetName"),
        connectionDetails=fields_of("name type value fromConnectionSecretKey fromFieldPath"),
        readinessChecks=fields_of("type fieldPath matchString matchInteger matchCondition"),
    ),
    writeConnectionSecretToRef=fields_of("name namespace", patches=_PATCH),
)


def check_function(step: Step, repository: Repository) -> Iterator[Finding]:
    name, written = step.document.at("functionRef", "name"), step.document.at("input")
    if repository.lacks(step.function):
        message = f"no Function among the files is called {quote(step.function)}."
        yield Finding(rules.UNKNOWN_FUNCTION, name.location, message + suggest(step.function, repository.packages))
    package = repository.upstream(step.function)
    meant = PATCH_AND_TRANSFORM if written.at("apiVersion").value in HEADERS else BY_GROUP.get(written.group)
    if package not in (PATCH_AND_TRANSFORM, *BY_GROUP.values()):
        return
    if meant and meant != package:
        faults = [(name, f"does not run an input written for {meant}")]
    else:
        faults = list(_additions(written)) if package == PATCH_AND_TRANSFORM else []
    for part, what in faults:
        message = f"this step runs on {package}, which {what}. Point the step at Patchwork."
        yield Finding(rules.WRONG_FUNCTION, part.location, message)


def _additions(written: Document) -> Iterator[tuple[Document, str]]:
    if written.at("apiVersion").value == OUR_HEADER:
        yield written.at("apiVersion"), "ignores Patchwork's header and keeps its own behaviour"
    for part, _ in unknown_fields(written, _INPUT):
        yield part, f"has no field {quote(part.path[-1])} here"
    environment, resources = written.at("environment"), maps(written.at("resources"))
    for patch in maps(environment.at("patches")):
        if patch.at("type").value in ("CombineFromEnvironment", "CombineToEnvironment"):
            yield patch.at("type"), f"from v0.3 on refuses {patch.at('type').value} in environment.patches"
    for detail in (each for resource in resources for each in maps(resource.at("connectionDetails"))):
        for key in ("name", "type"):
            if not detail.at(key).value:
                yield detail, f"refuses a connection detail with no {key}"
    for owner in (environment, written.at("writeConnectionSecretToRef"), *maps(written.at("patchSets")), *resources):
        for transform in (each for patch in maps(owner.at("patches")) for each in maps(patch.at("transforms"))):
            yield from _in_transform(transform)


def _in_transform(transform: Document) -> Iterator[tuple[Document, str]]:
    kind = transform.at("type").value
    if kind in ("string", "math") and transform.at(kind).value and not transform.at(kind, "type").value:
        yield transform.at(kind), f"refuses a transform with no {kind}.type"
    for pattern in maps(transform.at("match", "patterns")) if kind == "match" else ():
        if not pattern.at("type").value:
            yield pattern, "refuses a pattern with no type"
