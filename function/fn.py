"""The RunFunction handler: which kind of step runs an input, and the cache of compiled inputs.

The server and the tools both call it.
"""

import importlib
import os
import time
from collections.abc import Callable
from dataclasses import replace

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.struct_pb2 import Struct

from function.kube.objects import group_of
from function.step.answer import Answer, invalid_input, refused
from function.step.envelope import Request, parse_request
from function.step.kind import Compiled, Host, StepKind
from function.step.notices import Code, FatalError
from function.values.cache import Cache
from function.values.errors import BadValueError, LimitError
from function.values.limits import NESTING, PLAN_CACHE_BYTES, WORK
from function.values.proto.wire import canonical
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


def kind_of(step_input: Struct) -> StepKind:
    fields = step_input.fields
    api_version, kind = (fields[key].string_value if key in fields else "" for key in ("apiVersion", "kind"))
    module = next(module for matches, module in STEP_KINDS if matches(group_of(api_version), kind))
    step_kind: StepKind = importlib.import_module(module).KIND
    return step_kind


class PlanCache(Cache[tuple[StepKind, Compiled]]):
    """The Plans of the inputs in use."""

    def __init__(self, capacity: int = PLAN_CACHE_BYTES) -> None:
        super().__init__(capacity)

    def plan_for(self, wire: bytes) -> Compiled:
        return self.look_up(wire)[1]

    def look_up(self, wire: bytes) -> tuple[StepKind, Compiled]:
        # Crossplane writes maps in random order, so equal inputs arrive as different bytes.
        key = canonical(wire)
        if cached := self.get(key):
            return cached
        step_input = Struct.FromString(wire)
        kind = kind_of(step_input)
        with Budget() as budget:
            try:
                plan = kind.compile(step_input)
            except LimitError as error:
                raise FatalError((), f"invalid input: {error}", Code.INVALID_INPUT) from None
        self.offer(key, (kind, plan), budget.retained_bytes)
        return kind, plan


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
