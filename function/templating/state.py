"""The state of one run of a `GoTemplate` step."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.step.envelope import Request
from function.step.state import StepRun
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.fieldpath import FieldPath
from function.values.proto.wire import WireDocument

# The tools ask whether any run is one of these, which must not load the template engine.
if TYPE_CHECKING:
    from function.templating.documents import OutputDocument
    from function.templating.rendering import Rendering


@dataclass(slots=True)
class Composed:
    document: OutputDocument
    """Its value is the desired object."""
    ready: fnv1.Ready


class TemplateRun(StepRun):
    rendering: Rendering

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.documents: list[OutputDocument] = []
        """All of the output, in order."""
        self.composed: dict[str, Composed] = {}
        self.xr_documents: list[OutputDocument] = []
        """Those that write the XR's status."""
        self.desired_xr: dict[str, Json] | None = None
        """None until one of them changes it."""
        self.context_changes: dict[str, Json] = {}

    def in_context(self, key: str) -> Json:
        """What a change to that key builds on. function-go-templating sees its own changes only if it got a context."""
        if not self.request.HasField("context"):
            return None
        if key in self.context_changes:
            return self.context_changes[key]
        value = WireDocument(self.request.context).peek(FieldPath.of(key))
        return None if value is ABSENT else value

    def rendered(self) -> Iterable[Readable]:
        return [Document(each.value) for each in self.documents if type(each.value) is dict]
