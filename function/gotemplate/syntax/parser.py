"""Parses the structure of a template: what each `end` closes, and what each `define` names."""

from typing import NamedTuple

from function.gotemplate.errors import TemplateError
from function.gotemplate.syntax.pipelines import ActionParser
from function.gotemplate.syntax.scanner import scan
from function.gotemplate.syntax.tree import MAIN, Action, Block, Control, Invoke, Jump, Statement, Text, Tree
from function.values.hints import quote
from function.values.limits import NESTING
from function.values.work import spend


class _Closer(NamedTuple):
    """The action that ends a block, with its keyword taken."""

    keyword: str
    offset: int
    rest: ActionParser


def parse(source: str, left: str = "{{", right: str = "}}") -> Tree:
    """Raises TemplateError at the first mistake."""
    return _Parser(source, left, right).parse()


class _Parser:
    def __init__(self, source: str, left: str, right: str) -> None:
        self._parts = scan(source, left, right)
        self._tree: Tree = {}
        self._variables: dict[str, None] = {"$": None}
        self._loops = self._depth = 0

    def parse(self) -> Tree:
        block, closer = self._block()
        if closer:
            raise TemplateError(f"this {closer.keyword} has no if, with or range before it", closer.offset)
        self._define(MAIN, block, 0)
        return self._tree

    def _block(self) -> tuple[Block, _Closer | None]:
        statements: list[Statement] = []
        for part in self._parts:
            if isinstance(part, Text):
                statements.append(part)
                continue
            action, offset = ActionParser(part, self._variables), part[0].offset
            keyword = action.keyword()
            if keyword in ("else", "end"):
                return tuple(statements), _Closer(keyword, offset, action)
            if keyword != "define":
                statements.append(self._statement(keyword, offset, action))
            elif self._depth:
                raise TemplateError("define cannot stand inside another action", offset)
            else:
                name = action.template_name()
                action.finish()
                self._named_block(name, keyword, offset)
        return tuple(statements), None

    def _statement(self, keyword: str, offset: int, action: ActionParser) -> Statement:
        if not keyword:
            return Action(offset, action.pipeline())
        if keyword in ("break", "continue"):
            action.finish()
            if not self._loops:
                raise TemplateError(f"{keyword} stands outside any range", offset)
            return Jump(offset, keyword)
        if keyword in ("if", "with", "range"):
            return self._control(keyword, offset, action)
        name = action.template_name()
        pipeline = None if keyword == "template" and action.next.kind == "end" else action.pipeline()
        if keyword == "block":
            self._named_block(name, keyword, offset)
        return Invoke(offset, name, pipeline)

    def _control(self, keyword: str, offset: int, action: ActionParser) -> Control:
        in_scope, loops = len(self._variables), keyword == "range"
        self._enter(offset)
        pipeline = action.pipeline(most_variables=1 + loops)
        self._loops += loops
        body, closer = self._closed_block(keyword, offset)
        self._loops -= loops
        otherwise: Block = ()
        if closer.keyword == "end":
            closer.rest.finish()
        elif not loops and closer.rest.next[:2] == ("word", keyword):
            otherwise = (self._control(keyword, closer.rest.take().offset, closer.rest),)
        else:
            closer.rest.finish()
            otherwise = self._last_block(keyword, offset)
        self._depth -= 1
        while len(self._variables) > in_scope:
            self._variables.popitem()
        return Control(offset, keyword, pipeline, body, otherwise, closer.offset if closer.keyword == "else" else None)

    def _named_block(self, name: str, keyword: str, offset: int) -> None:
        outer = self._variables, self._loops
        self._variables, self._loops = {"$": None}, 0
        self._enter(offset)
        self._define(name, self._last_block(keyword, offset), offset)
        self._depth -= 1
        self._variables, self._loops = outer

    def _enter(self, offset: int) -> None:
        self._depth += 1
        if self._depth > NESTING:
            raise TemplateError(f"this is nested too deeply: the limit is {NESTING} levels", offset)

    def _closed_block(self, keyword: str, offset: int) -> tuple[Block, _Closer]:
        block, closer = self._block()
        if not closer:
            raise TemplateError(f"this {keyword} has no end", offset)
        return block, closer

    def _last_block(self, keyword: str, offset: int) -> Block:
        block, closer = self._closed_block(keyword, offset)
        if closer.keyword == "else":
            raise TemplateError(f"this {keyword} takes no further else", closer.offset)
        closer.rest.finish()
        return block

    def _define(self, name: str, block: Block, offset: int) -> None:
        if _is_blank(self._tree.get(name, ())):
            self._tree[name] = block
        elif not _is_blank(block):
            raise TemplateError(f"the template {quote(name)} is defined twice", offset)


def _is_blank(block: Block) -> bool:
    spend(len(block))
    return all(isinstance(each, Text) and each.text.isspace() for each in block)
