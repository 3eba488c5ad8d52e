"""Tells a YAML error that a Helm template causes from any other."""

import re

from function.tools.files.documents import Source
from function.tools.report.problems import Problem

_TEMPLATE_ACTION = re.compile(r"(^|:\s|-\s)\s*\{\{", re.MULTILINE)


def blaming_template(problem: Problem, source: Source, advice: str) -> Problem:
    """The problem as it is or, if a template action is near it, one that says so and gives the advice."""
    # A template inside a string is valid YAML, so only one at the error counts. The parser may notice it lines later.
    line = problem.location.line or 0 if problem.location else 0
    if not _TEMPLATE_ACTION.search("\n".join(source.text.split("\n")[max(line - 3, 0) : line])):
        return problem
    message = "this looks like a Helm template, which is not YAML until it is rendered."
    return Problem(problem.location, f"{message} {advice}")
