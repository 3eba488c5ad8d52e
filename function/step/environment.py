"""Selecting, sorting and merging EnvironmentConfigs, for every kind of step that loads them."""

from collections.abc import Iterable
from dataclasses import dataclass

from function.kube.objects import NAME
from function.step.notices import FatalError, Place
from function.step.required import Selector
from function.step.state import StepRun
from function.step.trace import Side
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, FieldPath
from function.values.hints import describe_type, name_some
from function.values.merge import overlay
from function.values.proto.wire import WireDocument
from function.values.work import spend

DATA = FieldPath.of("data")

_API_VERSION, _KIND = "apiextensions.crossplane.io/v1beta1", "EnvironmentConfig"


@dataclass(frozen=True, slots=True)
class ConfigLabel:
    place: Place
    key: str
    value: str | FieldPath
    optional: bool = False
    side: Side = Side.XR
    """What a path is read from."""


@dataclass(frozen=True, slots=True)
class ConfigSource:
    """Selects EnvironmentConfigs, by name or by labels."""

    place: Place
    name: str | None = None
    labels: tuple[ConfigLabel, ...] = ()
    least: int = 0
    most: int | None = None
    order: FieldPath | None = None
    """None if only one may match."""
    target: FieldPath = ROOT
    """Where in the environment their data goes."""


def requirement_name(index: int) -> str:
    return f"environment-config-{index}"


def selector_of(run: StepRun, source: ConfigSource, environment: Readable) -> Selector:
    spend(1 + len(source.labels))
    if source.name is not None:
        return Selector(_API_VERSION, _KIND, source.name)
    values = ((each.key, _value(each, run.xr if each.side is Side.XR else environment)) for each in source.labels)
    return Selector(_API_VERSION, _KIND, labels={key: value for key, value in values if value is not None})


def selects_nothing(selector: Selector) -> bool:
    """Such a selector must not be sent: with no labels, Crossplane would match every config."""
    return selector.labels == {}


def choose(
    run: StepRun, source: ConfigSource, selector: Selector, found: list[WireDocument], *, policy: str = ""
) -> list[WireDocument]:
    """The configs to merge, in order. `policy` is the input's field that would allow a single one to be missing."""
    problem = ""
    if len(found) < source.least:
        problem = f"{len(found)} found, and {source.least} needed" if source.order else "not found"
        problem += ". Create it" + (f', or set "{policy}: Optional".' if policy and not source.order else ".")
    elif len(found) > 1 and source.order is None:
        problem = f'{name_some(each.text(NAME) for each in found)} all match. Add a label, or write "mode: Multiple".'
    if problem:
        described = str(selector)
        if any(label.side is Side.ENVIRONMENT for label in source.labels):
            described = run.secrets().show(described, derived=True, text=str)
        raise FatalError.at(source.place, f"{described}: {problem}")
    return _ordered(found, source)[: source.most]


def merge_configs(data: dict[str, Json], source: ConfigSource, configs: Iterable[WireDocument]) -> dict[str, Json]:
    for config in configs:
        more = config.peek(DATA)
        if source.target is not ROOT:
            nested = Document({})
            try:
                nested.set(source.target, None if more is ABSENT else more)
            except ShapeError:
                message = "starts with an index, but the environment is a map. Start it with a name."
                raise FatalError.at((*source.place, "toFieldPath"), message) from None
            more = nested.data
        if type(more) is dict:
            data = overlay(data, more)
    return data


def _value(label: ConfigLabel, holder: Readable) -> str | None:
    if isinstance(label.value, str):
        return label.value
    value = holder.peek(label.value)
    if type(value) is str:
        return value
    if label.optional:
        return None
    found = "absent" if value is ABSENT else f"{describe_type(value)}, not a string"
    message = f'{label.side.owner}{label.value} is {found}. Set it, or write "fromFieldPathPolicy: Optional".'
    raise FatalError.at(label.place, message)


def _ordered(configs: list[WireDocument], source: ConfigSource) -> list[WireDocument]:
    if source.order is None:
        return configs
    values: list[Json] = [each.peek(source.order) for each in configs]
    kinds = {type(value) for value in values if value is not ABSENT and value is not None}
    if kinds not in (set(), {str}, {float}):
        message = f"the configs cannot be sorted by {source.order}: it must be a string in all, or a number in all."
        raise FatalError.at(source.place, message)
    zero = "" if str in kinds else 0.0
    ranks = [value if type(value) in kinds else zero for value in values]
    return [configs[index] for index in sorted(range(len(configs)), key=ranks.__getitem__)]
