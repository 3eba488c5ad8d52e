"""Compiles pipelines to closures. As in Go, a call that cannot work is an error only once it is reached."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from function.gotemplate.errors import CallError, TemplateError
from function.gotemplate.fields import method_of, read_field
from function.gotemplate.functions import Function, constant, fit, spend_on_stored
from function.gotemplate.kinds import Map, Value
from function.gotemplate.library import FUNCTIONS
from function.gotemplate.run import DOLLAR, NULL, ROOT, RUN, Evaluate, Frame
from function.gotemplate.syntax.tree import Command, Dot, Fields, Literal, Name, Operand, Pipeline, Variable
from function.gotemplate.unread import UnreadMap
from function.values.errors import BadValueError, LimitError
from function.values.hints import quote, suggest
from function.values.limits import check_string_size
from function.values.work import SHORT_TEXT, built

Argument: TypeAlias = Literal | Evaluate
"""A literal waits for its parameter's type."""

_CALL_WORK = 2


class PipelineCompiler:
    """For one named template. It gives each variable a slot in the frame, so that none is looked up by name."""

    def __init__(self) -> None:
        self.slots = 0
        self._variables = {"$": DOLLAR}
        self._shadowed: list[tuple[str, int | None]] = []
        self._dot = ROOT
        self._work = 0
        """That of running, once, what has been compiled of the current block."""

    def _new_slot(self) -> int:
        self.slots += 1
        return DOLLAR + self.slots

    def _slots_set_by(self, pipeline: Pipeline) -> list[int | None]:
        """None for a variable that is assigned and was never declared."""
        if not pipeline.assigns:
            for name in pipeline.variables:
                self._shadowed.append((name, self._variables.get(name)))
                self._variables[name] = self._new_slot()
        return [self._variables.get(name) for name in pipeline.variables]

    def _end_scope(self, declared_before: int) -> None:
        while len(self._shadowed) > declared_before:
            name, slot = self._shadowed.pop()
            if slot is None:
                del self._variables[name]
            else:
                self._variables[name] = slot

    def _pipeline(self, pipeline: Pipeline) -> Evaluate:
        evaluate = self._command(pipeline.commands[0], None)
        for command in pipeline.commands[1:]:
            evaluate = self._command(command, evaluate)
        for name, slot in zip(pipeline.variables, self._slots_set_by(pipeline), strict=True):
            evaluate = _undefined(name, pipeline.offset) if slot is None else self._storing(evaluate, slot)
        return evaluate

    def _storing(self, evaluate: Evaluate, slot: int) -> Evaluate:
        def store(frame: Frame) -> Value:
            frame[slot] = value = evaluate(frame)
            return value

        return store

    def _command(self, command: Command, piped: Evaluate | None) -> Evaluate:
        head = command.head
        if isinstance(head, Name):
            return self._function(head, command.arguments, piped)
        if not command.arguments and not piped:
            if isinstance(head, Literal) and head.value is None:
                return _failing("nil cannot stand alone", head.offset)
            return self._operand(head)
        if isinstance(head, Fields):
            return self._method(head, command.arguments, piped)
        for operand in (head, *command.arguments):
            self._operand(operand)
        return _failing("this is no function, so it takes no arguments", head.offset)

    def _operand(self, node: Operand, *, keep_null: bool = False) -> Evaluate:
        self._work += 1
        if isinstance(node, Fields):
            return self._fields(node, keep_null)
        if isinstance(node, Pipeline):
            return self._pipeline(node)
        if isinstance(node, Name):
            return self._function(node, (), None)
        if isinstance(node, Literal):
            return _fitted(node, "any", 0, "the action", node.offset)
        slot = self._slot_of(node)
        return _undefined(getattr(node, "name", ""), node.offset) if slot is None else self._slot(slot, keep_null)

    def _slot_of(self, node: Operand) -> int | None:
        if isinstance(node, Variable):
            return self._variables.get(node.name)
        return self._dot if isinstance(node, Dot) else None

    def _slot(self, slot: int, keep_null: bool) -> Evaluate:
        if keep_null:
            return lambda frame: frame[slot]
        return lambda frame: None if frame[slot] is NULL else frame[slot]

    def _fields(self, node: Fields, keep_null: bool) -> Evaluate:
        base, slot, names = self._operand(node.base, keep_null=True), self._slot_of(node.base), node.names
        self._work += len(names) // 4

        def read(frame: Frame) -> Value:
            value = base(frame) if slot is None else frame[slot]
            for name in names:
                if type(value) is UnreadMap:
                    value.read()
                if (type(value) is Map or type(value) is dict) and (found := value.get(name)) is not None:
                    value = found
                    continue
                try:
                    value = read_field(frame[RUN], value, name)
                except CallError as error:
                    raise field_error(node, error) from None
            return None if value is NULL and not keep_null else value

        return read

    def _arguments(self, function: Function | None, nodes: Sequence[Operand], piped: Evaluate | None) -> list[Argument]:
        self._work += _CALL_WORK + len(nodes)
        arguments: list[Argument] = [
            node
            if isinstance(node, Literal)
            else self._operand(node, keep_null=function is not None and function.parameter(position) == "map")
            for position, node in enumerate(nodes)
        ]
        return [*arguments, piped] if piped else arguments

    def _function(self, head: Name, nodes: Sequence[Operand], piped: Evaluate | None) -> Evaluate:
        name, function = head.name, FUNCTIONS.get(head.name)
        if function is None:
            raise TemplateError(f"there is no function {quote(name)}.{suggest(name, FUNCTIONS)}", head.offset)
        early = None
        if piped and not all(isinstance(node, Literal | Dot | Variable) for node in nodes):
            # What is piped in runs first, and may change what the other arguments read.
            slot = self._new_slot()
            early, piped = self._storing(piped, slot), self._slot(slot, True)
        arguments = self._arguments(function, nodes, piped)
        if name in ("and", "or") and arguments:
            if piped and not early:
                slot = self._new_slot()
                early, arguments[-1] = self._storing(piped, slot), self._slot(slot, True)
            call = _short_circuit([_fitted(each, "any", 0, name, head.offset) for each in arguments], name == "or")
        else:
            call = self._call(head, function, arguments)
        return _after(early, call) if early else call

    def _call(self, head: Name, function: Function, arguments: list[Argument]) -> Evaluate:
        return _calling(head.name, head.offset, function, arguments, _run_of if function.takes_run else None)

    def _method(self, head: Fields, nodes: Sequence[Operand], piped: Evaluate | None) -> Evaluate:
        name = head.names[-1]
        receiver = self._operand(Fields(head.offset, head.base, head.names[:-1]), keep_null=True)
        arguments = self._arguments(None, nodes, piped)

        def call(frame: Frame) -> Value:
            value = receiver(frame)
            if value is None and frame[RUN].missing_key != "error":
                return None
            if not (method := method_of(value, name)):
                raise TemplateError(f".{name} is no method, so it takes no arguments", head.offset)
            return _calling(name, head.offset, method, arguments, lambda _: value)(frame)

        return call


def field_error(node: Fields, error: CallError) -> TemplateError:
    base = node.base.name if isinstance(node.base, Variable) else "" if isinstance(node.base, Dot) else "(...)"
    return TemplateError(f"{base}.{'.'.join(node.names)} {error}", node.offset)


def _run_of(frame: Frame) -> Value:
    return frame[RUN]


def _failing(message: str, offset: int) -> Evaluate:
    def fail(frame: Frame) -> Value:
        raise TemplateError(message, offset)

    return fail


def _undefined(name: str, offset: int) -> Evaluate:
    return _failing(f'the variable {quote(name)} is not defined here. Declare it with ":="', offset)


def _after(first: Evaluate, second: Evaluate) -> Evaluate:
    def both(frame: Frame) -> Value:
        first(frame)
        return second(frame)

    return both


def _short_circuit(arguments: list[Evaluate], stop_at: bool) -> Evaluate:
    def choose(frame: Frame) -> Value:
        for argument in arguments:
            value = argument(frame)
            if bool(value) is stop_at:
                break
        return value

    return choose


@dataclass(frozen=True, slots=True)
class _Constant:
    """Evaluates to its value, which a call can take while compiling."""

    value: Value

    def __call__(self, frame: Frame) -> Value:
        return self.value


def _fitted(argument: Argument, parameter: str, position: int, name: str, offset: int) -> Evaluate:
    if isinstance(argument, Literal):
        try:
            value = constant(argument.value, parameter, position)
        except CallError as error:
            return _failing(f"{name} {error}", offset)
        if type(value) is str and len(value) > SHORT_TEXT:
            return lambda frame: fit(value, parameter, position)
        return _Constant(value)
    if parameter == "any":
        return argument

    def checked(frame: Frame) -> Value:
        value = argument(frame)
        if type(value) is str and parameter == "string" and len(value) <= SHORT_TEXT:
            return value
        return fit(value, parameter, position)

    return checked


def _calling(name: str, offset: int, function: Function, given: list[Argument], first: Evaluate | None) -> Evaluate:
    if mistake := function.count_mistake(len(given)):
        return _failing(f"{name} {mistake}", offset)
    arguments = [_fitted(each, function.parameter(at), at, name, offset) for at, each in enumerate(given)]
    if first:
        arguments.insert(0, first)
    call: Callable[..., Value] = function.call
    constants = [each.value if isinstance(each, _Constant) else None for each in arguments]
    computed = [(at, each) for at, each in enumerate(arguments) if not isinstance(each, _Constant)]
    only = arguments[0] if len(arguments) == len(computed) == 1 else None

    def evaluate(frame: Frame) -> Value:
        try:
            if only:
                result = call(only(frame))
            else:
                values = constants.copy()
                for at, argument in computed:
                    values[at] = argument(frame)
                result = call(*values)
            if type(result) is str:
                if len(result) > SHORT_TEXT:
                    check_string_size(len(result))
                    spend_on_stored(result)
                elif not result.isascii():
                    built(result)
            return result
        except CallError as error:
            raise TemplateError(f"{name} {error}", offset, error.quoted) from None
        except BadValueError as error:
            raise TemplateError(f"{name} is given a value that {error.reason}", offset) from None
        except LimitError as error:
            raise TemplateError(f"{name}: {error}", offset) from None

    return evaluate
