"""The RunFunction handler and its cache of Plans. The server and the tools both call it."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.struct_pb2 import Struct

from function.compose.compiler.compile import compile_input
from function.compose.plan.plan import Plan
from function.compose.runtime.run import run_plan
from function.compose.runtime.state import Mutated, Run
from function.compose.runtime.trace import Trace
from function.step.envelope import Request, add_result, parse_request, unchanged
from function.step.notices import FatalError, Notice, Place, placed
from function.values.errors import BadValueError, LimitError
from function.values.limits import NESTING, PLAN_CACHE_BYTES, RESPONSE_BYTES, WORK
from function.values.work import Budget

_MOST_MISTAKES_TOLD = 20
_TRACED_WORK = 2 * WORK
_MOST_TURNED_AWAY = 16_384
_LONGEST_MESSAGE = 32_000
# What a Plan was measured to hold: some for each unit of the work of compiling it, and its input's text three times.
_BYTES_PER_UNIT, _COPIES_OF_INPUT, _BYTES_PER_PLAN = 40, 3, 2048


@dataclass(frozen=True)
class Answer:
    wire: bytes
    notices: list[Notice]
    """The response's results with their places. One fatal result may stand for several notices."""
    crash: Exception | None = None
    """The exception behind the fatal result, if it was our own fault."""
    mutated: Sequence[Mutated] = ()
    trace: Trace | None = None

    def severities(self) -> list[fnv1.Severity]:
        """Those of the response's results, without parsing it."""
        severities = [notice.severity for notice in self.notices]
        return [fnv1.SEVERITY_FATAL] if fnv1.SEVERITY_FATAL in severities else severities

    @cached_property
    def response(self) -> fnv1.RunFunctionResponse:
        return fnv1.RunFunctionResponse.FromString(self.wire)


@dataclass(slots=True)
class _Cached:
    plan: Plan
    size: int
    last_used: int
    """As a count of requests."""


class PlanCache:
    """The Plans of the inputs in use, up to an estimate of the memory that they hold.

    Crossplane goes round its Compositions in turn. If they do not all fit, dropping the oldest would drop each just
    before its next use. So a Plan displaces only those that went unused between two requests for it.
    """

    def __init__(self, capacity: int = PLAN_CACHE_BYTES) -> None:
        self._capacity = capacity
        self._plans: OrderedDict[bytes, _Cached] = OrderedDict()
        self._turned_away: OrderedDict[int, int] = OrderedDict()
        """When each input that found no room last came, by its hash."""
        self.size = self.hits = self.misses = 0

    def plan_for(self, wire: bytes) -> Plan:
        step_input = Struct.FromString(wire)
        # Crossplane writes maps in random order, so equal inputs arrive as different bytes.
        key = step_input.SerializeToString(deterministic=True)
        if cached := self._plans.get(key):
            self.hits += 1
            cached.last_used = self.hits + self.misses
            self._plans.move_to_end(key)
            return cached.plan
        self.misses += 1
        with Budget() as budget:
            try:
                plan = compile_input(step_input)
            except LimitError as error:
                raise FatalError((), f"invalid input: {error}") from None
        size = budget.spent * _BYTES_PER_UNIT + budget.retained_bytes + len(key) * _COPIES_OF_INPUT + _BYTES_PER_PLAN
        if self._make_room(size, idle_since=self._turned_away.pop(hash(key), 0)):
            self._plans[key] = _Cached(plan, size, self.hits + self.misses)
            self.size += size
        else:
            self._turned_away[hash(key)] = self.hits + self.misses
            if len(self._turned_away) > _MOST_TURNED_AWAY:
                self._turned_away.popitem(last=False)
        return plan

    def _make_room(self, size: int, idle_since: int) -> bool:
        while self._plans and self.size + size > self._capacity >= size:
            if next(iter(self._plans.values())).last_used > idle_since:
                break
            self.size -= self._plans.popitem(last=False)[1].size
        return self.size + size <= self._capacity


class FunctionRunner:
    """For one thread at a time."""

    def __init__(self, *, tracing: bool = False) -> None:
        self._tracing = tracing
        self.cache = PlanCache()

    def answer(self, request: fnv1.RunFunctionRequest) -> Answer:
        return self.answer_wire(request.SerializeToString())

    def answer_wire(self, wire: bytes) -> Answer:
        """Run the request's input. Whatever goes wrong is a fatal result, so that Crossplane changes nothing."""
        request = None
        try:
            request = parse_request(wire)
            return self._run(request)
        except FatalError as error:
            return refused(request, str(error), error.place)
        except LimitError as error:
            return refused(request, str(error))
        except BadValueError as error:
            # Protobuf can carry NaN and infinity, though no Kubernetes object can.
            return refused(request, f"the request is damaged: a value in it {error.reason}")
        except (DecodeError, EncodeError):
            return refused(request, f"the request is damaged, or is nested too deeply: the limit is {NESTING} levels")
        except Exception as error:
            # The exception's own text may quote a secret.
            message = f"internal error ({type(error).__name__}): nothing was changed. Please report it, with the log."
            return replace(refused(request, message), crash=error)

    def _run(self, request: Request) -> Answer:
        plan = self.cache.plan_for(request.input)
        if plan.mistakes and (mistakes := [mistake for mistake in plan.mistakes if not mistake.deferred]):
            notices = [Notice(fnv1.SEVERITY_FATAL, placed(each.place, each.message), each.place) for each in mistakes]
            return replace(refused(request, _summarise(notices)), notices=notices)
        # Tracing copies objects as it goes, which must not be what takes a run past the limit.
        with Budget(_TRACED_WORK if self._tracing else WORK):
            run = Run(plan, request)
            if self._tracing:
                Trace().follow(run)
            return Answer(run_plan(run), run.notices, mutated=run.mutated, trace=run.trace)


def refused(request: Request | None, message: str, place: Place = ()) -> Answer:
    response = unchanged(request or parse_request(b""))
    if response.ByteSize() > RESPONSE_BYTES // 2:
        # Crossplane reads nothing else of a fatal response, and would refuse one too large without showing why.
        response.ClearField("desired")
        response.ClearField("context")
    add_result(response, fnv1.SEVERITY_FATAL, message if len(message) <= _LONGEST_MESSAGE else _cut(message))
    return Answer(response.SerializeToString(), [Notice(fnv1.SEVERITY_FATAL, message, place)])


def _cut(message: str) -> str:
    return f"{message[:_LONGEST_MESSAGE]}... (cut short; `patchwork render` shows it all)"


def _summarise(notices: list[Notice]) -> str:
    untold = len(notices) - _MOST_MISTAKES_TOLD
    told = [notice.message for notice in notices[:_MOST_MISTAKES_TOLD]]
    return "invalid input: " + "\n".join(told + [f"and {untold} more"] * (untold > 0))
