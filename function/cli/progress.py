"""A progress bar for work over many files, on standard error and only if that is a terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Quick work gets no bar, and so does not pay for importing rich.
_PATIENCE_SECONDS = 0.3


def track(items: Sequence[T], description: str) -> Iterator[T]:
    """Yields the items. The bar is gone after the last."""
    due = time.monotonic() + _PATIENCE_SECONDS
    for done, item in enumerate(items):
        if time.monotonic() > due and sys.stderr.isatty():
            yield from _with_bar(items, done, description)
            return
        yield item


def _with_bar(items: Sequence[T], done: int, description: str) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=len(items), completed=done)
        for item in items[done:]:
            yield item
            bar.advance(task)
