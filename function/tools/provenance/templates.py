"""Says, for a leaf that a Go template wrote, at which line it did and what it read. Also says what it left out."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.json_format import MessageToDict

from function.gotemplate.library.crossplane import RESOURCE_NAME
from function.gotemplate.syntax.tree import MAIN, Action, Dot, Literal, Name, Node, Text, Variable, walk
from function.gotemplate.tracing import CHANGES_A_MAP, Piece, Read, Skip
from function.kube.secrets import is_secret
from function.step.trace import Cause, Side
from function.templating.documents import OutputDocument
from function.templating.rendering import Origin as Written
from function.templating.source import Position
from function.templating.state import TemplateRun
from function.tools.pipeline.composition import Step
from function.tools.pipeline.templates.output import applied_documents, in_our_terms, label_of, writers
from function.tools.provenance.ledger import Ledger
from function.tools.provenance.model import Note, Origin, Path, Reading, node_read, within
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import FieldPath
from function.values.go.json import whole_as_int
from function.values.hints import quote

_WHY_SKIPPED = {"if": "is false", "with": "is empty", "range": "is empty"}
_KIND = re.compile(r"""^ *kind: +["']?(\w+)""", re.MULTILINE)
_FIRST_KEY = re.compile(r"^[ -]*+([\w./-]+):(?: |$)", re.MULTILINE)
_NAME = re.compile(rf"""{re.escape(RESOURCE_NAME)}["']?: +["']?([\w.-]+)["']? *\n""")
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

    def left_out(self) -> Iterator[tuple[str | Side, Note]]:
        """What each body that did not run would have written. A resource whose name is computed is noted on the XR."""
        rendering = self._run.rendering
        spans = sorted((*rendering.bytes_of(each), name) for name, each in applied_documents(self._run))
        for skip in rendering.recording.skips:
            nodes = list(walk(skip.node.body))
            text = "".join(each.text for each in nodes if isinstance(each, Text))
            kinds, first = _KIND.findall(text), _FIRST_KEY.search(text)
            if names := _resource_names(nodes):
                yield from ((name, self._skipped(skip, "a document of this name", "Secret" in kinds)) for name in names)
            elif kinds and "---" in text:
                yield Side.XR, self._skipped(skip, f"a document of kind {kinds[0]}", "Secret" in kinds)
            elif text.strip():
                index = bisect_right(spans, skip.byte, key=lambda span: span[0]) - 1
                name = spans[index][2] if index >= 0 and skip.byte <= spans[index][1] + 1 else ""
                secret = "Secret" in kinds or (
                    bool(name) and is_secret(Document(self._run.composed[name].document.value))
                )
                yield (
                    name or Side.XR,
                    self._skipped(skip, f"the lines from {quote(first[1])} on" if first else "text", secret),
                )

    def _skipped(self, skip: Skip, what: str, secret: bool) -> Note:
        node = skip.node
        position = self._run.rendering.source.position(node.offset)
        message = f"{what}, since `{node.keyword} {self._source(node.pipeline)}` {_WHY_SKIPPED[node.keyword]}"
        location = self._step.locate(position.place, position.offset)
        return Note("left out", message, None, location, [self._reading(each) for each in skip.reads], secret)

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
        if any(isinstance(node, Variable | Dot) for node in walk(tuple(each.node for each in actions))):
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
        """What a template puts in a map, a secret too, may come out of any variable."""
        rendering = self._run.rendering
        values = [self._reading(each).value for each in rendering.recording.stored]
        # What a `define` is handed is not traced, so it may have stored any string that was read.
        nodes = (node for name, block in rendering.template.tree.items() if name != MAIN for node in walk(block))
        if any(isinstance(node, Name) and node.name in CHANGES_A_MAP for node in nodes):
            values += [value for each in rendering.recording.reads if type(value := self._reading(each).value) is str]
        values = sorted((each for each in values if each is not ABSENT), key=repr)
        return [Reading("touches", "", values)] if values else []


def _resource_names(nodes: list[Node]) -> list[str]:
    """Those that are written out."""
    called = [
        argument.value
        for node in nodes
        if isinstance(node, Action)
        for command in node.pipeline.commands
        if isinstance(command.head, Name) and command.head.name == "setResourceNameAnnotation"
        for argument in command.arguments
        if isinstance(argument, Literal) and isinstance(argument.value, str)
    ]
    return called + [name for node in nodes if isinstance(node, Text) for name in _NAME.findall(node.text)]
