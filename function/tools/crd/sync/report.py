"""What became of each CRD on each target, as a table and an exit status."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from function.tools.report.problems import Problem
from function.values.hints import printable

Result = Literal["created", "updated", "would create", "would update", "unchanged", "skipped", "failed"]


@dataclass(frozen=True)
class Row:
    """`detail` is a few words for the table, and `problems` has the whole of it."""

    target: str
    name: str
    result: Result
    detail: str = ""
    problems: tuple[Problem, ...] = ()

    @property
    def fell_short(self) -> bool:
        return self.result in ("skipped", "failed")


@dataclass(frozen=True)
class Report:
    rows: tuple[Row, ...] = ()
    warnings: tuple[Problem, ...] = ()

    @property
    def problems(self) -> list[Problem]:
        """Each once, though a cluster that is down fails many rows."""
        return list(dict.fromkeys([*self.warnings, *(problem for row in self.rows for problem in row.problems)]))

    @property
    def exit_status(self) -> int:
        return int(any(row.fell_short for row in self.rows))

    def news_since(self, earlier: "Report") -> "Report":
        """Without what a watch has said already."""
        before = {(row.target, row.name): row for row in earlier.rows}
        rows = tuple(row for row in self.rows if _is_news(row, before.get((row.target, row.name))))
        return Report(rows, tuple(warning for warning in self.warnings if warning not in earlier.warnings))

    def table(self) -> str:
        if not self.rows:
            return ""
        cells = [("TARGET", "CRD", "RESULT", "DETAIL")]
        cells += [(printable(row.target), printable(row.name), row.result, row.detail) for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
        counts = Counter(row.result for row in self.rows)
        return "\n".join([*lines, ", ".join(f"{count} {result}" for result, count in sorted(counts.items())), ""])


def _is_news(row: Row, before: Row | None) -> bool:
    if before is None or row.result in ("created", "updated"):
        return True
    return row != before and (row.result != "unchanged" or before.result not in ("created", "updated"))
