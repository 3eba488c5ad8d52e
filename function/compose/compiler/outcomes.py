"""Compiling `validations` and `statusConditions`."""

import re

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_expression
from function.compose.compiler.interpolation import compile_text
from function.compose.plan.expressions import Constant, Expression, Reads, Text
from function.compose.plan.outcomes import StatusCondition, Validation
from function.input import outcomes as model
from function.kube.crossplane import COMPOSED_CONDITION, SYSTEM_CONDITIONS
from function.step.notices import Place
from function.values.hints import quote

_CONDITION_TYPE = re.compile(r"([a-z0-9][a-z0-9.-]{0,252}/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?", re.ASCII)


def compile_validation(compiler: Compiler, place: Place, spec: model.Validation) -> Validation:
    compiler.choose((*place, "action"), "action", spec.action, model.ACTIONS)
    expression = _expression(compiler, (*place, "expression"), spec.expression)
    if spec.action == "Fail" and expression.reads & (Reads.RESOURCES | Reads.STATUS):
        compiler.invalid(
            expression.place,
            "reads resources, connections or the XR's status. A failure applies nothing, "
            'so it could block its own cure. Write "action: Warn", or use statusConditions.',
        )
    return Validation(place, expression, _text(compiler, (*place, "message"), spec.message), spec.action == "Fail")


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
    # Users write a constant status as Kubernetes does.
    return compile_expression(
        compiler, place, {None: "true", "True": "true", "False": "false"}.get(source, source or "")
    )


def _text(compiler: Compiler, place: Place, written: str | None) -> Constant | Text | None:
    return compile_text(compiler, place, written) if written else None
