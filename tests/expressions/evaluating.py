"""Evaluates an expression as the engine does, and stands in for the engine's lazy values."""

from function.expressions.compile import compile_program
from function.expressions.model import LazyList, LazyMap, PendingError
from function.values.document import ABSENT
from function.values.fieldpath import format_path
from function.values.work import Budget


def evaluate(source, **variables):
    with Budget():
        return compile_program(source, variables).evaluate(variables)


def awaited(value, *where):
    """The value as one in which whatever is missing may come later."""

    def missing(*path, computed=False):
        return PendingError(format_path((*where, *path[:-1], "?" if computed else path[-1])))

    if isinstance(value, list):
        items = LazyList(awaited(item, *where, index) for index, item in enumerate(value))
        items.missing = missing
        return items
    return _Awaited(value, where, missing) if isinstance(value, dict) else value


class _Awaited(LazyMap):
    def __init__(self, value, where, missing):
        self._value, self._where, self._missing = value, where, missing

    def get(self, key):
        return awaited(self._value.get(key, ABSENT), *self._where, key)

    def keys(self):
        return sorted(self._value)

    def plain(self):
        return self._value

    def missing(self, *path, computed=False):
        return self._missing(*path, computed=computed)
