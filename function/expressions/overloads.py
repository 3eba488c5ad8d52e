"""The table of functions and operators, and the choice of an overload by the types of its arguments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from function.expressions.kinds import NUMBERS, kind
from function.expressions.model import EvaluationError
from function.values import Json
from function.values.errors import BadValueError
from function.values.work import SHORT_TEXT, built, spend, spend_on_text

Implementation = Callable[..., Json]
F = TypeVar("F", bound=Implementation)

_SIGNATURE = re.compile(r"(?:<(?P<receiver>[\w|]+)>\.)?(?P<name>[^(]+)\((?P<parameters>.*)\) -> (?P<result>.+)")


@dataclass(frozen=True, slots=True)
class Overload:
    usage: str
    parameters: tuple[list[str], ...]
    result: str
    implementation: Implementation
    reads_text: bool


@dataclass(slots=True)
class Function:
    name: str
    overloads: list[Overload] = field(default_factory=list)
    _chosen: dict[tuple[type, ...], Overload] = field(default_factory=dict)

    @property
    def usage(self) -> str:
        return " or ".join(overload.usage for overload in self.overloads if overload.usage)

    @property
    def counts(self) -> set[int]:
        return {len(overload.parameters) for overload in self.overloads}

    def call(self, arguments: list[Json]) -> Json:
        types = tuple(map(type, arguments))
        overload = self._chosen.get(types) or self._chosen.setdefault(types, self._choose(arguments))
        if overload.reads_text:
            for argument in arguments:
                if isinstance(argument, (str, bytes)) and len(argument) > SHORT_TEXT:
                    spend_on_text(len(argument))
        try:
            result = overload.implementation(*arguments)
        except BadValueError as error:
            raise EvaluationError(f"the argument of {self.name}() {error.reason}") from None
        return built(result) if type(result) is str and overload.reads_text else result

    def _choose(self, arguments: list[Json]) -> Overload:
        kinds = [kind(argument) for argument in arguments]
        if overload := self.overload_for(kinds):
            return overload
        spend(10 + 2 * len(self.overloads))
        raise EvaluationError(self.mismatch(kinds))

    def overload_for(self, kinds: Sequence[str]) -> Overload | None:
        for overload in self.overloads:
            if len(overload.parameters) == len(kinds) and all(
                given in allowed or allowed == ["any"]
                for given, allowed in zip(kinds, overload.parameters, strict=True)
            ):
                return overload
        return None

    def mismatch(self, kinds: list[str]) -> str:
        is_operator = not self.name[0].isalpha()
        label = self.name.strip("_@") if is_operator else f"{self.name}()"
        message = f"{label} cannot take {' and '.join(kinds)}."
        if "optional" in kinds:
            return f"{message} Give the optional a default, as in x.orValue('')."
        if not is_operator:
            return f"{message} Use {self.usage}; string(x), int(x) and double(x) convert."
        if label == "in":
            return f"{message} It looks in a list or a map; for text, use x.contains(y)."
        if kinds in (["quantity"] * 2, ["semver"] * 2):
            sums = ", and a.add(b) or a.sub(b)" if "quantity" in kinds else ""
            return f"{message} Use a.isLessThan(b), a.isGreaterThan(b) or a.compareTo(b){sums}."
        if label == "%" and "double" in kinds:
            return f"{message} Convert with int(x)."
        if len(set(kinds)) == 2 and NUMBERS.issuperset(kinds):
            return f"{message} Give both one type, as in double(x) * 1.5 or int(x) + 1."
        if len(set(kinds)) == 2 and "string" in kinds:
            return f"{message} Give both one type, with string(x) or int(x)."
        return f"{message} Use merge(a, b)." if kinds == ["map", "map"] and label == "+" else message


FUNCTIONS: dict[tuple[str, str], Function] = {}
"""By form ("call" or "method") and name. Importing `library` fills it."""


def define(*signatures: str, reads_text: bool = True, listed: bool = True) -> Callable[[F], F]:
    """Adds overloads, written `name(int|uint, any) -> bool` or `<string>.name(int) -> list<string>`.

    The result is for `check`. In it, `same` is the first argument's type, and `item` is what the arguments hold.

    With `reads_text`, a call is charged for one pass over its strings and bytes. Messages suggest only the overloads
    that are `listed`, so that a released message keeps its text when its function gains one.
    """

    def add(implementation: F) -> F:
        for signature in signatures:
            match = _SIGNATURE.fullmatch(signature)
            assert match, signature
            receiver, name, parameters, result = match.groups()
            kinds = tuple(each.split("|") for each in (receiver, *parameters.split(", ")) if each)
            function = FUNCTIONS.setdefault(("method" if receiver else "call", name), Function(name))
            usage = signature.partition(" -> ")[0].replace("<", "").replace(">", "") if listed else ""
            function.overloads.append(Overload(usage, kinds, result, implementation, reads_text))
        return implementation

    return add
