"""Compiles the statements of a named template to closures."""

from collections.abc import Iterable
from itertools import repeat

from function.gotemplate.errors import CallError, TemplateError
from function.gotemplate.kinds import Int, Value, sorted_keys, type_of
from function.gotemplate.pipelines import PipelineCompiler
from function.gotemplate.printing import text
from function.gotemplate.run import NULL, RUN, WRITE, Evaluate, Execute, Frame, Routine
from function.gotemplate.syntax.tree import Action, Block, Control, Invoke, Jump, Statement, Text
from function.values.errors import LimitError
from function.values.work import SHORT_TEXT, spend, spend_on_text

NO_VALUE = "<no value>"


class Compiler(PipelineCompiler):
    def routine(self, block: Block) -> Routine:
        execute = self._block(block)
        return Routine(execute, self.slots)

    def _block(self, block: Block) -> Execute:
        outer_work, self._work = self._work, 1
        # Text is written by the loop itself, which saves a call for half of the statements.
        steps: list[tuple[str, Execute]] = []
        pending = ""
        for statement in block:
            self._work += 1
            if isinstance(statement, Text) and self._joins_text:
                pending += statement.text
                self._work += len(statement.text) // 64
            else:
                steps.append((pending, self._statement(statement)))
                pending = ""
        work, self._work = self._work, outer_work

        def execute(frame: Frame) -> str | None:
            spend(work)
            write = frame[WRITE]
            for before, step in steps:
                if before:
                    write(before)
                if jump := step(frame):
                    return jump
            if pending:
                write(pending)
            return None

        return execute

    _joins_text = True

    def _statement(self, node: Statement) -> Execute:
        if isinstance(node, Action):
            return self._action(node)
        if isinstance(node, Control):
            return self._control(node)
        if isinstance(node, Invoke):
            return self._invoke(node)
        if isinstance(node, Text):
            return _writing(node.text)
        assert isinstance(node, Jump)
        return lambda frame: node.keyword

    def _action(self, node: Action) -> Execute:
        evaluate = self._pipeline(node.pipeline)

        def set_variable(frame: Frame) -> None:
            evaluate(frame)

        def write(frame: Frame) -> None:
            value = evaluate(frame)
            if type(value) is not str or len(value) > SHORT_TEXT:
                try:
                    value = NO_VALUE if value is None else text(value)
                    spend_on_text(len(value))
                except LimitError as error:
                    raise TemplateError(str(error), node.offset) from None
            frame[WRITE](value)

        return set_variable if node.pipeline.variables else write

    def _invoke(self, node: Invoke) -> Execute:
        evaluate = self._pipeline(node.pipeline) if node.pipeline else None

        def invoke(frame: Frame) -> None:
            try:
                frame[RUN].call(node.name, evaluate(frame) if evaluate else None, frame[WRITE])
            except CallError as error:
                raise TemplateError(f"this {error}", node.offset, error.quoted) from None
            except LimitError as error:
                raise TemplateError(str(error), node.offset) from None

        return invoke

    def _control(self, node: Control) -> Execute:
        outer_scope, outer_dot = len(self._shadowed), self._dot
        dot = outer_dot if node.keyword == "if" else self._new_slot()
        evaluate = self._subject(node, dot)
        variables = [self._variables.get(name, dot) for name in node.pipeline.variables]
        scope, self._dot = len(self._shadowed), dot
        body = self._arm(node, True)
        self._dot = outer_dot
        self._end_scope(scope)
        otherwise = self._arm(node, False)
        self._end_scope(outer_scope)
        if node.keyword == "range":
            return _loop(node, evaluate, dot, variables, body or _nothing, otherwise or _nothing)

        def choose(frame: Frame) -> str | None:
            arm = body if evaluate(frame) else otherwise
            return arm(frame) if arm else None

        return choose

    def _subject(self, node: Control, dot: int) -> Evaluate:
        evaluate = self._pipeline(node.pipeline)
        return evaluate if node.keyword == "if" else self._storing(evaluate, dot)

    def _arm(self, node: Control, is_body: bool) -> Execute | None:
        block = node.body if is_body else node.otherwise
        return self._block(block) if block else None


def _writing(written: str) -> Execute:
    def write(frame: Frame) -> None:
        frame[WRITE](written)

    return write


def _nothing(frame: Frame) -> None:
    spend(1)


def _loop(node: Control, evaluate: Evaluate, dot: int, variables: list[int], body: Execute, empty: Execute) -> Execute:
    # What has no variable goes to the slot of `.`, which is written last.
    key_slot, item_slot = [dot, dot, *variables][-2:]

    def loop(frame: Frame) -> str | None:
        ran = False
        try:
            for key, item in _entries(node, evaluate(frame)):
                ran = True
                frame[key_slot] = key
                frame[item_slot] = frame[dot] = NULL if item is None else item
                if body(frame) == "break":
                    break
        except LimitError as error:
            raise TemplateError(str(error), node.offset) from None
        # In Go, a break in the else arm ends this range, and a continue goes to the one around it.
        return "continue" if not ran and empty(frame) == "continue" else None

    return loop


def _entries(node: Control, value: Value) -> Iterable[tuple[Value, Value]]:
    has_key = len(node.pipeline.variables) == 2
    if isinstance(value, list):
        return zip(map(Int, range(len(value))) if has_key else repeat(None), value, strict=False)
    if isinstance(value, dict):
        return [(key, value[key]) for key in sorted_keys(value)]
    if value is None:
        return ()
    if isinstance(value, int) and not isinstance(value, bool) and not has_key:
        return zip(repeat(None), map(type(value), range(value)), strict=False)
    raise TemplateError(f"range cannot go through {type_of(value)}{' with two variables' * has_key}", node.offset)
