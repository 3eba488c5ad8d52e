"""Finds the paths of the request that a template reads, through variables, `with` and `range`."""

from collections import ChainMap, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from function.gotemplate.syntax.tree import (
    MAIN,
    Action,
    Block,
    Command,
    Control,
    Dot,
    Fields,
    Invoke,
    Literal,
    Name,
    Operand,
    Pipeline,
    Tree,
    Variable,
)
from function.schema.keywords import Path
from function.values.fieldpath import WILDCARD

XR = ("observed", "composite", "resource")

_MERGES = ("merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")
_MOST_PASSES = 8


@dataclass(frozen=True)
class Read:
    offset: int
    path: Path
    """From the top of the request. WILDCARD stands for any item or key."""
    start: int
    """How much of the path had been read before."""


@dataclass(frozen=True)
class _Value:
    path: Path | None = None
    """The part of the request that it is, if that is certain."""
    shares: frozenset[Path] = frozenset()
    """The parts that it may be or hold, and that changing it may therefore change."""
    literal: object = None
    is_empty: bool = False

    @classmethod
    def at(cls, path: Path) -> "_Value":
        return cls(path, frozenset([path]))

    @classmethod
    def made_of(cls, values: Sequence["_Value"]) -> "_Value":
        return cls(shares=frozenset().union(*(each.shares for each in values)))


_Scope = ChainMap[str, _Value]
"""The variables, and "." among them."""


def reads_of(tree: Tree) -> list[Read]:
    """Without those that may find what the template itself put there, by `set` or a merge."""
    assigned: defaultdict[str, frozenset[Path]] = defaultdict(frozenset)
    # In a loop, an assignment reaches what stands above it. So go round until there is nothing new.
    for _ in range(_MOST_PASSES):
        before, reader = dict(assigned), _Reader(assigned)
        for name, block in tree.items():
            dot = _Value.at(()) if name == MAIN else _Value(shares=frozenset([()]))
            reader.block(block, ChainMap({".": dot, "$": dot}))
        if assigned == before:
            return [each for each in reader.reads if not reader.may_have_written(each.path)]
    return []


@dataclass
class _Reader:
    assigned: defaultdict[str, frozenset[Path]]
    """By the name of each variable that stands before a `=`, what it may be given."""
    reads: list[Read] = field(default_factory=list)
    changed: set[Path] = field(default_factory=set)
    added_keys: set[str] = field(default_factory=set)

    def may_have_written(self, path: Path) -> bool:
        return not self.added_keys.isdisjoint(path) or any(
            len(path) > len(changed) and all(a == b or WILDCARD in (a, b) for a, b in zip(changed, path, strict=False))
            for changed in self.changed
        )

    def block(self, block: Block, scope: _Scope) -> None:
        for node in block:
            if isinstance(node, Control):
                self._control(node, scope.new_child())
            elif isinstance(node, Action | Invoke) and node.pipeline:
                self._pipeline(node.pipeline, scope)

    def _control(self, node: Control, scope: _Scope) -> None:
        value, inside = self._pipeline(node.pipeline, scope), scope.new_child()
        if node.keyword == "range":
            value = self._read(value, [WILDCARD], node.pipeline.offset)
            inside.update(zip(reversed(node.pipeline.variables), (value, _Value()), strict=False))
        if node.keyword != "if":
            inside["."] = value
        self.block(node.body, inside)
        self.block(node.otherwise, scope)

    def _pipeline(self, pipeline: Pipeline, scope: _Scope) -> _Value:
        value = self._command(pipeline.commands[0], [], scope)
        for command in pipeline.commands[1:]:
            value = self._command(command, [value], scope)
        for name in pipeline.variables:
            if pipeline.assigns:
                self.assigned[name] |= value.shares
            else:
                scope[name] = value
        return value

    def _command(self, command: Command, piped: list[_Value], scope: _Scope) -> _Value:
        head = command.head
        arguments = [*(self._operand(each, scope) for each in command.arguments), *piped]
        if isinstance(head, Name):
            return self._call(head, arguments)
        value = self._operand(head, scope)
        return _Value.made_of([value, *arguments]) if arguments else value

    def _operand(self, node: Operand, scope: _Scope) -> _Value:
        if isinstance(node, Literal):
            return _Value(literal=node.value)
        if isinstance(node, Dot):
            return scope["."]
        if isinstance(node, Variable):
            value = scope.get(node.name, _Value())
            if node.name in self.assigned:
                return _Value(shares=value.shares | self.assigned[node.name])
            # It may have been filled since it was made.
            return _Value(value.path, value.shares, value.literal)
        if isinstance(node, Fields):
            return self._read(self._operand(node.base, scope), node.names, node.offset)
        return self._call(node, []) if isinstance(node, Name) else self._pipeline(node, scope)

    def _call(self, function: Name, arguments: list[_Value]) -> _Value:
        match function.name, arguments:
            case "index" | "get", [value, *keys]:
                return self._read(value, list(map(_key, keys)), function.offset)
            case "dig", [*keys, fallback, value]:
                found = self._read(value, list(map(_key, keys)), function.offset)
                return found if fallback.is_empty else _Value.made_of([found, fallback])
            case "default", [_Value(is_empty=True), value]:
                return value
            case "getCompositeResource", [_Value(path=())]:
                return _Value.at(XR)
            case "dict" | "list", []:
                return _Value(is_empty=True)
            case "set", [_, _Value(literal=str(key)), _]:
                self.added_keys.add(key)
            case "set", [target, _, _]:
                self.changed |= target.shares
            case name, _ if name in _MERGES:
                # A merge puts the maps of one source in its target, and then merges the next source into them.
                self.changed |= _Value.made_of(arguments[:-1]).shares
        return _Value.made_of(arguments)

    def _read(self, value: _Value, keys: Sequence[str | int], offset: int) -> _Value:
        if value.path is None:
            return _Value(shares=value.shares)
        path = (*value.path, *keys)
        self.reads.append(Read(offset, path, len(value.path)))
        return _Value.at(path)


def _key(value: _Value) -> str:
    return value.literal if type(value.literal) is str else WILDCARD
