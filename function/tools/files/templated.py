"""Tells a YAML error that a Helm template causes from any other."""

import re
from collections.abc import Iterator
from dataclasses import replace

from function.tools.report.problems import Problem

_HELM = "this looks like a Helm template, which is not YAML until it is rendered."
_ACTION = re.compile(r"(^|:\s|-\s)\s*\{\{")
_QUOTES_IN_ACTION = re.compile(r'"[^"{]*\{\{[^"}]*"[^"}]*"[^}]*\}\}')
_BLOCK_START = re.compile(r"(^|[:-]\s)\s*[|>][-+\d]*\s*(#.*)?$")


class _HelmProblem(Problem):
    """A YAML error that a Helm template causes."""


def blaming_template(problem: Problem, text: str) -> Problem:
    """The problem as it is or, if a template action is near it, one that says so."""
    # A template inside a string is valid YAML, so only one at the error counts. The parser may notice it lines later.
    line = problem.location.line or 0 if problem.location else 0
    near = list(_without_blocks(text.split("\n")[:line]))[-3:]
    if any(_ACTION.search(each) or _QUOTES_IN_ACTION.search(each) for each in near):
        return _HelmProblem(problem.location, f"{_HELM} Use what `helm template` prints or, if it is text, quote it.")
    return problem


def with_helm_advice(problem: Problem, advice: str) -> Problem:
    """With a command's own advice, if a Helm template is the cause."""
    return replace(problem, message=f"{_HELM} {advice}") if isinstance(problem, _HelmProblem) else problem


def _without_blocks(lines: list[str]) -> Iterator[str]:
    """Empties comments and the lines of block scalars, where a step's own Go template is written."""
    block: int | None = None
    for line in lines:
        text = line.strip()
        if not text or text.startswith("#") or (block is not None and len(line) - len(line.lstrip()) > block):
            yield ""
            continue
        key = line.lstrip(" -")
        block = len(line) - len(key) - 2 * key.startswith(("|", ">")) if _BLOCK_START.search(text[-200:]) else None
        yield text[:1000]
