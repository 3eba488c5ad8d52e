"""Which resources a reconcile left waiting, and for what."""

from function.compose.runtime.waiting.report import WAITING_KEY
from function.step.notices import Code
from function.tools.pipeline.runner import Outcome
from function.values import Json


def waits(outcome: Outcome) -> list[dict[str, Json]]:
    by_step = outcome.context.get(WAITING_KEY)
    return [wait for _, each in sorted(by_step.items()) for wait in each] if isinstance(by_step, dict) else []


def held_back(outcome: Outcome) -> list[str]:
    """The resources that are not created yet, because a value that they need is absent."""
    names = [wait["resource"] for wait in waits(outcome) if wait.get("held") and not wait.get("unnamed")]
    # Under function-patch-and-transform's header, a required patch gives only a warning.
    names += [each.resource for _, answer in outcome.steps for each in answer.notices if each.code is Code.NOT_CREATED]
    return [name for name in dict.fromkeys(names) if name not in outcome.resources]
