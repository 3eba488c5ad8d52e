"""The RunFunction handler: which kind of step runs an input, and the cache of compiled inputs.

The server and the tools both call it.
"""

import importlib
import os
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.struct_pb2 import Struct

from function.kube.objects import group_of
from function.step.answer import Answer, invalid_input, refused
from function.step.envelope import Request, parse_request
from function.step.kind import Compiled, Host, StepKind
from function.step.notices import Code, FatalError
from function.values.errors import BadValueError, LimitError
from function.values.limits import NESTING, PLAN_CACHE_BYTES, WORK
from function.values.work import Budget

STEP_KINDS: tuple[tuple[Callable[[str, str], bool], str], ...] = (
    (lambda group, kind: kind == "GoTemplate" or group == "gotemplating.fn.crossplane.io", "function.templating.step"),
    (lambda group, kind: group == "autoready.fn.crossplane.io", "function.auto_ready.step"),
    (lambda group, kind: group == "environmentconfigs.fn.crossplane.io", "function.environment_configs.step"),
    (lambda group, kind: True, "function.compose.step"),
)
"""A test of an input's API group and kind, and the module whose `KIND` runs it. The first match wins, and its module
loads with its first input."""

SYSTEM = Host(os.urandom, time.time_ns)
"""The system's secure randomness, and its clock."""

_TRACED_WORK = 2 * WORK
_MOST_TURNED_AWAY = 16_384
# What a Plan was measured to hold: some for each unit of the work of compiling it, and its input's text three times.
_BYTES_PER_UNIT, _COPIES_OF_INPUT, _BYTES_PER_PLAN = 40, 3, 2048


def kind_of(step_input: Struct) -> StepKind:
    fields = step_input.fields
    api_version, kind = (fields[key].string_value if key in fields else "" for key in ("apiVersion", "kind"))
    module = next(module for matches, module in STEP_KINDS if matches(group_of(api_version), kind))
    step_kind: StepKind = importlib.import_module(module).KIND
    return step_kind


@dataclass(slots=True)
class _Cached:
    kind: StepKind
    plan: Compiled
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

    def plan_for(self, wire: bytes) -> Compiled:
        return self.look_up(wire)[1]

    def look_up(self, wire: bytes) -> tuple[StepKind, Compiled]:
        step_input = Struct.FromString(wire)
        # Crossplane writes maps in random order, so equal inputs arrive as different bytes.
        key = step_input.SerializeToString(deterministic=True)
        if cached := self._plans.get(key):
            self.hits += 1
            cached.last_used = self.hits + self.misses
            self._plans.move_to_end(key)
            return cached.kind, cached.plan
        self.misses += 1
        kind = kind_of(step_input)
        with Budget() as budget:
            try:
                plan = kind.compile(step_input)
            except LimitError as error:
                raise FatalError((), f"invalid input: {error}", Code.INVALID_INPUT) from None
        size = budget.spent * _BYTES_PER_UNIT + budget.retained_bytes + len(key) * _COPIES_OF_INPUT + _BYTES_PER_PLAN
        if self._make_room(size, idle_since=self._turned_away.pop(hash(key), 0)):
            self._plans[key] = _Cached(kind, plan, size, self.hits + self.misses)
            self.size += size
        else:
            self._turned_away[hash(key)] = self.hits + self.misses
            if len(self._turned_away) > _MOST_TURNED_AWAY:
                self._turned_away.popitem(last=False)
        return kind, plan

    def _make_room(self, size: int, idle_since: int) -> bool:
        while self._plans and self.size + size > self._capacity >= size:
            if next(iter(self._plans.values())).last_used > idle_since:
                break
            self.size -= self._plans.popitem(last=False)[1].size
        return self.size + size <= self._capacity


class FunctionRunner:
    """For one thread at a time."""

    def __init__(self, host: Host = SYSTEM, *, tracing: bool = False) -> None:
        self._host = replace(host, tracing=tracing)
        self.cache = PlanCache()

    def answer(self, request: fnv1.RunFunctionRequest, reconcile: int = 0) -> Answer:
        """For the tools. Randomness and the clock follow from the XR and `reconcile`: see `Host.repeatable`."""
        return self.answer_wire(request.SerializeToString(), reconcile)

    def answer_wire(self, wire: bytes, reconcile: int | None = None) -> Answer:
        """Run the request's input. Whatever goes wrong is a fatal result, so that Crossplane changes nothing."""
        request = None
        try:
            request = parse_request(wire)
            return self._run(request, self._host if reconcile is None else self._host.repeatable(request, reconcile))
        except FatalError as error:
            return refused(request, error)
        except LimitError as error:
            message = str(error)
        except BadValueError as error:
            # Protobuf can carry NaN and infinity, though no Kubernetes object can.
            message = f"the request is damaged: a value in it {error.reason}"
        except (DecodeError, EncodeError):
            message = f"the request is damaged, or is nested too deeply: the limit is {NESTING} levels"
        except Exception as error:
            # The exception's own text may quote a secret.
            message = f"internal error ({type(error).__name__}): nothing was changed. Please report it, with the log."
            return replace(refused(request, FatalError((), message)), crash=error)
        return refused(request, FatalError((), message))

    def _run(self, request: Request, host: Host) -> Answer:
        kind, plan = self.cache.look_up(request.input)
        if plan.mistakes and (mistakes := [mistake for mistake in plan.mistakes if not mistake.deferred]):
            return invalid_input(request, mistakes)
        # Tracing copies objects as it goes, which must not be what takes a run past the limit.
        with Budget(_TRACED_WORK if host.tracing else WORK):
            return kind.run(plan, request, host)
