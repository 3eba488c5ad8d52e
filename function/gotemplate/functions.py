"""The table of functions, and how arguments are fitted to their parameters. `library/` fills it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from function.gotemplate.errors import CallError
from function.gotemplate.kinds import Int, NilMap, Value, is_map, type_of
from function.gotemplate.run import NULL
from function.gotemplate.times import Duration
from function.values.work import SHORT_TEXT, spend_on_text

_Implementation = TypeVar("_Implementation", bound=Callable[..., Value])
_GO_TYPES = {"map": NilMap.go_type, "float": "float64"}
_WHOLE_TYPES = {"int": Int, Duration.go_type: Duration}


@dataclass(frozen=True, slots=True)
class Function:
    call: Callable[..., Value]
    parameters: tuple[str, ...]
    """Each is "any", "map", "float", or a Go type's name."""
    rest: str | None = None
    """The type of any number of further arguments."""
    takes_run: bool = False
    refused: bool = False
    """Whether calling it is always an error."""

    @classmethod
    def of(cls, signature: str, call: Callable[..., Value], *, refused: bool = False) -> "Function":
        """A signature is as in "run int string...", where "run" asks for the Run."""
        words = signature.split()
        takes_run = words[:1] == ["run"]
        rest = words.pop().removesuffix("...") if signature.endswith("...") else None
        return cls(call, tuple(words[takes_run:]), rest, takes_run, refused)

    def count_mistake(self, given: int) -> str | None:
        """What is wrong with that many arguments, reading on from the function's name."""
        wanted = len(self.parameters)
        if given == wanted or (self.rest and given > wanted):
            return None
        return f"takes {'at least ' if self.rest else ''}{wanted} argument{'s' * (wanted != 1)}, and is given {given}"

    def parameter(self, position: int) -> str:
        return self.parameters[position] if position < len(self.parameters) else self.rest or "any"


FUNCTIONS: dict[str, Function] = {}


def define(names: str, signature: str = "") -> Callable[[_Implementation], _Implementation]:
    """Enter a function under each of the names."""

    def enter(call: _Implementation) -> _Implementation:
        FUNCTIONS.update(dict.fromkeys(names.split(), Function.of(signature, call)))
        return call

    return enter


def spend_on_stored(text: str) -> None:
    """For a call's result, and for an argument, whose pieces a result may hold."""
    # One wide character makes Python keep four bytes for each.
    spend_on_text(len(text) if text.isascii() else 4 * len(text))


def fit(value: Value, parameter: str, position: int) -> Value:
    """A computed value as an argument. Go converts nothing, not even an int64 to an int."""
    if parameter == "map" and (value is None or is_map(value)):
        return NilMap() if value is None else value
    found = "null" if value is NULL else "nothing" if value is None else type_of(value)
    if parameter == "any" or found == _GO_TYPES.get(parameter, parameter):
        if type(value) is str and len(value) > SHORT_TEXT:
            spend_on_stored(value)
        return value
    advice = {"int": '. Convert it with "int"', "string": '. Convert it with "toString", or give it a "default"'}
    wanted = _GO_TYPES.get(parameter, parameter)
    raise CallError(f"needs {wanted} as argument {position + 1}, and is given {found}{advice.get(parameter, '')}")


def constant(value: Value, parameter: str = "any", position: int = 0) -> Value:
    """A literal as an argument. A number takes the parameter's type if it can do so exactly."""
    if type(value) in (int, float):
        if parameter == "float":
            return float(value)
        if parameter in _WHOLE_TYPES and -(2**63) <= value < 2**63 and value == int(value):
            return _WHOLE_TYPES[parameter](int(value))
    if type(value) is int:
        if value >= 2**63:
            raise CallError("is given a number that does not fit a 64-bit integer")
        value = Int(value)
    return fit(value, parameter, position)
