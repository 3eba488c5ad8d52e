"""What a Go template had read when it failed. A fatal result carries no trace, so this runs the template again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.gotemplate.tracing import Read
from function.step.envelope import parse_request
from function.step.kind import Host
from function.step.notices import FatalError, Notice
from function.step.state import StepRun
from function.templating.data import template_data
from function.templating.loading import load
from function.templating.plan import Plan
from function.values.errors import LimitError
from function.values.go.options import MISSING_KEY_OPTIONS
from function.values.work import Budget


@dataclass(frozen=True)
class Failure:
    reads: frozenset[Read] = frozenset()
    last_reads: frozenset[Read] = frozenset()
    """Those of the action that failed."""
    is_refusal: bool = False
    """Whether the author called `fail`."""


@dataclass(frozen=True)
class FailedTemplate:
    """The fatal answer of a `GoTemplate` step."""

    response: fnv1.RunFunctionResponse
    notices: Sequence[Notice]
    plan: Plan
    request: fnv1.RunFunctionRequest
    host: Host
    reconcile: int
    run: None = None

    @cached_property
    def failure(self) -> Failure:
        request, options = (
            parse_request(self.request.SerializeToString()),
            [*filter(None, self.plan.input.options or ())],
        )
        host = self.host.repeatable(request, self.reconcile)
        try:
            with Budget():
                source, template = load(self.plan, StepRun(request), host)
                missing_key = MISSING_KEY_OPTIONS[options[-1]] if options else "default"
                tracer, offset = template.trace_until_error(template_data(request), host, missing_key)
        except (FatalError, LimitError):
            return Failure()
        is_refusal = offset is not None and source.text.startswith("fail", offset)
        return Failure(frozenset(tracer.recording.reads), frozenset(tracer.current), is_refusal)
