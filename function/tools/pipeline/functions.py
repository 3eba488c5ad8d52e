"""Decides who answers a step: our engine, a function at its Development address, or a container."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.fn import STEP_KINDS, SYSTEM, FunctionRunner, PlanCache
from function.input.resources import HEADERS
from function.server.templates_dir import TemplatesDir
from function.step.kind import Compiled
from function.step.notices import Code, FatalError, Notice
from function.step.state import StepRun
from function.templating.state import TemplateRun
from function.tools.files.documents import Document
from function.tools.pipeline.advice import FLAGS, Advice
from function.tools.pipeline.composition import Step
from function.tools.pipeline.remote.containers import Containers, StartError
from function.tools.pipeline.remote.runtimes import RUNTIME, Runtime
from function.values.errors import BadValueError
from function.values.hints import did_you_mean, quote

TEMPLATING, ENVIRONMENT_CONFIGS = "function.templating.step", "function.environment_configs.step"

_AUTO_READY_GROUP = "autoready.fn.crossplane.io"
_OUR_PACKAGES = ("function-patchwork", "function-patch-and-transform")


class Answer(Protocol):
    @property
    def response(self) -> fnv1.RunFunctionResponse: ...

    @property
    def notices(self) -> Sequence[Notice]: ...

    @property
    def run(self) -> StepRun | None: ...


@dataclass(frozen=True)
class ForeignAnswer:
    """The answer of another function, which cannot point into its input."""

    response: fnv1.RunFunctionResponse
    notices: Sequence[Notice] = ()
    run: None = None


Function = Callable[[fnv1.RunFunctionRequest, int], Answer]
"""Takes the number of the reconcile too."""


class Functions:
    """The Function manifests of one command. `annotations` override those of every manifest.

    Without `containers`, none is started. `no_builtin` leaves only `Resources` steps and Patchwork's own to the engine.
    """

    def __init__(
        self,
        documents: Iterable[Document] = (),
        annotations: Mapping[str, str] | None = None,
        timeout: float = 60,
        *,
        containers: Containers | None = None,
        no_builtin: bool = False,
        templates_dir: str | None = None,
        tracing: bool = False,
        advice: Advice = FLAGS,
    ) -> None:
        self._runtimes = {
            document.required("metadata", "name"): Runtime(document, annotations or {})
            for document in documents
            if (document.group, document.kind) == ("pkg.crossplane.io", "Function")
        }
        self._timeout = timeout
        self._advice = advice
        self._containers = containers
        self._no_builtin = no_builtin
        host = self._host = replace(SYSTEM, read_templates=partial(_read_templates, templates_dir))
        self._tracer = FunctionRunner(host, tracing=True)
        self._engine = self._tracer if tracing else FunctionRunner(host)

    def is_resources_step(self, step: Step) -> bool:
        """Whether the engine runs it as a `Resources` step, and so has a Plan of `compose/` for it."""
        header = step.document.at("input")
        has_header = header.kind == "Resources" and header.at("apiVersion").text() in HEADERS
        return has_header or (self._package(step).endswith(_OUR_PACKAGES) and not builtin_kind(step))

    def is_auto_ready(self, step: Step) -> bool:
        if builtin_kind(step):
            return step.document.at("input").group == _AUTO_READY_GROUP
        return self._package(step).endswith("function-auto-ready")

    def is_template_step(self, step: Step) -> bool:
        """Whether the engine runs it as a Go template."""
        return builtin_kind(step) == TEMPLATING and self.is_in_process(step)

    def adds_no_resources(self, step: Step) -> bool:
        return self.is_auto_ready(step) or builtin_kind(step) == ENVIRONMENT_CONFIGS

    def is_in_process(self, step: Step) -> bool:
        if self.is_resources_step(step) or self._package(step).endswith(_OUR_PACKAGES):
            return True
        is_builtin = bool(builtin_kind(step)) or self.is_auto_ready(step)
        return is_builtin and not self._no_builtin and not self._development_target(step)

    def for_step(self, step: Step) -> Function:
        """Starts the step's container, if it needs one."""
        if self.is_in_process(step):
            lacks_header = self.is_auto_ready(step) and not self.is_resources_step(step) and not builtin_kind(step)
            return partial(self._as_auto_ready if lacks_header else self._answer, step)
        development = self._development_target(step)
        target = development or self._container_address(step)
        # Importing gRPC takes longer than most renders.
        from function.tools.pipeline.remote.calls import call

        return lambda request, _: ForeignAnswer(
            call(step, target, request, self._timeout, is_container=not development)
        )

    def _answer(self, step: Step, request: fnv1.RunFunctionRequest, reconcile: int) -> Answer:
        # So that each step draws random values of its own.
        request.meta.tag = step.name
        answer = self._engine.answer(request, reconcile)
        if builtin_kind(step) != TEMPLATING:
            return answer
        # A pipeline with no template need not load their engine.
        from function.templating.plan import Plan as TemplatePlan
        from function.tools.pipeline.templates.failure import FailedTemplate
        from function.tools.pipeline.templates.misprints import may_have_misprints, misprints

        if fnv1.SEVERITY_FATAL in answer.severities():
            plan = None if answer.notices[0].code is Code.INVALID_INPUT else self._plan(step)
            if isinstance(plan, TemplatePlan):
                return FailedTemplate(answer.response, answer.notices, plan, request, self._host, reconcile)
        if may_have_misprints(answer.wire):
            run = answer.run or self._tracer.answer(request, reconcile).run
            if isinstance(run, TemplateRun):
                return replace(answer, notices=[*answer.notices, *misprints(run)])
        return answer

    def _plan(self, step: Step) -> Compiled | None:
        return self._engine.cache.plan_for(step.input.SerializeToString()) if step.input else None

    def _as_auto_ready(self, step: Step, request: fnv1.RunFunctionRequest, reconcile: int) -> Answer:
        """function-auto-ready needs no input, but the engine knows a step only by its input's header."""
        request.input.update({"apiVersion": f"{_AUTO_READY_GROUP}/v1beta1", "kind": "Input"})
        return self._answer(step, request, reconcile)

    def _package(self, step: Step) -> str:
        """The last part of the package's name or, without a manifest, the function's name."""
        runtime = self._runtimes.get(step.function)
        package = runtime.package.text() if runtime else ""
        return package.partition("@")[0].rpartition("/")[2].partition(":")[0] or step.function

    def _development_target(self, step: Step) -> str | None:
        runtime = self._runtimes.get(step.function)
        return runtime.development_target() if runtime else None

    def _container_address(self, step: Step) -> str:
        runtime = self._runtimes.get(step.function)
        if runtime and self._containers:
            try:
                return self._containers.address_of(runtime.container(), self._timeout)
            except StartError as error:
                why = f": {error}.\n  Or start the function yourself and give it the annotation {RUNTIME}: Development"
        else:
            hint = "" if runtime else did_you_mean(step.function, list(self._runtimes))
            why = f".{hint} To run it as a container, list it in {self._advice.functions}"
        which = "which --no-builtin runs outside Patchwork" if self._no_builtin else "which is not built in"
        raise step.document.at("functionRef", "name").error(
            f"step {quote(step.name)} calls the function {quote(step.function)}, {which}{why}, "
            f"or leave the step out with {self._advice.skip_step.format(step.name)}"
        )


def _read_templates(root: str | None, folder: str) -> list[tuple[str, str]]:
    if root is None:
        raise BadValueError(folder, "is not read without --templates-dir. Pass the folder that holds it")
    templates = TemplatesDir(root, "--templates-dir")
    # An absolute path is usually one in the function's pod.
    return templates.read(folder if templates.holds(folder) else folder.lstrip("/"))


def builtin_kind(step: Step) -> str:
    """The module of the kind that its input names, unless that is `Resources`, which takes any input."""
    header = step.document.at("input")
    return next((module for matches, module in STEP_KINDS[:-1] if matches(header.group, str(header.kind))), "")


def plan_of(step: Step) -> Compiled | None:
    """None for an input that is past a limit, which running the step reports."""
    try:
        return None if step.input is None else PlanCache().plan_for(step.input.SerializeToString())
    except FatalError:
        return None
