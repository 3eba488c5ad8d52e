"""What running a step gives: the response, and what the server and the tools need to know about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.step.envelope import Request, add_result, parse_request, unchanged
from function.step.notices import Code, FatalError, Mistake, Notice, placed
from function.step.state import StepRun
from function.values.limits import RESPONSE_BYTES

_MOST_MISTAKES_TOLD = 20
_LONGEST_MESSAGE = 32_000
# Mistakes share the long keys of their places, and their messages cannot.
_NOTICE_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Mutated:
    """A field that a mutation set, as it may be logged."""

    resource: str
    path: str
    value: str
    reason: str


@dataclass
class Answer:
    wire: bytes
    notices: list[Notice]
    """The response's results with their places. One fatal result may stand for several notices."""
    crash: Exception | None = None
    """The exception behind the fatal result, if it was our own fault."""
    mutated: Sequence[Mutated] = ()
    run: StepRun | None = None
    """The finished run, if it was traced."""

    def severities(self) -> list[fnv1.Severity]:
        """Those of the response's results, without parsing it."""
        severities = [notice.severity for notice in self.notices]
        return [fnv1.SEVERITY_FATAL] if fnv1.SEVERITY_FATAL in severities else severities

    @cached_property
    def response(self) -> fnv1.RunFunctionResponse:
        return fnv1.RunFunctionResponse.FromString(self.wire)


def refused(request: Request | None, error: FatalError) -> Answer:
    response, message = unchanged(request or parse_request(b"")), str(error)
    if response.ByteSize() > RESPONSE_BYTES // 2:
        # Crossplane reads nothing else of a fatal response, and would refuse one too large without showing why.
        response.ClearField("desired")
        response.ClearField("context")
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[:_LONGEST_MESSAGE]}... (cut short; `patchwork render` shows it all)"
    add_result(response, fnv1.SEVERITY_FATAL, message, for_claim=bool(error.condition))
    if error.condition:
        (kind, reason), status, target = error.condition, fnv1.STATUS_CONDITION_FALSE, fnv1.TARGET_COMPOSITE_AND_CLAIM
        response.conditions.add(type=kind, status=status, reason=reason, message=message, target=target)
    return Answer(response.SerializeToString(), [error.notice()])


def invalid_input(request: Request, mistakes: list[Mistake]) -> Answer:
    """One fatal result for all of the mistakes, and a notice for each until there is no room."""
    notices, room = [], _NOTICE_CHARACTERS
    for mistake in mistakes:
        message = placed(mistake.place, mistake.message)
        notices.append(Notice(fnv1.SEVERITY_FATAL, Code.INVALID_INPUT, message, mistake.place, offset=mistake.offset))
        if (room := room - len(message)) < 0:
            break
    told = [notice.message for notice in notices[:_MOST_MISTAKES_TOLD]]
    untold = len(mistakes) - len(told)
    summary = "invalid input: " + "\n".join(told + [f"and {untold} more"] * (untold > 0))
    return replace(refused(request, FatalError((), summary)), notices=notices)
