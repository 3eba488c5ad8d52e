"""Tells which data from outside the XR a run went without: the environment, the context and required resources."""

from collections.abc import Collection, Iterator

from function.compose.plan.reads import CONTEXT, ENVIRONMENT, REQUIRED, Source
from function.kube.crossplane import ENVIRONMENT_KEY
from function.tools.pipeline.runner import Outcome

ROOTS = (ENVIRONMENT, CONTEXT, REQUIRED)


def is_missing(source: Source, outcome: Outcome, given_context: Collection[str]) -> bool:
    """A selector that finds nothing counts as not given, since the cluster may hold more than the files do."""
    if source.root == CONTEXT:
        return source.key not in outcome.context if source.key else not given_context
    found = [is_found for asked, is_found in _fetched(outcome) if asked.overlaps(source)]
    if not found and source.root == ENVIRONMENT:
        return ENVIRONMENT_KEY not in given_context
    return not (found and all(found))


def _fetched(outcome: Outcome) -> Iterator[tuple[Source, bool]]:
    for _, answer in outcome.steps:
        asked = answer.response.requirements
        for key, selector in (*asked.resources.items(), *asked.extra_resources.items()):
            is_found = outcome.cluster.has(selector)
            # The engine's key is the requirement's name and a hash.
            yield Source(REQUIRED, key.rpartition("-")[0] or key), is_found
            yield Source(REQUIRED, key), is_found
            if selector.kind == "EnvironmentConfig":
                yield Source(ENVIRONMENT), is_found
