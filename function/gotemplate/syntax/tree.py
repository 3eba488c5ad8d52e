"""A parsed template. Each node has the offset, in characters, at which it starts in the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

MAIN = "manifests"
"""The name of what stands outside any `define`."""


@dataclass(frozen=True, slots=True)
class Node:
    offset: int


@dataclass(frozen=True, slots=True)
class Literal(Node):
    value: str | bool | int | float | complex | None


@dataclass(frozen=True, slots=True)
class Dot(Node):
    pass


@dataclass(frozen=True, slots=True)
class Variable(Node):
    name: str
    """With its `$`."""


@dataclass(frozen=True, slots=True)
class Name(Node):
    """Of a function."""

    name: str


@dataclass(frozen=True, slots=True)
class Fields(Node):
    """`.a.b`, `$x.a.b` or `(pipeline).a.b`."""

    base: "Operand"
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Command(Node):
    """After a `|`, the value so far is one more argument, the last."""

    head: "Operand"
    arguments: "tuple[Operand, ...]"


@dataclass(frozen=True, slots=True)
class Pipeline(Node):
    commands: tuple[Command, ...]
    variables: tuple[str, ...] = ()
    assigns: bool = False
    """Whether the variables stand before `=`, and not `:=`."""


Operand: TypeAlias = Literal | Dot | Variable | Name | Fields | Pipeline


@dataclass(frozen=True, slots=True)
class Text(Node):
    """Without the space that `{{-` and `-}}` trim."""

    text: str


@dataclass(frozen=True, slots=True)
class Action(Node):
    """Prints its value, unless it sets a variable."""

    pipeline: Pipeline


@dataclass(frozen=True, slots=True)
class Control(Node):
    """`if`, `with` or `range`. An `else if` is an `otherwise` that holds one Control."""

    keyword: str
    pipeline: Pipeline
    body: "Block"
    otherwise: "Block"
    else_offset: int | None


@dataclass(frozen=True, slots=True)
class Jump(Node):
    """`break` or `continue`."""

    keyword: str


@dataclass(frozen=True, slots=True)
class Invoke(Node):
    """`template`, or the place of a `block`."""

    name: str
    pipeline: Pipeline | None


Statement: TypeAlias = Text | Action | Control | Jump | Invoke
Block: TypeAlias = tuple[Statement, ...]
Tree: TypeAlias = dict[str, Block]
"""The templates by name, MAIN among them."""


def walk(nodes: tuple[Node, ...]) -> Iterator[Node]:
    """The nodes and all that they hold, in the order of the text."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(_children(node))


def _children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Control):
        return (node.pipeline, *node.body, *node.otherwise)
    if isinstance(node, Action | Invoke):
        return (node.pipeline,) if node.pipeline else ()
    if isinstance(node, Pipeline):
        return node.commands
    if isinstance(node, Command):
        return (node.head, *node.arguments)
    return (node.base,) if isinstance(node, Fields) else ()
