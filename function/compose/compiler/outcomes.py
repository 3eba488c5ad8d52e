"""Compiling `validations` and `statusConditions`."""

import re
from collections.abc import Mapping, Sequence

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_expression
from function.compose.compiler.following import read_through
from function.compose.compiler.interpolation import compile_text
from function.compose.plan.expressions import Constant, Expression, Reads, Text
from function.compose.plan.outcomes import StatusCondition, Validation
from function.compose.plan.reads import ENVIRONMENT
from function.compose.plan.resources import Template
from function.compose.plan.sources import Requirement
from function.input import outcomes as model
from function.kube.crossplane import COMPOSED_CONDITION, SYSTEM_CONDITIONS
from function.step.notices import Place
from function.step.trace import Side
from function.values.fieldpath import format_path
from function.values.hints import quote

# Users write a constant status as Kubernetes does.
_CONSTANTS = {"True": "true", "False": "false", "Unknown": "'Unknown'"}
_CONDITION_TYPE = re.compile(r"([a-z0-9][a-z0-9.-]{0,252}/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?", re.ASCII)


def compile_validation(compiler: Compiler, place: Place, spec: model.Validation) -> Validation:
    compiler.choose((*place, "action"), "action", spec.action, model.ACTIONS)
    expression = _expression(compiler, (*place, "expression"), spec.expression)
    return Validation(place, expression, _text(compiler, (*place, "message"), spec.message), spec.action == "Fail")


def refuse_self_blocking(
    compiler: Compiler, validation: Validation, required: Mapping[str, Requirement], templates: Sequence[Template]
) -> None:
    """A Fail validation holds back resources, so it must not depend on them."""
    written = [p.to_path.segments for each in templates for p in each.patches if p.target is Side.ENVIRONMENT]
    for expression in read_through(compiler, [validation.expression], required):
        paths = [each.path for each in expression.program.references if each.variable == ENVIRONMENT and each.path]
        if expression.reads & (Reads.RESOURCES | Reads.STATUS):
            what = "resources, connections or the XR's status"
        elif any(path[: len(target)] == target for path in paths for target in written):
            what = "a part of the environment that a resource's patch writes later"
        else:
            continue
        through = "" if expression is validation.expression else f", through {format_path(expression.place)}"
        compiler.invalid(
            validation.expression.place,
            f"reads {what}{through}. A failure applies nothing, "
            'so it could block its own cure. Write "action: Warn", or use statusConditions.',
        )
        return


def compile_conditions(compiler: Compiler, specs: list[model.StatusCondition]) -> tuple[StatusCondition, ...]:
    conditions: dict[str, StatusCondition] = {}
    for index, spec in enumerate(specs):
        place: Place = ("statusConditions", index)
        compiler.check_name((*place, "type"), spec.type, conditions)
        if spec.type in (*SYSTEM_CONDITIONS, COMPOSED_CONDITION):
            owner = "Patchwork" if spec.type == COMPOSED_CONDITION else "Crossplane"
            compiler.invalid((*place, "type"), f"{owner} sets {spec.type} itself. Use another, such as App{spec.type}.")
        elif spec.type and not _CONDITION_TYPE.fullmatch(spec.type):
            compiler.invalid((*place, "type"), f"{quote(spec.type)} must be one word, such as DatabaseReady.")
        compiler.choose((*place, "target"), "target", spec.target, model.TARGETS)
        conditions[spec.type] = StatusCondition(
            place,
            spec.type,
            _expression(compiler, (*place, "status"), spec.status),
            _text(compiler, (*place, "reason"), spec.reason),
            _text(compiler, (*place, "message"), spec.message),
            for_claim=spec.target == "CompositeAndClaim",
        )
    return tuple(conditions.values())


def _expression(compiler: Compiler, place: Place, source: str | None) -> Expression:
    if source is None:
        compiler.missing(place)
    return compile_expression(compiler, place, "true" if source is None else _CONSTANTS.get(source, source))


def _text(compiler: Compiler, place: Place, written: str | None) -> Constant | Text | None:
    return compile_text(compiler, place, written) if written else None
