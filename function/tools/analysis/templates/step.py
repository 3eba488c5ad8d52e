"""Checking a Go template with every rule."""

from collections.abc import Iterator

from function.gotemplate.errors import TemplateError
from function.gotemplate.syntax.parser import parse
from function.gotemplate.syntax.tree import Tree
from function.templating.plan import Plan
from function.tools.analysis import rules
from function.tools.analysis.context import Kind
from function.tools.analysis.templates.calls import bad_calls
from function.tools.analysis.templates.documents import non_string_metadata, unnamed_documents, written_kinds
from function.tools.analysis.templates.paths import unknown_paths
from function.tools.files.documents import Document
from function.tools.report.findings import Finding, Rule
from function.tools.report.problems import Location


def check_template(plan: Plan, step_input: Document, xr: Kind) -> Iterator[Finding]:
    if plan.source is None:
        return
    for rule, offset, message in _mistakes(plan, plan.source.text, xr):
        position = plan.source.position(offset)
        yield Finding(rule, step_input.at(*position.place).location_at(position.offset), message)


def composed_kinds(plan: Plan, step_input: Document, xr: Kind) -> Iterator[tuple[Kind, list[str], Location]]:
    """Each kind that is written out, with the keys of its document."""
    if plan.source is None or plan.template is None:
        return
    for offset, api_version, kind, keys in written_kinds(plan.template.tree, plan.source.text, xr.name):
        position = plan.source.position(offset)
        yield Kind(api_version, kind), keys, step_input.at(*position.place).location_at(position.offset)


def _mistakes(plan: Plan, text: str, xr: Kind) -> list[tuple[Rule, int, str]]:
    try:
        # Compiling stops at the first unknown function, and the rest can still be checked.
        tree = plan.template.tree if plan.template else parse(text, *plan.delimiters)
        return list(_in_tree(tree, text, xr))
    except (TemplateError, RecursionError):
        # What does not parse is among the Plan's mistakes.
        return []


def _in_tree(tree: Tree, text: str, xr: Kind) -> Iterator[tuple[Rule, int, str]]:
    yield from bad_calls(tree)
    yield from ((rules.INVALID_BASE, *each) for each in non_string_metadata(tree, text, xr.name))
    yield from ((rules.UNKNOWN_PATH, *each) for each in unknown_paths(tree, xr))
    yield from ((rules.UNNAMED_RESOURCE, *each) for each in unnamed_documents(tree, text, xr.name))
