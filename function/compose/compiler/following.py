"""Following what an expression reads, through variables and required resources."""

from collections.abc import Iterable, Mapping

from function.compose.compiler.context import Compiler
from function.compose.plan.expressions import Expression, Reads
from function.compose.plan.reads import REQUIRED, VARIABLES, Source
from function.compose.plan.sources import Requirement
from function.values import limits
from function.values.work import spend


def read_through(
    compiler: Compiler, first: Iterable[Expression], required: Mapping[str, Requirement]
) -> list[Expression]:
    """The expressions, and those of the variables and of `required` that they read, however indirectly."""
    found, followed = list(first), set()
    for expression in found:
        for source in sorted(expression.sources):
            names = {VARIABLES: compiler.variables, REQUIRED: required}.get(source.root, ())
            for name in [source.key] if source.key else names:
                spend(2)
                if name in names and Source(source.root, name) not in followed:
                    followed.add(Source(source.root, name))
                    found += [compiler.variables[name]] if source.root == VARIABLES else required[name].expressions
    return found


def refuse_long_chains(compiler: Compiler, required: Mapping[str, Requirement], *, before: bool, after: bool) -> None:
    """Each required resource that names the next takes Crossplane another round.

    `before` says that EnvironmentConfigs take the first round, and `after` that a lookup may take one more.
    """
    needs: dict[str, set[str]] = {}
    for name, each in required.items():
        read = (one.sources for one in read_through(compiler, each.expressions, {}))
        needs[name] = {source.key for sources in read for source in sources if source.root == REQUIRED}
    later = {name for name, each in required.items() if before and each.reads & (Reads.ENVIRONMENT | Reads.WAITING)}
    fetched: set[str] = set()

    def is_askable(name: str) -> bool:
        spend(1 + len(needs[name]))
        return needs[name] - {""} <= fetched

    for round_number in range(limits.REQUIRED_ROUNDS - after):
        fetched |= {name for name in required if is_askable(name) and (round_number or name not in later)}
    # What is left and never becomes askable depends on itself, which running reports.
    for name in [name for name in required if name not in fetched and is_askable(name)][:1]:
        extra = [("EnvironmentConfigs", before), ("generate or usages", after)]
        counting = " and ".join(f"one for {what}" for what, counts in extra if counts)
        compiler.invalid(
            required[name].place,
            f"ends a chain of required resources that is too long: Crossplane gives up after {limits.REQUIRED_ROUNDS} "
            f"rounds of fetching{counting and ', counting ' + counting}. Move a part of the chain to an earlier step.",
        )
