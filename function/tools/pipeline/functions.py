"""Decides who answers a step: our engine, the built-in auto-ready rule, or a function at its Development address."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.fn import FunctionRunner
from function.input.resources import HEADERS
from function.step.notices import Notice
from function.step.state import StepRun
from function.tools.files.documents import Document
from function.tools.pipeline.advice import FLAGS, Advice
from function.tools.pipeline.composition import Step
from function.values.hints import did_you_mean, quote
from function.values.proto.structs import from_struct

RUNTIME = "render.crossplane.io/runtime"
TARGET = "render.crossplane.io/runtime-development-target"

_DEFAULT_TARGET = "localhost:9443"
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


Function = Callable[[fnv1.RunFunctionRequest], Answer]


class Functions:
    """The Function manifests of one command. `annotations` override those of every manifest."""

    def __init__(
        self,
        documents: Iterable[Document] = (),
        annotations: Mapping[str, str] | None = None,
        timeout: float = 60,
        *,
        tracing: bool = False,
        advice: Advice = FLAGS,
    ) -> None:
        self._manifests = {
            document.required("metadata", "name"): document
            for document in documents
            if (document.group, document.kind) == ("pkg.crossplane.io", "Function")
        }
        self._annotations = dict(annotations or {})
        self._timeout = timeout
        self._advice = advice
        self._engine = FunctionRunner(tracing=tracing)

    def is_ours(self, step: Step) -> bool:
        header = step.document.at("input")
        has_header = header.kind == "Resources" and header.at("apiVersion").text() in HEADERS
        return has_header or self._package(step).endswith(_OUR_PACKAGES)

    def is_auto_ready(self, step: Step) -> bool:
        return self._package(step).endswith("function-auto-ready")

    def for_step(self, step: Step) -> Function:
        if self.is_ours(step):
            return self._engine.answer
        if target := self._development_target(step):
            # Importing gRPC takes longer than most renders.
            from function.tools.pipeline.remote import call

            return lambda request: ForeignAnswer(call(step, target, request, self._timeout))
        if self.is_auto_ready(step):
            return _auto_ready
        raise step.document.at("functionRef", "name").error(self._cannot_run(step))

    def _package(self, step: Step) -> str:
        """The last part of the package's name or, without a manifest, the function's name."""
        manifest = self._manifests.get(step.function)
        package = manifest.at("spec", "package").text() if manifest else ""
        return package.partition("@")[0].rpartition("/")[2].partition(":")[0] or step.function

    def _development_target(self, step: Step) -> str | None:
        manifest = self._manifests.get(step.function)
        if manifest is None:
            return None
        annotations = manifest.at("metadata", "annotations").texts() | self._annotations
        return (annotations.get(TARGET) or _DEFAULT_TARGET) if annotations.get(RUNTIME) == "Development" else None

    def _cannot_run(self, step: Step) -> str:
        hint = "" if step.function in self._manifests else did_you_mean(step.function, list(self._manifests))
        return (
            f"step {quote(step.name)} calls the function {quote(step.function)}, which is not built in.{hint} "
            f"Start it and list it in {self._advice.functions} with the annotation {RUNTIME}: Development, "
            f"or leave the step out with {self._advice.skip_step.format(step.name)}"
        )


def _auto_ready(request: fnv1.RunFunctionRequest) -> Answer:
    response = fnv1.RunFunctionResponse(desired=request.desired, context=request.context)
    for name, desired in response.desired.resources.items():
        if desired.ready != fnv1.READY_UNSPECIFIED or name not in request.observed.resources:
            continue
        match from_struct(request.observed.resources[name].resource):
            case {"status": {"conditions": list(conditions)}} if any(
                isinstance(each, dict) and (each.get("type"), each.get("status")) == ("Ready", "True")
                for each in conditions
            ):
                desired.ready = fnv1.READY_TRUE
    return ForeignAnswer(response)
