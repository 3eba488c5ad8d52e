"""Reads a Go template without running it: the lines that it may write, and what decides each."""

import hashlib
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, field

from function.compose.plan.reads import OBSERVED, REQUIRED, RESOURCES, Source, sources_of
from function.gotemplate.library.crossplane import RESOURCE_NAME
from function.gotemplate.syntax import tree
from function.tools.diff.outlining.parts import Part
from function.tools.pipeline.templates.output import in_our_terms
from function.values.fieldpath import Segment
from function.values.work import spend

COMPUTED = "${}"
"""Stands in a line's text for what an action writes."""

_GETTERS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "getCompositeResource": (("observed", "composite", "resource"), ()),
    "getComposedResource": (("observed", "resources"), ("resource",)),
    "getComposedConnectionDetails": (("observed", "resources"), ("connectionDetails",)),
    "getExtraResources": (("extraResources",), ("items",)),
    "getExtraResourcesFromContext": (("extraResources",), ("items",)),
    "getCredentialData": (("credentials",), ()),
}
_CHANGES_A_MAP = ("set", "unset", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")


@dataclass(frozen=True)
class Value:
    """What is known of a value. Equal digests mean that two are computed alike."""

    digest: str
    reads: frozenset[Source] = frozenset()
    path: tuple[Segment, ...] | None = None
    """If it is just that part of the template's data."""
    literal: object = None

    @classmethod
    def at(cls, path: tuple[Segment, ...]) -> "Value":
        return cls(repr(path), frozenset(_sources(path)), path)

    @classmethod
    def made(cls, how: object, *of: "Value") -> "Value":
        digest = hashlib.sha256(repr([how, *(each.digest for each in of)]).encode()).hexdigest()
        return cls(digest, frozenset().union(*(each.reads for each in of)))

    def within(self, *keys: "Value") -> "Value":
        names = [each.literal for each in keys if isinstance(each.literal, str | int)]
        if self.path is None or not keys:
            return Value.made("index", self, *keys) if keys else self
        if len(names) == len(keys):
            return Value.at((*self.path, *names))
        if isinstance(keys[0].literal, str | int):
            return self.within(keys[0]).within(*keys[1:])
        return Value.made("index", self, *keys)

    @property
    def part(self) -> Part:
        return Part(self.digest, self.reads)


@dataclass
class Line:
    text: str = ""
    values: list[Value] = field(default_factory=list)
    conditions: tuple[Value, ...] = ()
    """The `if`, `with` and `range` around it, from the outermost."""

    @property
    def value(self) -> Value:
        return Value.made(self.text, *self.values)


Scope = ChainMap[str, Value]


def lines_of(templates: tree.Tree) -> list[Line]:
    """Without blank lines and comments."""
    return _Reader(templates, ()).read(tree.MAIN, Value.at(()), ())


class _Reader:
    def __init__(self, templates: tree.Tree, calling: tuple[str, ...]) -> None:
        self._templates, self._calling = templates, calling
        self._lines = [Line()]

    def read(self, name: str, dot: Value, conditions: tuple[Value, ...]) -> list[Line]:
        if name not in self._calling:
            self._calling += (name,)
            self._block(self._templates.get(name, ()), ChainMap({".": dot, "$": dot}), conditions)
        return [each for each in self._lines if each.text.strip()[:1] not in ("", "#")]

    def _block(self, block: tree.Block, scope: Scope, conditions: tuple[Value, ...]) -> None:
        for node in block:
            spend(1)
            if isinstance(node, tree.Text):
                self._write(node.text, conditions)
            elif isinstance(node, tree.Action):
                value = self._pipeline(node.pipeline, scope, conditions)
                if not node.pipeline.variables:
                    self._write(value.literal if isinstance(value.literal, str) else COMPUTED, conditions, value)
            elif isinstance(node, tree.Control):
                self._control(node, scope.new_child(), conditions)
                if any(isinstance(each, tree.Jump) for each in tree.walk((node,))) and node.keyword != "range":
                    conditions += (Value.made("jump", *self._subjects(node, scope)),)
            elif isinstance(node, tree.Invoke):
                dot = self._pipeline(node.pipeline, scope, conditions) if node.pipeline else _literal(None)
                self._lines += [*_Reader(self._templates, self._calling).read(node.name, dot, conditions), Line()]

    def _control(self, node: tree.Control, scope: Scope, conditions: tuple[Value, ...]) -> None:
        subject = self._pipeline(node.pipeline, scope, conditions)
        inner = scope.new_child({".": subject} if node.keyword == "with" else {})
        if node.keyword == "range":
            inner.update(
                {name: Value.made(("item", at), subject) for at, name in enumerate((".", *node.pipeline.variables))}
            )
        self._block(node.body, inner, (*conditions, Value.made(node.keyword, subject)))
        self._block(node.otherwise, scope.new_child(), (*conditions, Value.made("else", subject)))

    def _subjects(self, node: tree.Control, scope: Scope) -> Iterator[Value]:
        for each in tree.walk((node,)):
            if isinstance(each, tree.Control):
                yield self._pipeline(each.pipeline, ChainMap(dict(scope)), ())

    def _write(self, text: str, conditions: tuple[Value, ...], *values: Value) -> None:
        for index, piece in enumerate(text.split("\n")):
            spend(1)
            self._lines += [Line()] if index else []
            line = self._lines[-1]
            if not line.text.strip():
                line.conditions = conditions
            elif piece.strip():
                line.values += [each for each in conditions if each not in line.conditions]
            line.text += piece
            line.values += values

    def _pipeline(self, node: tree.Pipeline, scope: Scope, conditions: tuple[Value, ...]) -> Value:
        piped: list[Value] = []
        for command in node.commands:
            piped = [self._command(command, piped, scope, conditions)]
        for name in node.variables:
            if node.assigns:
                _change(scope, name, piped[0], conditions)
            else:
                scope[name] = piped[0]
        return piped[0]

    def _command(self, node: tree.Command, piped: list[Value], scope: Scope, conditions: tuple[Value, ...]) -> Value:
        spend(1)
        if not isinstance(node.head, tree.Name):
            return self._operand(node.head, scope, conditions)
        name = node.head.name
        given = [*(self._operand(each, scope, conditions) for each in node.arguments), *piped]
        result = self._call(name, given)
        if name in _CHANGES_A_MAP:
            for each in tree.walk(node.arguments[:1]):
                if isinstance(each, tree.Variable):
                    _change(scope, each.name, result, conditions)
        return result

    def _call(self, name: str, given: list[Value]) -> Value:
        match name, given:
            case "index" | "get", [start, *keys]:
                return start.within(*keys)
            case "hasKey", [start, key]:
                return Value.made(name, start.within(key))
            case "dig", [*keys, default, start]:
                return Value.made(name, start.within(*keys), default)
            case "setResourceNameAnnotation", [value]:
                text = value.literal if isinstance(value.literal, str) else COMPUTED
                return Value(value.digest, value.reads, literal=f"{RESOURCE_NAME}: {text}")
            case "include", [Value(literal=str(called)), dot]:
                lines = _Reader(self._templates, self._calling).read(called, dot, ())
                return Value.made(name, *(value for each in lines for value in (each.value, *each.conditions)))
            case _, [start, *keys] if name in _GETTERS:
                before, after = _GETTERS[name]
                return start.within(*map(_literal, before), *keys, *map(_literal, after))
        return Value.made(name, *given)

    def _operand(self, node: tree.Operand, scope: Scope, conditions: tuple[Value, ...]) -> Value:
        if isinstance(node, tree.Pipeline):
            return self._pipeline(node, scope, conditions)
        if isinstance(node, tree.Fields):
            return self._operand(node.base, scope, conditions).within(*map(_literal, node.names))
        if isinstance(node, tree.Literal):
            return _literal(node.value)
        if isinstance(node, tree.Name):
            return Value.made(node.name)
        return scope.get(node.name if isinstance(node, tree.Variable) else ".", _literal(None))


def _literal(value: object) -> Value:
    return Value(repr(value), literal=value)


def _change(scope: Scope, name: str, value: Value, conditions: tuple[Value, ...]) -> None:
    """From here on, the variable may have either value."""
    for variables in [each for each in scope.maps if name in each][:1]:
        variables[name] = Value.made("=", variables[name], value, *conditions)


def _sources(path: tuple[Segment, ...]) -> Iterator[Source]:
    if path in ((), ("observed",)):
        yield from (Source(RESOURCES), *sources_of("xr", ()))
    if not path:
        yield from (Source(OBSERVED), Source(REQUIRED), *sources_of("context", ()))
    elif path == ("observed", "composite"):
        yield from sources_of("xr", ())
    else:
        variable, *rest = in_our_terms(path)
        yield from sources_of(str(variable), tuple(rest))
