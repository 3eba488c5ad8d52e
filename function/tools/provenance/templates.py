"""Says, for a leaf that a Go template wrote, at which line it did, and what it read."""

from collections.abc import Iterator
from functools import cached_property, partial

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.json_format import MessageToDict

from function.gotemplate.syntax.tree import Action, Name, Node, Variable, walk
from function.gotemplate.tracing import Piece, Read
from function.step.trace import Cause
from function.templating.documents import OutputDocument
from function.templating.rendering import Origin as Written
from function.templating.source import Position
from function.templating.state import TemplateRun
from function.tools.pipeline.composition import Step
from function.tools.pipeline.template_output import in_our_terms, label_of, writers
from function.tools.provenance.ledger import Ledger
from function.tools.provenance.model import Origin, Path, Reading, node_read, within
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import FieldPath
from function.values.go.json import whole_as_int

_CHANGES_A_MAP = ("set", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")
_WHOLE_OBJECTS = {"resources": 2, "required": 5, "observed": 3, "desired": 4}
"""Up to these lengths, a path stands for more than is useful to show."""


class TemplateOrigins:
    def __init__(self, step: Step, run: TemplateRun) -> None:
        self._step, self._run = step, run

    def record(self, ledger: Ledger, documents: list[OutputDocument], after: dict[str, Json], root: Path = ()) -> None:
        """`after` is the object that the documents made at `root`. Of several, the last that has a field wrote it."""
        written = {
            path[len(root) :]: each
            for document in documents
            for path, each in writers(self._run, document).items()
            if within(path, root)
        }
        first = self._run.rendering.position_of(documents[-1].first_line)
        ledger.record(after, partial(self._origin, written, first, Document(after)), written.__contains__)

    def _origin(self, written: dict[Path, Written], first: Position, after: Document, leaf: Path) -> Origin:
        # What an alias or a merge key stands for has no place of its own.
        found = next((written[leaf[:end]] for end in range(len(leaf), 0, -1) if leaf[:end] in written), None)
        position = found.position if found else first
        location = self._step.locate(position.place, position.offset)
        actions = [each for each in found.pieces if isinstance(each.node, Action)] if found else []
        readings = list(self._readings(actions, after.peek(FieldPath.of(*leaf))))
        return Origin(Cause.TEMPLATE.value, self._step.name, location, str(position) * bool(position.origin), readings)

    def _readings(self, actions: list[Piece], value: Json) -> Iterator[Reading]:
        reads = [self._reading(each) for each in dict.fromkeys(read for piece in actions for read in piece.reads)]
        if len(actions) == len(reads) == 1 and reads[0].role == "reads" and reads[0].value == value:
            yield Reading("from", reads[0].label, value, reads[0].node)
            return
        yield from reads
        if actions:
            yield Reading("expression", ", ".join(dict.fromkeys(self._source(each.node) for each in actions)), value)
        if any(isinstance(node, Variable) for node in walk(tuple(each.node for each in actions))):
            yield from self._untraceable

    def _reading(self, read: Read) -> Reading:
        value = self._data
        for key in read.path:
            in_list = isinstance(value, list) and isinstance(key, int) and 0 <= key < len(value)
            value = value[key] if in_list else value.get(key, ABSENT) if isinstance(value, dict) else ABSENT
        path = in_our_terms(read.path)
        is_whole = isinstance(value, dict) and (not path or len(path) <= _WHOLE_OBJECTS.get(str(path[0]), 1))
        # What the template found and the request lacks, it put there itself.
        is_shown = not is_whole and (value is not ABSENT or not read.found)
        return Reading("reads" if is_shown else "touches", label_of(read.path), value, node_read(path))

    def _source(self, node: Node) -> str:
        line = self._run.rendering.source.text[node.offset :].partition("\n")[0]
        return line.partition("}}")[0].removesuffix("-").strip()

    @cached_property
    def _data(self) -> Json:
        data = MessageToDict(fnv1.RunFunctionRequest.FromString(self._run.request.SerializeToString()))
        return whole_as_int({"extraResources": data.get("requiredResources", {})} | data)

    @cached_property
    def _untraceable(self) -> list[Reading]:
        """A template that changes maps may have put any string that it read, a secret too, into any variable."""
        nodes = (node for block in self._run.rendering.template.tree.values() for node in walk(block))
        if not any(isinstance(node, Name) and node.name in _CHANGES_A_MAP for node in nodes):
            return []
        values = [self._reading(each).value for each in self._run.rendering.recording.reads]
        return [Reading("touches", "", sorted({each for each in values if isinstance(each, str)}))]
