"""Walking an expression's tree as the evaluator would, with types in place of values.

A part is reported only if it fails for every value that its operands may have.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile

from function.expressions.comparing import OPTIONAL_COMPARED
from function.expressions.compile import as_called
from function.expressions.kinds import NUMBERS, with_article
from function.expressions.library import FUNCTIONS
from function.expressions.loops import has_two_variables
from function.expressions.macros import MACROS
from function.expressions.tree import Node
from function.step.notices import Place
from function.tools.analysis import rules
from function.tools.analysis.inference.calls import mismatch, result_of
from function.tools.analysis.inference.model import UNKNOWN, Inferred, Type, join, list_of, of_kind, of_value, optional
from function.tools.report.findings import Rule
from function.tools.schemas.shapes import NoSuchPath, child, may_omit
from function.values.fieldpath import WILDCARD, format_path
from function.values.hints import printable

_BOOL = of_kind("bool")
_TESTS = ("all", "exists", "exists_one", "existsOne")
# Variables that nest each other could otherwise double a type with each one.
_LARGEST_TYPE = 100


class Walk:
    """For one expression. `names` are its variables, and `variables` what is known of those under `variables`."""

    def __init__(
        self,
        place: Place,
        names: Mapping[str, Type],
        variables: Mapping[str, Inferred],
        report: Callable[[Rule, str], None],
    ) -> None:
        self._place, self._names, self._variables, self._report = place, names, variables, report
        self._bound: Mapping[str, Type] = {}
        self._certain = True
        """Whether every evaluation gets here, and fails or waits if this part does."""
        self._type_tests = 0
        self._type_tested = False
        """Whether a test of `type(x)` may keep evaluation from here."""
        self._found = Inferred()

    def infer(self, tree: Node) -> Inferred:
        self._found.type = self._type(tree)
        return self._found

    def _type(self, node: Node) -> Type:
        if node.form in ("name", "step"):
            return self._access(node)
        if node.form == "literal":
            return of_value(node.value)
        if node.form in ("list", "map"):
            found = self._collection(node)
        else:
            node = as_called(node, self._bound, self._names)
            found = self._macro(node) if (node.form, node.name) in MACROS else self._call(node)
        return replace(found, direct=False) if found.size <= _LARGEST_TYPE else Type(found.kinds)

    def _fail(self, message: str) -> Type:
        if not self._type_tested:
            self._report(rules.TYPE_MISMATCH, message)
        return UNKNOWN

    @contextmanager
    def _branch(self, bound: Mapping[str, Type] | None = None, *, certain: bool = False) -> Iterator[None]:
        outer = self._bound, self._certain, self._type_tested
        self._bound, self._certain = {**self._bound, **(bound or {})}, self._certain and certain
        yield
        self._bound, self._certain, self._type_tested = outer

    def _condition(self, where: str, node: Node) -> None:
        """Call within a branch, the rest of which the condition guards."""
        before, given = self._type_tests, self._type(node)
        if not given.may_be("bool"):
            advice = "Use x.orValue(false) or x.hasValue()." if given.may_be("optional") else "Compare it."
            self._fail(f"{where} needs a bool, and {node.text()} is {_described(given)}. {advice}")
        self._type_tested |= self._type_tests > before

    def _collection(self, node: Node) -> Type:
        parts = [self._type(part) for part in node.parts]
        for index in sorted(node.marked):
            if not parts[index].may_be("optional"):
                self._fail(f"what is marked with ? must be an optional, not {_described(parts[index])}. Remove the ?.")
            parts[index] = parts[index].item
        if node.form == "list":
            return list_of(parts)
        keys, values = node.parts[::2], parts[1::2]
        named = zip(keys, values, strict=True) if all(type(key.value) is str for key in keys) else ()
        fields = {key.value: value for key, value in named}
        return Type(frozenset({"map"}), join(*values) if values else None, fields, empty=not values)

    def _access(self, node: Node, *, testing: bool = False) -> Type:
        steps: list[Node] = []
        while node.form == "step":
            steps.insert(0, node)
            node = node.parts[0]
        value = self._name(node, steps) if node.form == "name" else self._type(node)
        wrapped = may_be_wrapped = False
        for position, step in enumerate(steps):
            may_be_wrapped |= value.may_be("optional")
            if value.kinds == {"optional"}:
                wrapped, value = True, value.item
            wrapped |= step.optional or (testing and step is steps[-1])
            value = self._step(value, steps[position:], tolerant=wrapped)
        return optional(value) if wrapped else UNKNOWN if may_be_wrapped else value

    def _name(self, node: Node, steps: list[Node]) -> Type:
        if node.name in self._bound:
            return self._bound[node.name]
        name = node.name.removeprefix(".")
        if name == "variables":
            key = steps[0].parts[1].value if steps else None
            for each in [self._variables[str(key)]] if key in self._variables else self._variables.values():
                self._found.tested |= each.tested
                if key is not None:
                    self._found.optional_reads |= each.optional_reads
                    self._found.needs |= each.needs if self._certain else set()
        return self._names.get(name, UNKNOWN)

    def _step(self, holder: Type, steps: list[Node], *, tolerant: bool) -> Type:
        """Takes the first of the steps. A `tolerant` one gives an empty optional for what is absent."""
        operand, key = steps[0].parts
        key_type, name = self._type(key), key.value
        if tolerant:
            self._found.tested.add(name if type(name) is str else WILDCARD if key_type.may_be("string") else "")
        if holder.source and type(name) in (str, int) and name not in holder.fields:
            return self._field(holder, steps, tolerant=tolerant)
        if not holder.may_be("map", "list", "optional", "null"):
            return self._fail(f"cannot read {steps[0].text()}: {operand.text()} is {_described(holder)}.")
        if holder.kinds == {"list"} and not key_type.may_be(*NUMBERS):
            advice = "Use map() to read a field of every item."
            return self._fail(f"{operand.text()} is a list, so its index must be a whole number. {advice}")
        if not (holder.is_only("map") or holder.is_only("list")):
            return UNKNOWN
        return self._read(holder.inner(holder.fields[name]) if name in holder.fields else holder.item, holder, tolerant)

    def _read(self, value: Type, holder: Type, tolerant: bool) -> Type:
        if value.template and holder.direct and self._certain and not tolerant:
            self._found.needs.add(value.template)
        return replace(value, template="")

    def _field(self, holder: Type, steps: list[Node], *, tolerant: bool) -> Type:
        source, name = holder.source, steps[0].parts[1].value
        assert source
        found = child(source.shape, name, format_path(source.path) or "the object")
        if isinstance(found, NoSuchPath):
            rest = takewhile(lambda key: type(key) in (str, int), (step.parts[1].value for step in steps))
            path = format_path((*source.path, *rest))
            self._report(rules.UNKNOWN_PATH, f"{printable(source.owner)} has no {path}: {found.reason}")
            return UNKNOWN
        if source.is_xr and source.path[:1] == ("spec",) and not tolerant and may_omit(source.shape, name):
            self._found.optional_reads.add((self._place, (*source.path, name)))
        return holder.below(name, found)

    def _call(self, node: Node) -> Type:
        function, arguments = FUNCTIONS[node.form, node.name], [self._type(part) for part in node.parts]
        self._type_tests += node.name == "type"
        if node.name == "@in" and arguments[1].may_be("map"):
            self._found.tested.add(node.parts[0].value if type(node.parts[0].value) is str else WILDCARD)
        elif node.name in ("size", "_==_", "_!=_") and any(each.is_only("map") for each in arguments):
            self._found.tested.add(WILDCARD)
        result = result_of(function, arguments)
        if result is None:
            return self._fail(mismatch(function, arguments))
        if node.name in ("_==_", "_!=_"):
            one, other = sorted(arguments, key=lambda each: each.may_be("optional"))
            if other.kinds == {"optional"} and not one.may_be("optional"):
                self._fail(OPTIONAL_COMPARED)
        elif node.name == "join" and not (item := arguments[0].item).may_be("string"):
            self._fail(f"join() takes strings, not {_described(item)}. Use map(x, string(x)) first.")
        elif node.name == "_/_" and result.from_number:
            message = "a number field that holds 1 or 1.0 is an int, so this division drops the remainder: 1 / 2 is 0."
            self._report(rules.INTEGER_DIVISION, f"{message} Divide by a double such as 2.0, or write int(x).")
        return result

    def _macro(self, node: Node) -> Type:
        first, *rest = node.parts
        match node.name:
            case "has":
                self._access(first, testing=True)
                return _BOOL
            case "_&&_" | "_||_":
                with self._branch():
                    for part in node.parts:
                        self._condition(node.name.strip("_"), part)
                return _BOOL
            case "_?_:_" | "when":
                with self._branch(certain=True):
                    self._condition(f"the condition of {'when()' if node.name == 'when' else '? :'}", first)
                    self._certain = False
                    value = join(*map(self._type, rest))
                if node.name != "when" or value.kinds == {"optional"}:
                    return value
                return optional(UNKNOWN if value.may_be("optional") else value)
            case "cel.bind":
                with self._branch():
                    value = self._type(rest[0])
                with self._branch({first.name: value}, certain=True):
                    return self._type(rest[1])
            case "or" | "orValue":
                return self._fallback(node)
        return self._loop(node)

    def _fallback(self, node: Node) -> Type:
        first = self._type(node.parts[0])
        with self._branch():
            second = self._type(node.parts[1])
        if not first.may_be("optional"):
            return self._fail(f"{node.name}() needs an optional, not {_described(first)}. Write a.?b in place of a.b.")
        if node.name == "orValue":
            return join(first.item, second)
        if not second.may_be("optional"):
            return self._fail(f"or() takes an optional, not {_described(second)}. Use orValue().")
        return optional(join(first.item, second.item))

    def _loop(self, node: Node) -> Type:
        source, paired = self._type(node.parts[0]), has_two_variables(node)
        if not source.may_be("list", *(() if node.name == "sortBy" else ("map",))):
            advice = " Use x.orValue([])." if source.may_be("optional") else ""
            source = self._fail(f"{node.name}() cannot loop over {node.parts[0].text()}, {_described(source)}.{advice}")
        value = self._read(source.item, source, tolerant=False)
        if source.is_only("list"):
            variables = [of_kind("int"), value] if paired else [value]
        else:
            # Only a map that an expression builds can have other keys than strings.
            key = of_kind("string") if source.source or source.direct else UNKNOWN
            variables = [key, value] if paired else [key]
            if source.source and source.source.shape.get("properties"):
                self._found.tested.add(WILDCARD)
        *conditions, body = node.parts[1 + len(variables) :]
        with self._branch({name.name: each for name, each in zip(node.parts[1:], variables, strict=False)}):
            for condition in conditions:
                self._condition(f"the condition of {node.name}()", condition)
            if node.name in (*_TESTS, "filter"):
                self._condition(f"{node.name}()", body)
                return _BOOL if node.name in _TESTS else of_kind("list", holds=variables[0])
            made = self._type(body)
        if node.name == "transformMapEntry":
            if not made.may_be("map"):
                self._fail(f"transformMapEntry() needs maps, not {_described(made)}. Write {{k: v}}.")
            return of_kind("map", holds=made.item)
        if node.name == "transformMap":
            return of_kind("map", holds=made)
        return of_kind("list", holds=value if node.name == "sortBy" else made)


def _described(given: Type) -> str:
    return " or ".join(map(with_article, sorted(given.kinds)))
