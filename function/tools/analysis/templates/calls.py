"""Finds the calls in a template that cannot work."""

from collections.abc import Iterator

from function.gotemplate.library import FUNCTIONS
from function.gotemplate.library.chance import REFUSAL
from function.gotemplate.syntax.tree import Name, Pipeline, Tree, walk
from function.tools.analysis import rules
from function.tools.report.findings import Rule
from function.values.hints import quote, suggest


def bad_calls(tree: Tree) -> Iterator[tuple[Rule, int, str]]:
    """Each with its offset and its message."""
    for call, given in _calls(tree):
        function = FUNCTIONS.get(call.name)
        if function is None:
            message = f"there is no function {quote(call.name)}.{suggest(call.name, FUNCTIONS)}"
            yield rules.INVALID_INPUT, call.offset, message
        elif function.refused:
            yield rules.UNSUPPORTED, call.offset, f"{call.name} {REFUSAL}."
        elif mistake := function.count_mistake(given):
            yield rules.WRONG_ARGUMENTS, call.offset, f"{call.name} {mistake}."


def _calls(tree: Tree) -> Iterator[tuple[Name, int]]:
    """With how many arguments each is given. A function that is itself an argument is called with none."""
    given: dict[int, int] = {}
    for block in tree.values():
        for node in walk(block):
            if isinstance(node, Pipeline):
                for position, command in enumerate(node.commands):
                    given[id(command.head)] = len(command.arguments) + (position > 0)
            elif isinstance(node, Name):
                yield node, given.get(id(node), 0)
