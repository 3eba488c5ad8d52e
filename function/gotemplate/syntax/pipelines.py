"""Parses the tokens of one action."""

from function.gotemplate.errors import TemplateError
from function.gotemplate.syntax import literals
from function.gotemplate.syntax.scanner import Token
from function.gotemplate.syntax.tree import Command, Dot, Fields, Literal, Name, Operand, Pipeline, Variable
from function.values.hints import quote
from function.values.limits import NESTING

KEYWORDS = frozenset(("block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"))
_CONSTANTS = {"true": True, "false": False, "nil": None}
_LITERALS = {"string": literals.string, "character": literals.character, "number": literals.number}


class ActionParser:
    """`variables` are those in scope, and it adds what the action declares."""

    def __init__(self, tokens: list[Token], variables: dict[str, None]) -> None:
        self._tokens = tokens[::-1]
        self._variables = variables
        self._depth = 0

    @property
    def next(self) -> Token:
        return self._tokens[-1]

    def take(self) -> Token:
        return self._tokens.pop()

    def keyword(self) -> str:
        """Takes the next token if it is a keyword."""
        return self.take().text if self.next.kind == "word" and self.next.text in KEYWORDS else ""

    def finish(self) -> None:
        if self.next.kind != "end":
            raise self.unexpected()

    def unexpected(self) -> TemplateError:
        return TemplateError(f"unexpected {quote(self.next.text)}", self.next.offset)

    def template_name(self) -> str:
        if self.next.kind != "string":
            raise TemplateError("a template's name must be written in quotes", self.next.offset)
        return str(self._literal().value)

    def pipeline(self, *, closing: str = "end", most_variables: int = 1) -> Pipeline:
        offset = self.next.offset
        variables, assigns = self._declared(most_variables)
        commands: list[Command] = []
        while self.next.kind != closing:
            if self.next.kind == "end":
                raise TemplateError('this "(" is never closed', offset - 1)
            command = self._command()
            if commands and isinstance(command.head, Literal | Dot):
                raise TemplateError('a function must follow "|"', command.offset)
            commands.append(command)
        if not commands:
            raise TemplateError("a value is missing here", self.next.offset)
        return Pipeline(offset, tuple(commands), variables, assigns)

    def _declared(self, most: int) -> tuple[tuple[str, ...], bool]:
        names = []
        while self.next.kind == "variable" and self._tokens[-2].kind in (":=", "=", ","):
            names.append(self.take().text)
            self._variables[names[-1]] = None
            sign = self.take()
            if sign.kind != ",":
                return tuple(names), sign.kind == "="
            if len(names) == most or self.next.kind != "variable":
                raise TemplateError("only range sets two variables, and nothing sets more", sign.offset)
        return tuple(names), False

    def _command(self) -> Command:
        operands = [self._operand()]
        while self.next.kind not in ("end", ")", "|"):
            if not self.next.spaced:
                raise self.unexpected()
            operands.append(self._operand())
        if self.next.kind == "|":
            self.take()
        return Command(operands[0].offset, operands[0], tuple(operands[1:]))

    def _operand(self) -> Operand:
        first = self.next
        base: Operand
        if first.kind == "field":
            base, names = Dot(first.offset), [self.take().text[1:]]
        else:
            base, names = self._term(), []
        while self.next.kind == "field" and not self.next.spaced:
            if not names and isinstance(base, Literal | Dot):
                raise self.unexpected()
            names.append(self.take().text[1:])
        return Fields(first.offset, base, tuple(names)) if names else base

    def _term(self) -> Operand:
        kind, text, offset, _ = self.next
        if kind in _LITERALS:
            return self._literal()
        if kind not in ("(", "dot", "variable", "word") or text in KEYWORDS:
            raise self.unexpected()
        self.take()
        if kind == "(":
            return self._parenthesised(offset)
        if kind == "word":
            return Literal(offset, _CONSTANTS[text]) if text in _CONSTANTS else Name(offset, text)
        if kind == "variable" and text not in self._variables:
            raise TemplateError(f"the variable {quote(text)} is not defined here", offset)
        return Dot(offset) if kind == "dot" else Variable(offset, text)

    def _parenthesised(self, offset: int) -> Pipeline:
        self._depth += 1
        if self._depth > NESTING:
            raise TemplateError(f"this is nested too deeply: the limit is {NESTING} levels", offset)
        pipeline = self.pipeline(closing=")")
        self.take()
        self._depth -= 1
        return pipeline

    def _literal(self) -> Literal:
        kind, text, offset, _ = self.take()
        try:
            return Literal(offset, _LITERALS[kind](text))  # type: ignore[arg-type]
        except ValueError:
            raise TemplateError(f"this is not a valid {kind}", offset) from None
