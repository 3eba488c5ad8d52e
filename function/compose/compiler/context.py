"""What every part of compiling shares: the dialect, and the list of mistakes found so far."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import NoReturn, TypeAlias

from function.compose.compiler.headers import CORRECTED, Dialect
from function.compose.plan.expressions import Expression
from function.compose.plan.patches import DeferredError
from function.expressions.model import Program
from function.step.notices import Mistake, Place
from function.values import Json
from function.values.errors import BadSyntaxError
from function.values.fieldpath import FieldPath, parse_path
from function.values.hints import name_some, quote, suggest
from function.values.work import spend

Failure: TypeAlias = Callable[[Json], NoReturn]
"""Takes the place of a mistake in a Plan, and raises DeferredError if a run reaches it."""

_MISTAKE_WORK = 20
_MOST_SUGGESTIONS = 200


@dataclass(frozen=True, slots=True)
class Compiler:
    dialect: Dialect
    mistakes: list[Mistake] = field(default_factory=list)
    validated: bool = True
    """False within the parts of an input that function-patch-and-transform does not validate, under its header."""
    names: dict[str, Collection[str]] = field(default_factory=dict)
    """What may follow `resources`, `required` and `variables` in an expression."""
    secrets: dict[str, Collection[str]] = field(default_factory=dict)
    """Which of those names are Secrets."""
    variables: dict[str, Expression] = field(default_factory=dict)
    loop_variables: tuple[str, ...] = ()
    expressions: list[Expression] = field(default_factory=list)
    programs: dict[tuple[str, tuple[str, ...]], Program] = field(default_factory=dict)
    _paths: dict[str, FieldPath] = field(default_factory=dict)

    def unvalidated(self) -> "Compiler":
        return self if self.dialect.corrected else replace(self, validated=False)

    def corrected(self) -> "Compiler":
        """For the parts of an input that function-patch-and-transform does not have, and so has no faults in."""
        return replace(self, dialect=CORRECTED, validated=True)

    def invalid(self, place: Place, message: str) -> Failure:
        """Record a mistake in something that function-patch-and-transform does not have."""
        return self._record(Mistake(place, message))

    def refuse(self, place: Place, message: str) -> Failure:
        """Record a mistake that function-patch-and-transform's validation finds too."""
        return self._record(Mistake(place, message, deferred=not self.validated))

    def defer(self, place: Place, message: str) -> Failure:
        """Record a mistake that function-patch-and-transform finds only while running."""
        return self._record(Mistake(place, message, deferred=not self.dialect.corrected))

    def missing(self, place: Place, why: str = "", advice: str = "Add it.") -> Failure:
        message = f"is required{why and ' ' + why}. {advice}"
        return self._record(Mistake(place, message, deferred=not self.validated, absence=True))

    def unknown(self, place: Place, what: str, value: str, choices: Iterable[str]) -> Failure:
        if not value:
            return self.missing(place, advice=f"Use one of {name_some(choices)}.")
        advice = suggest(value, choices) if len(self.mistakes) < _MOST_SUGGESTIONS else ""
        return self.refuse(place, f"unknown {what} {quote(value)}.{advice}")

    def choose(self, place: Place, what: str, value: str, choices: Collection[str]) -> None:
        if value not in choices:
            self.unknown(place, what, value, choices)

    def check_name(self, place: Place, name: str, taken: Collection[str]) -> None:
        if not name:
            self.missing(place)
        elif name in taken:
            # Under function-patch-and-transform's header the last one wins, and this is never reached.
            self.defer(place, f"the name {quote(name)} is used twice. Give each its own.")

    def path(self, place: Place, text: str) -> FieldPath | Failure:
        if text not in self._paths:
            try:
                self._paths[text] = parse_path(text)
            except BadSyntaxError as error:
                return self.defer(place, str(error))
            # Each level of a path holds the text of those above it.
            spend(len(self._paths[text].segments) * (2 + len(text) // 32))
        return self._paths[text]

    def _record(self, mistake: Mistake) -> Failure:
        spend(_MISTAKE_WORK)
        self.mistakes.append(mistake)

        def fail(_: Json) -> NoReturn:
            raise DeferredError(mistake.place, mistake.message)

        return fail
