"""Finding the expressions that fail for a valid XR, because they need a field that it may omit."""

from collections.abc import Iterator

from function.compose.plan.expressions import Expression, Reads
from function.compose.plan.plan import Plan
from function.schema.keywords import RULES, Path
from function.step.notices import Place
from function.tools.analysis import rules
from function.tools.analysis.context import StepCheck
from function.tools.analysis.plan.expressions import conditions_of, patches_of
from function.tools.schemas.shapes import NoSuchPath, follow
from function.values.fieldpath import WILDCARD, format_path

_SET_BY_CROSSPLANE = (
    "crossplane",
    "claimRef",
    "compositionRef",
    "compositionRevisionRef",
    "compositionUpdatePolicy",
    "resourceRefs",
)
# These apply to resources that have conditions of their own.
_SHARED = ("patchSets", "defaults", "mutations")


def check_optional_fields(check: StepCheck, earlier: list[Plan]) -> None:
    guards = list(_guards(check))
    validated = {
        str(segment)
        for plan in earlier
        for validation in plan.validations
        for reference in validation.expression.program.references
        for segment in reference.path
    }
    for expression, inferred in check.inferred.items():
        if not inferred.optional_reads or not _is_fatal(expression):
            continue
        place = expression.place
        applying = (names for scope, names in guards if place[0] in _SHARED or place[: len(scope)] == scope)
        tested = inferred.tested.union(validated, *applying)
        for where, path in sorted(inferred.optional_reads, key=str):
            if tested.isdisjoint((path[-1], WILDCARD)) and not _may_be_ensured(check, path):
                message = (
                    f"the XRD neither requires {format_path(path)} nor gives it a default, so this is fatal for an XR "
                    "without it. Read it with .? and orValue(), or test it with has()."
                )
                check.report(rules.OPTIONAL_FIELD, where, message)


def _guards(check: StepCheck) -> Iterator[tuple[Place, set[str]]]:
    """The part of the input that each guard covers, and the fields that it tests."""
    plan = check.plan
    scopes: dict[Expression, Place] = {each: each.place[:-1] for each in conditions_of(plan)}
    scopes |= {each.expression: () if each.fails else each.place for each in plan.validations}
    scopes |= {each.expression: each.place for each in patches_of(plan) if each.expression}
    scopes |= {each: each.place[:2] for each in plan.expressions if each.place[2:4] == ("forEach", "items")}
    for patch in patches_of(plan):
        yield patch.place, {str(segment) for path in patch.from_paths for segment in path.segments}
    for expression, scope in scopes.items():
        if expression in check.inferred:
            # Whether another resource exists may depend on any field.
            indirect = expression.reads & Reads.RESOURCES and expression.place[-1] in ("condition", "$if")
            yield scope, {WILDCARD} if indirect else check.inferred[expression].tested


def _is_fatal(expression: Expression) -> bool:
    """A variable fails only where it is read, and a readiness check is just unmet."""
    return expression.place[0] != "variables" and expression.place[2:3] != ("readinessChecks",)


def _may_be_ensured(check: StepCheck, path: Path) -> bool:
    """Whether Crossplane sets the field, or the schema may require it by other means than `required`."""
    for depth in range(len(path)):
        shape = follow(check.xr.shape, path[:depth], wildcards=True)
        if isinstance(shape, NoSuchPath) or (depth == len(path) - 1 and shape.get("minProperties")):
            return True
        if any(str(path[-1]) in str(shape.get(key, "")) for key in (RULES, "oneOf", "anyOf", "allOf")):
            return True
    return path[1] in _SET_BY_CROSSPLANE
