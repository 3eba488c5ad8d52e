"""The RunFunction handler and its cache of Plans. The server and the tools both call it."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, replace

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct

from function.compose.compile import compile_input
from function.compose.errors import FatalError, Notice, Place, placed
from function.compose.plan import Plan
from function.compose.run import run_plan
from function.compose.state import Run
from function.values.errors import LimitError
from function.values.limits import MIB

_TTL_SECONDS = 60
_MOST_MISTAKES_TOLD = 20


@dataclass(frozen=True, slots=True)
class Answer:
    response: fnv1.RunFunctionResponse
    notices: list[Notice]
    """The response's results with their places. One fatal result may stand for several notices."""
    crash: Exception | None = None
    """The exception behind the fatal result, if it was our own fault."""


class PlanCache:
    """The Plans of the inputs used most recently."""

    def __init__(self, capacity: int = 4 * MIB) -> None:
        self._capacity = capacity
        self._plans: OrderedDict[bytes, Plan] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def plan_for(self, step_input: Struct) -> Plan:
        # Crossplane writes maps in random order, so equal inputs arrive as different bytes.
        key = step_input.SerializeToString(deterministic=True)
        with self._lock:
            if plan := self._plans.get(key):
                self._plans.move_to_end(key)
                return plan
        plan = compile_input(step_input)
        with self._lock:
            if self._plans.setdefault(key, plan) is plan:
                self._size += len(key)
            while self._size > self._capacity:
                self._size -= len(self._plans.popitem(last=False)[0])
        return plan


class FunctionRunner:
    def __init__(self) -> None:
        self.cache = PlanCache()

    def answer(self, request: fnv1.RunFunctionRequest) -> Answer:
        """Run the request's input. Whatever goes wrong is a fatal result, so that Crossplane changes nothing."""
        try:
            plan = self.cache.plan_for(request.input)
            if mistakes := [mistake for mistake in plan.mistakes if not mistake.deferred]:
                notices = [Notice(fnv1.SEVERITY_FATAL, placed(m.place, m.message), m.place) for m in mistakes]
                return replace(refused(request, _summarise(notices)), notices=notices)
            run = Run(plan, request, _unchanged(request))
            run_plan(run)
            for notice in run.notices:
                _add_result(run.response, notice.severity, notice.message)
            return Answer(run.response, run.notices)
        except FatalError as error:
            return refused(request, str(error), error.place)
        except LimitError as error:
            return refused(request, str(error))
        except Exception as error:
            # The exception's own text may quote a secret.
            message = f"internal error ({type(error).__name__}): nothing was changed. Please report it, with the log."
            return replace(refused(request, message), crash=error)


def refused(request: fnv1.RunFunctionRequest, message: str, place: Place = ()) -> Answer:
    response = _unchanged(request)
    _add_result(response, fnv1.SEVERITY_FATAL, message)
    return Answer(response, [Notice(fnv1.SEVERITY_FATAL, message, place)])


def _unchanged(request: fnv1.RunFunctionRequest) -> fnv1.RunFunctionResponse:
    """The response that passes on what earlier steps desired."""
    response = fnv1.RunFunctionResponse()
    meta = response.meta
    meta.tag = request.meta.tag
    meta.ttl.seconds = _TTL_SECONDS
    if request.HasField("desired"):
        response.desired.CopyFrom(request.desired)
    if request.HasField("context"):
        response.context.CopyFrom(request.context)
    return response


def _add_result(response: fnv1.RunFunctionResponse, severity: fnv1.Severity, message: str) -> None:
    response.results.add(severity=severity, message=message, target=fnv1.TARGET_COMPOSITE)


def _summarise(notices: list[Notice]) -> str:
    untold = len(notices) - _MOST_MISTAKES_TOLD
    told = [notice.message for notice in notices[:_MOST_MISTAKES_TOLD]]
    return "invalid input: " + "\n".join(told + [f"and {untold} more"] * (untold > 0))
