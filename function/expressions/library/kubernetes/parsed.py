"""The functions that the types which are parsed from text have in common."""

from collections.abc import Callable

from function.expressions.kinds import Opaque
from function.expressions.model import RefusedValueError
from function.expressions.overloads import define
from function.values import Json


def define_parser(
    name: str,
    test: str,
    made: type[Opaque],
    parse: Callable[..., Opaque | None],
    needs: str,
    *more: str,
    accepts: Callable[[str], bool] | None = None,
) -> Callable[..., Json]:
    """Defines `name(text)`, `test(text)` and `string(value)`, and returns the first. `more` are overloads."""

    def convert(*arguments: Json) -> Opaque:
        value = parse(*arguments)
        if value is None:
            raise RefusedValueError(f"{name}() needs {needs}. Test the text with {test}(x).")
        return value

    for parameters in ("string", *more):
        define(f"{name}({parameters}) -> {made.KIND}")(convert)
        define(f"{test}({parameters}) -> bool")(accepts or (lambda *arguments: parse(*arguments) is not None))
    define(f"string({made.KIND}) -> string", listed=False)(made.text)
    return convert


def define_order(kind: str, key: Callable[[Json], Json]) -> None:
    define(f"<{kind}>.isLessThan({kind}) -> bool")(lambda left, right: key(left) < key(right))
    define(f"<{kind}>.isGreaterThan({kind}) -> bool")(lambda left, right: key(left) > key(right))
    define(f"<{kind}>.compareTo({kind}) -> int")(
        lambda left, right: (key(left) > key(right)) - (key(left) < key(right))
    )
