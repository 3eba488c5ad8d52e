"""Compiling `required` and `environment.environmentConfigs`."""

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_condition
from function.compose.compiler.interpolation import compile_text
from function.compose.compiler.readiness import compile_check
from function.compose.plan.expressions import Constant, ListOf, Reads
from function.compose.plan.sources import Requirement
from function.input import sources as model
from function.input.patches import SOURCE_POLICIES
from function.input.sources import RequiredResource
from function.step.environment import ConfigLabel, ConfigSource
from function.step.notices import Place
from function.step.trace import Side
from function.values.fieldpath import ROOT, WILDCARD, FieldPath


def compile_requirement(compiler: Compiler, place: Place, spec: RequiredResource) -> Requirement:
    for written_as, value in (("apiVersion", spec.api_version), ("kind", spec.kind)):
        if not value:
            compiler.missing((*place, written_as))
    if spec.match_name is None and spec.match_labels is None:
        compiler.missing((*place, "matchName"), advice="Add it, or matchLabels.")
    elif spec.match_name is not None and spec.match_labels is not None:
        compiler.invalid((*place, "matchLabels"), "cannot go with matchName. Remove one of them.")
    if spec.min_match is not None and (spec.match_labels is None or spec.min_match < 0):
        compiler.invalid((*place, "minMatch"), "needs matchLabels, and cannot be negative.")
    first, checks = len(compiler.expressions), enumerate(spec.readiness_checks)
    condition = compile_condition(compiler, place, spec.condition)
    labels = sorted((spec.match_labels or {}).items())
    written: list[tuple[Place, str]] = [
        (("apiVersion",), spec.api_version),
        (("kind",), spec.kind),
        (("matchName",), spec.match_name or ""),
        (("namespace",), spec.namespace or ""),
        *((("matchLabels", key), text) for key, value in labels for text in (key, value)),
    ]
    texts = [compile_text(compiler, (*place, *at), text) for at, text in written]
    return Requirement(
        place=place,
        texts=ListOf(tuple(texts)),
        selects_many=spec.match_labels is not None,
        has_namespace=spec.namespace is not None,
        literal_namespace=isinstance(texts[3], Constant),
        condition=condition,
        min_match=spec.min_match or 0,
        reads=Reads.union(each.reads for each in compiler.expressions[first:]),
        readiness_checks=tuple(
            compile_check(compiler.corrected(), (*place, "readinessChecks", i), c) for i, c in checks
        ),
    )


def compile_sources(compiler: Compiler, spec: model.Environment) -> tuple[ConfigSource, ...]:
    resolution = spec.policy.resolution if spec.policy else "Required"
    compiler.choose(("environment", "policy", "resolution"), "policy", resolution, SOURCE_POLICIES)
    return tuple(
        _source(compiler, ("environment", "environmentConfigs", index), config, optional=resolution == "Optional")
        for index, config in enumerate(spec.environment_configs)
    )


def _source(compiler: Compiler, place: Place, spec: model.EnvironmentConfig, *, optional: bool) -> ConfigSource:
    compiler.choose((*place, "type"), "source type", spec.type, model.SOURCE_TYPES)
    target = _path(compiler, (*place, "toFieldPath"), spec.to_field_path or "")
    if target.segments and (isinstance(target.segments[0], int) or WILDCARD in target.segments):
        compiler.invalid((*place, "toFieldPath"), "must start with a name, and cannot have [*].")
    if spec.type != "Selector":
        if not spec.ref or not spec.ref.name:
            advice = 'Add it, or write "type: Selector".' if spec.selector else "Add it, with a name."
            compiler.missing((*place, "ref"), "by a Reference", advice)
        return ConfigSource(place, name=spec.ref.name if spec.ref else "", least=0 if optional else 1, target=target)
    selector, at = spec.selector, (*place, "selector")
    if selector is None:
        compiler.missing(at, "by a Selector")
        return ConfigSource(place)
    compiler.choose((*at, "mode"), "mode", selector.mode, model.SELECTOR_MODES)
    labels = tuple(_label(compiler, (*at, "matchLabels", i), each) for i, each in enumerate(selector.match_labels))
    if selector.mode == "Single":
        return ConfigSource(place, labels=labels, least=0 if optional else 1, target=target)
    if (selector.max_match or 0) < 0:
        compiler.invalid((*at, "maxMatch"), "cannot be negative.")
    order = _path(compiler, (*at, "sortByFieldPath"), selector.sort_by_field_path)
    return ConfigSource(
        place, labels=labels, least=selector.min_match or 0, most=selector.max_match, order=order, target=target
    )


def _label(compiler: Compiler, place: Place, spec: model.ConfigLabel) -> ConfigLabel:
    compiler.choose((*place, "type"), "label type", spec.type, model.LABEL_TYPES)
    compiler.choose((*place, "fromFieldPathPolicy"), "policy", spec.from_field_path_policy, SOURCE_POLICIES)
    if not spec.key:
        compiler.missing((*place, "key"))
    if spec.type == "Value":
        if spec.value is None:
            compiler.missing((*place, "value"), "by a Value label")
        return ConfigLabel(place, spec.key, spec.value or "")
    if not spec.value_from_field_path:
        compiler.missing((*place, "valueFromFieldPath"), advice='Add it, or write "type: Value".')
    path = _path(compiler, (*place, "valueFromFieldPath"), spec.value_from_field_path or "")
    side = Side.ENVIRONMENT if spec.type == "FromEnvironmentFieldPath" else Side.XR
    return ConfigLabel(place, spec.key, path, optional=spec.from_field_path_policy == "Optional", side=side)


def _path(compiler: Compiler, place: Place, text: str) -> FieldPath:
    path = compiler.corrected().path(place, text)
    return path if isinstance(path, FieldPath) else ROOT
