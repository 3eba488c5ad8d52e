"""The type that a function or an operator gives, by the signatures that the evaluator chooses from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from function.expressions.overloads import Function
from function.tools.analysis.inference.model import UNKNOWN, Type, join, of_kind


def result_of(function: Function, arguments: list[Type]) -> Type | None:
    """None if no overload takes such arguments."""
    results = [
        _read(overload.result, [_narrowed(*pair) for pair in zip(arguments, kinds, strict=True)])
        for kinds in product(*_choices(function, arguments))
        if (overload := function.overload_for(kinds))
    ]
    if not results:
        return None
    result = join(*results)
    undecided = result.kinds >= {"int", "double"} and all(each.kinds for each in arguments)
    empty = function.name == "optional.none"
    return replace(result, empty=empty, from_number=undecided and any(each.from_number for each in arguments))


def mismatch(function: Function, arguments: list[Type]) -> str:
    """What evaluating would say."""
    return function.mismatch([max(each.kinds - {"null"} or each.kinds, default="any value") for each in arguments])


def _choices(function: Function, arguments: list[Type]) -> Iterator[list[str]]:
    """An unknown argument may be whatever some overload takes there."""
    signatures = [each.parameters for each in function.overloads if len(each.parameters) == len(arguments)]
    for position, argument in enumerate(arguments):
        yield sorted(argument.kinds or {name for each in signatures for name in each[position]})


def _narrowed(argument: Type, kind: str) -> Type:
    return argument if kind == "any" or argument.kinds == {kind} else of_kind(kind)


def _read(result: str, arguments: list[Type]) -> Type:
    name, _, inner = result.removesuffix(">").partition("<")
    if name == "same":
        return arguments[0]
    if name == "item":
        return join(*arguments).item
    return UNKNOWN if name == "any" else of_kind(name, holds=_read(inner, arguments) if inner else None)
