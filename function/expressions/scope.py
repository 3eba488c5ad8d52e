"""What compiling one expression keeps track of, and the form of its compiled parts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from function.expressions.model import CompileError, PendingError, Reference
from function.expressions.tree import Node
from function.expressions.waiting import ERROR_WORK, each
from function.values import Json
from function.values.work import spend

Frame: TypeAlias = list[Json]
"""The state of one evaluation: the given variables, and then a slot for each name that a macro binds."""

Code: TypeAlias = Callable[[Frame], Json]


@dataclass(slots=True)
class Scope:
    variables: Collection[str]
    compile_node: Callable[["Scope", Node], Code]
    references: list[Reference] = field(default_factory=list)
    bound: dict[str, Code] = field(default_factory=dict)
    """How to read each name that the enclosing macros bind."""
    slots: int = 0

    def compile(self, node: Node) -> Code:
        return self.compile_node(self, node)

    def new_slot(self) -> int:
        self.slots += 1
        return self.slots

    @contextmanager
    def binding(self, name: Node, read: Code) -> Iterator[None]:
        if name.form != "name" or name.name.startswith("."):
            raise CompileError("a macro's first argument must be a plain name, as in items.map(x, x.id)", name.offset)
        outer = self.bound
        self.bound = {**outer, name.name: read}
        yield
        self.bound = outer


def run_all(codes: Sequence[Code], frame: Frame) -> list[Json]:
    """As `waiting.each`, but quicker while nothing waits."""
    results = []
    try:
        for code in codes:
            results.append(code(frame))
    except PendingError:
        spend(ERROR_WORK)
        with suppress(PendingError):
            each(lambda code: code(frame), codes[len(results) + 1 :])
        raise
    return results
