"""Building the environment from EnvironmentConfigs, as Crossplane 1.17 did for a Composition."""

from contextlib import suppress

from function.compose.plan.sources import ConfigLabel, ConfigSource
from function.compose.runtime.sources.required import Requirements
from function.compose.runtime.state import Run
from function.step.notices import FatalError
from function.step.required import NotFetchedError, Selector
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import FieldPath
from function.values.hints import describe_type, name_some
from function.values.merge import overlay
from function.values.proto.wire import WireDocument

_API_VERSION, _KIND = "apiextensions.crossplane.io/v1beta1", "EnvironmentConfig"
_DATA = FieldPath.of("data")
_NAME = FieldPath.of("metadata", "name")


def load_environment(run: Run, requirements: Requirements) -> None:
    """Merge the defaults, earlier steps' environment and the configs, once Crossplane has sent them all."""
    configs: list[WireDocument] = []
    for index, source in enumerate(run.plan.config_sources):
        with suppress(NotFetchedError):
            configs += _select(run, requirements, f"environment-config-{index}", source)
    if not requirements.complete:
        return
    data = overlay(run.plan.default_environment, run.environment.whole())
    for config in configs:
        if type(more := config.peek(_DATA)) is dict:
            data = overlay(data, more)
    run.environment = Document(data)


def _select(run: Run, requirements: Requirements, key: str, source: ConfigSource) -> list[WireDocument]:
    labels = {label.key: value for label in source.labels if (value := _label_value(run, label)) is not None}
    selector = Selector(_API_VERSION, _KIND, source.name or None, None if source.name else labels)
    if source.name or labels:
        found = requirements.fetch(key, selector)
    elif source.order is None:
        return []
    else:
        found = []
    problem = ""
    if len(found) < source.least:
        problem = f"{len(found)} found, and {source.least} needed" if source.order else "not found"
        problem += ". Create it" + ("." if source.order else ', or set "environment.policy.resolution: Optional".')
    elif len(found) > 1 and source.order is None:
        problem = f'{name_some(each.text(_NAME) for each in found)} all match. Add a label, or write "mode: Multiple".'
    if problem:
        raise FatalError.at(source.place, f"{selector}: {problem}")
    return _ordered(found, source)[: source.most]


def _label_value(run: Run, label: ConfigLabel) -> str | None:
    if isinstance(label.value, str):
        return label.value
    value = run.xr.peek(label.value)
    if type(value) is str:
        return value
    if label.optional:
        return None
    found = "absent" if value is ABSENT else f"{describe_type(value)}, not a string"
    message = f'the XR\'s {label.value} is {found}. Set it, or write "fromFieldPathPolicy: Optional".'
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
