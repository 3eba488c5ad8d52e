"""Building the environment from EnvironmentConfigs, as Crossplane 1.17 did for a Composition."""

from contextlib import suppress

from function.compose.runtime.sources.required import Requirements
from function.compose.runtime.state import Run
from function.step.environment import choose, merge_configs, requirement_name, selector_of, selects_nothing
from function.step.required import NotFetchedError
from function.values.document import Document
from function.values.merge import overlay


def load_environment(run: Run, requirements: Requirements) -> None:
    """Merge the defaults, earlier steps' environment and the configs, once Crossplane has sent them all."""
    data = overlay(run.plan.default_environment, run.environment.whole())
    before, chosen = Document(data), []
    for index, source in enumerate(run.plan.config_sources):
        selector = selector_of(run, source, before)
        if selects_nothing(selector) and source.order is None:
            continue
        with suppress(NotFetchedError):
            found = [] if selects_nothing(selector) else requirements.fetch(requirement_name(index), selector)
            chosen.append((source, choose(run, source, selector, found, policy="environment.policy.resolution")))
    if requirements.complete:
        for source, configs in chosen:
            data = merge_configs(data, source, configs)
        run.environment = Document(data)
