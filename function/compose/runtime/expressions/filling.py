"""Filling in a compiled template. Values are data: nothing that an expression gives is interpolated again."""

from function.compose.plan.expressions import Constant, Expression, MapOf, Node, Text
from function.compose.runtime.expressions.evaluate import Scope, describe_result, evaluate, failure, is_true
from function.expressions.model import PendingError
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import LimitError
from function.values.go.fmt import plain_text
from function.values.go.strings import Builder
from function.values.sizes import text_bytes
from function.values.work import SHORT_TEXT, TINY_TEXT, built, spend, spend_on_text

Keys = tuple[str, ...]


class Filler:
    """Fills in one template. Every expression is tried even after one waits, so that no mistake hides behind it."""

    __slots__ = ("_owner", "_scope", "waiting")

    def __init__(self, scope: Scope, owner: str = "") -> None:
        self._scope = scope
        self._owner = owner
        self.waiting: list[tuple[Keys, PendingError]] = []
        """The fields that were left out because they wait."""

    def fill(self, node: Node, at: Keys | None = None) -> Json:
        """The value, or ABSENT. Given its path `at`, a map notes the fields that wait. Anything else waits whole."""
        if isinstance(node, Text):
            return node.finish(self.fill(node.expressions[0])) if node.finish else self._text(node)
        if isinstance(node, Expression):
            return evaluate(node, self._scope, self._owner)
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, MapOf):
            return self._map(node, at)
        return [item for item in self._each(node.items) if item is not ABSENT]

    def _each(self, nodes: tuple[Node, ...]) -> list[Json]:
        spend(len(nodes))
        values, pending = [], None
        for node in nodes:
            try:
                values.append(evaluate(node, self._scope, self._owner) if type(node) is Expression else self.fill(node))
            except PendingError as error:
                pending = pending or error
        if pending:
            raise pending
        return values

    def _map(self, node: MapOf, at: Keys | None) -> Json:
        if node.condition and not is_true(node.condition, self._scope, self._owner):
            return ABSENT
        spend(1 + len(node.fixed) // 8 + 3 * len(node.fields))
        filled, pending = node.fixed.copy(), None
        written_keys: set[str] | None = None
        for written, child in node.fields:
            key = None
            try:
                if isinstance(written, str):
                    key = written
                else:
                    if written_keys is None:
                        written_keys = {each for each, _ in node.fields if isinstance(each, str)}
                    key = self._key(written, written_keys, filled)
                if type(child) is Expression:
                    value = evaluate(child, self._scope, self._owner)
                elif type(child) is MapOf:
                    value = self._map(child, None if at is None else (*at, key))
                else:
                    value = self.fill(child)
            except PendingError as error:
                if at is None or key is None:
                    pending = pending or error
                else:
                    self._note_waiting((*at, key), error)
            else:
                if value is not ABSENT:
                    filled[key] = value
        if pending:
            raise pending
        return filled

    def _note_waiting(self, keys: Keys, error: PendingError) -> None:
        # Keeping the field makes a path of its keys, in which each level holds all those above it.
        if (excess := text_bytes("".join(keys)) + 16 * len(keys) - SHORT_TEXT) > 0:
            spend_on_text(4 * len(keys) * excess)
        self.waiting.append((keys, error))

    def _key(self, written: Text, written_keys: set[str], filled: dict[str, Json]) -> str:
        key = self._text(written)
        if key in filled or key in written_keys:
            raise failure(written.expressions[0], self._owner, "it gives a key that this map already has.")
        return key

    def _text(self, node: Text) -> str:
        results = self._each(node.expressions)
        try:
            if (short := _short_text(node, results)) is not None:
                return short
            values, text = iter(results), Builder()
            for part in node.parts:
                text.write(part if isinstance(part, str) else self._as_text(part, next(values)))
            return text.text()
        except LimitError as error:
            raise failure(node.expressions[0], self._owner, str(error)) from None

    def _as_text(self, expression: Expression, value: Json) -> str:
        if isinstance(value, str | int | float):
            return plain_text(value)
        advice = " Give it a default, with .orValue()." if value is ABSENT else " Use toJson(), or join() for a list."
        message = f"text can hold a string, number or boolean, and this is {describe_result(value)}.{advice}"
        raise failure(expression, self._owner, message)


def _short_text(node: Text, results: list[Json]) -> str | None:
    """The usual text, of short ASCII strings, which needs none of a Builder's checks. None for any other."""
    values, text = iter(results), ""
    for part in node.parts:
        piece = part if type(part) is str else next(values)
        if type(piece) is not str or len(text) + len(piece) > SHORT_TEXT or not piece.isascii():
            return None
        text += piece
    if len(text) > TINY_TEXT:
        spend_on_text(len(built(text)))
    return text
