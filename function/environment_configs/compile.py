"""Compiling the input. function-environment-configs ignores some mistakes, and meets others only while running."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from google.protobuf.struct_pb2 import Struct

from function.input import sources as model
from function.input.companions import ConfigsSpec, EnvironmentConfigsInput
from function.input.parse import parse_as
from function.input.patches import SOURCE_POLICIES
from function.step.environment import ConfigLabel, ConfigSource
from function.step.notices import Mistake, Place
from function.step.trace import Side
from function.values import Json
from function.values.errors import BadSyntaxError
from function.values.fieldpath import ROOT, FieldPath, parse_path
from function.values.hints import name_some, quote
from function.values.proto.structs import from_struct
from function.values.work import spend

_MISTAKE_WORK = 20


@dataclass(frozen=True, slots=True)
class Source:
    """With the mistake, if any, that is fatal once Crossplane has answered, a config is found, or one is merged."""

    index: int
    configs: ConfigSource
    if_answered: Mistake | None = None
    if_found: Mistake | None = None
    if_merged: Mistake | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    mistakes: tuple[Mistake, ...]
    sources: tuple[Source, ...] | None
    """None if the input has no list of them. Then the step does nothing."""
    defaults: dict[str, Json]


def compile_input(struct: Struct) -> Plan:
    parsed, field_errors = parse_as(EnvironmentConfigsInput, from_struct(struct))
    if field_errors:
        return Plan(tuple(Mistake(error.place, error.message) for error in field_errors), None, {})
    spec, compiler = parsed.spec or ConfigsSpec.model_construct(), _Compiler()
    resolution = spec.policy.resolution if spec.policy else ""
    compiler.unknown(("spec", "policy", "resolution"), resolution, SOURCE_POLICIES)
    compiled = (
        compiler.source(index, each, optional=resolution == "Optional")
        for index, each in enumerate(spec.environment_configs)
    )
    sources = tuple(filter(None, compiled)) if "environment_configs" in spec.model_fields_set else None
    return Plan(tuple(compiler.mistakes), sources, spec.default_data or {})


class _Compiler:
    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []

    def source(self, index: int, spec: model.EnvironmentConfig, *, optional: bool) -> Source | None:
        place: Place = ("spec", "environmentConfigs", index)
        counts = {"minMatch": spec.selector.min_match, "maxMatch": spec.selector.max_match} if spec.selector else {}
        for key in (key for key, count in counts.items() if (count or 0) < 0):
            self._record(Mistake((*place, "selector", key), "cannot be negative."))
        if self.unknown((*place, "type"), spec.type, model.SOURCE_TYPES):
            return None
        target, bad_target = self._path((*place, "toFieldPath"), spec.to_field_path or "")
        if spec.type != "Selector":
            if spec.ref is None:
                self._missing((*place, "ref"), "by a Reference")
                return None
            configs = ConfigSource(place, spec.ref.name, least=0 if optional else 1, target=target)
            return Source(index, configs, if_merged=bad_target)
        selector, at = spec.selector, (*place, "selector")
        if selector is None:
            self._missing(at, "by a Selector")
            return None
        labels = (self._label((*at, "matchLabels", i), each) for i, each in enumerate(selector.match_labels))
        configs = ConfigSource(place, labels=tuple(filter(None, labels)), least=1, target=target)
        bad_mode, bad_order = self.unknown((*at, "mode"), selector.mode, model.SELECTOR_MODES), None
        if selector.mode == "Multiple":
            order, bad_order = self._path((*at, "sortByFieldPath"), selector.sort_by_field_path or "metadata.name")
            configs = replace(configs, least=selector.min_match or 0, most=selector.max_match, order=order)
        return Source(index, configs, bad_mode, bad_order, bad_target)

    def unknown(self, place: Place, value: str, choices: Collection[str]) -> Mistake | None:
        if not value or value in choices:
            return None
        message = f"unknown value {quote(value)}. Use one of {name_some(choices)}."
        return self._record(Mistake(place, message, deferred=True))

    def _label(self, place: Place, spec: model.ConfigLabel) -> ConfigLabel | None:
        if self.unknown((*place, "type"), spec.type, model.LABEL_TYPES):
            return None
        if spec.type == "Value":
            if spec.value is None:
                self._missing((*place, "value"), "by a Value label")
            return ConfigLabel(place, spec.key, spec.value or "")
        self.unknown((*place, "fromFieldPathPolicy"), spec.from_field_path_policy, SOURCE_POLICIES)
        optional, at = spec.from_field_path_policy == "Optional", (*place, "valueFromFieldPath")
        if spec.value_from_field_path is None:
            self._missing(at, "unless the label's type is Value")
        path, mistake = self._path(at, spec.value_from_field_path or "", deferred=optional)
        side = Side.ENVIRONMENT if spec.type == "FromEnvironmentFieldPath" else Side.XR
        return None if mistake else ConfigLabel(place, spec.key, path, optional, side)

    def _path(self, place: Place, text: str, *, deferred: bool = True) -> tuple[FieldPath, Mistake | None]:
        try:
            path = parse_path(text)
        except BadSyntaxError as error:
            return ROOT, self._record(Mistake(place, str(error), deferred))
        # Each level of a path holds the text of those above it.
        spend(len(path.segments) * (2 + len(text) // 32))
        return path, None

    def _missing(self, place: Place, why: str) -> None:
        self._record(Mistake(place, f"is required {why}. Add it.", absence=True))

    def _record(self, mistake: Mistake) -> Mistake:
        spend(_MISTAKE_WORK)
        self.mistakes.append(mistake)
        return mistake
