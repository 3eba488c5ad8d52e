"""What a section is given, and what it gives back."""

from dataclasses import dataclass, field
from statistics import median

from tests.bench.servers import Cost, Server


@dataclass(frozen=True)
class Bench:
    seconds: float
    rounds: int
    quick: bool
    peer: Server | None
    """It takes patches."""
    template_peer: Server | None
    """It takes Go templates."""

    def race(self, *entries):
        """The median Cost of each (server, requests). They take turns, so that a busy spell slows them all."""
        for server, requests in entries:
            server.warm(requests, 1 if self.quick else 8)
        rounds = [
            [server.drive(requests, seconds=self.seconds) for server, requests in entries] for _ in range(self.rounds)
        ]
        return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


@dataclass
class Table:
    columns: list[str]
    rows: list[list] = field(default_factory=list)
    bars: dict[str, dict[str, float]] = field(default_factory=dict)
    """For a chart: milliseconds by group and by server."""

    def markdown(self):
        rule = ["---" if isinstance(cell, str) else "---:" for cell in self.rows[0]]
        return "\n".join(f"| {' | '.join(map(shown, row))} |" for row in [self.columns, rule, *self.rows])


def shown(cell):
    if isinstance(cell, str):
        return cell
    decimals = 0 if isinstance(cell, int) or abs(cell) >= 100 else 1 if abs(cell) >= 10 else 2
    return f"{cell:,.{decimals}f}"


def ratio(over, under):
    """A very short round may see no tick of CPU."""
    return over / under if under else float("nan")
