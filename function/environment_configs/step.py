"""Asks Crossplane for the configs, and merges those that it sent into the environment."""

from dataclasses import replace

from function.environment_configs.compile import Plan, Source, compile_input
from function.kube.crossplane import ENVIRONMENT_KEY, ENVIRONMENT_TYPE
from function.kube.objects import NAME, is_untyped
from function.step.answer import Answer
from function.step.envelope import Request
from function.step.environment import DATA, choose, merge_configs, requirement_name, selector_of, selects_nothing
from function.step.kind import Host, StepKind
from function.step.notices import FatalError, Mistake
from function.step.required import Fetcher, Selector
from function.step.state import StepRun
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT
from function.values.hints import describe_type, quote
from function.values.limits import RESPONSE_BYTES
from function.values.merge import overlay
from function.values.proto.encode import Encoder
from function.values.proto.wire import WireDocument


def run_plan(plan: Plan, request: Request, _: Host) -> Answer:
    run = StepRun(request)
    if plan.sources is not None:
        _load(run, plan.sources, plan.defaults)
    wire = run.response.SerializeToString()
    if len(wire) > RESPONSE_BYTES:
        message = f"the response would take {len(wire):,} bytes, and Crossplane's limit is 4 MiB. Select fewer configs."
        raise FatalError.at(("spec", "environmentConfigs"), message)
    return Answer(wire, [])


def _load(run: StepRun, sources: tuple[Source, ...], defaults: dict[str, Json]) -> None:
    fetcher, context = Fetcher(run), run.context.fields
    earlier = WireDocument(context[ENVIRONMENT_KEY].struct_value if ENVIRONMENT_KEY in context else b"")
    run.response.requirements.SetInParent()
    selectors = [selector_of(run, source.configs, earlier) for source in sources]
    for source, selector in zip(sources, selectors, strict=True):
        if not selects_nothing(selector):
            fetcher.ask(requirement_name(source.index), selector)
    # As in function-environment-configs, a step that is sent nothing does not even set its defaults.
    if not fetcher.sent:
        return
    data: dict[str, Json] = {}
    for source, selector in zip(sources, selectors, strict=True):
        if (found := fetcher.received(requirement_name(source.index))) is not None:
            data = merge_configs(data, source.configs, _choose(run, source, selector, found))
    data = overlay(defaults, overlay(earlier.whole(), data))
    if is_untyped(Document(data)):
        data |= ENVIRONMENT_TYPE
    context[ENVIRONMENT_KEY].struct_value = Encoder().struct(data)
    run.response.context = run.context.SerializeToString()


def _choose(run: StepRun, source: Source, selector: Selector, found: list[WireDocument]) -> list[WireDocument]:
    """The shared rule, and what function-environment-configs refuses besides."""
    configs = source.configs
    _fail_at(source.if_answered)
    if found:
        _fail_at(source.if_found)
    for config in found if configs.order else ():
        try:
            config.exists(configs.order or ROOT)
        except ShapeError as error:
            message = f"the configs cannot be sorted by {configs.order}: in {quote(config.text(NAME))}, {error}."
            raise FatalError.at(configs.place, message) from None
    if configs.order and len(found) == 1:
        # A lone config is compared with nothing, so its value may be of any type.
        configs = replace(configs, order=NAME)
    chosen = choose(run, configs, selector, found, policy="" if configs.name is None else "spec.policy.resolution")
    for config in chosen:
        _fail_at(source.if_merged)
        if configs.target is ROOT and not isinstance(data := config.peek(DATA), dict | None):
            problem = "has no data" if data is ABSENT else f"has {describe_type(data)} as its data"
            raise FatalError.at(
                configs.place, f"EnvironmentConfig {quote(config.text(NAME))} {problem}. Give it a map."
            )
    return chosen


def _fail_at(mistake: Mistake | None) -> None:
    if mistake:
        raise FatalError.at(mistake.place, mistake.message)


KIND = StepKind(compile_input, run_plan)
