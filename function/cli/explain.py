"""`patchwork explain`: prints why each field has its value, and why the others are missing."""

import shutil
import sys
from dataclasses import replace
from typing import Any

import click

from function.cli import terminal
from function.cli.pipeline_options import pipeline_options, settle_options
from function.tools.explain.as_graph import as_graph
from function.tools.explain.as_json import as_json
from function.tools.explain.as_text import Style, as_text
from function.tools.explain.question import explain
from function.tools.pipeline.inputs import FailedRunError, Inputs
from function.tools.provenance.model import Path, Subject
from function.tools.provenance.redaction import Redactor
from function.tools.report.problems import FatalError, ToolError, UnusableError
from function.tools.schemas.catalog import Schemas
from function.tools.settling.running import Settling, run
from function.values.errors import BadSyntaxError
from function.values.fieldpath import parse_path

_STYLES: dict[Style, dict[str, Any]] = {
    "title": {"bold": True},
    "path": {"fg": "cyan"},
    "value": {"bold": True},
    "faint": {"dim": True},
    "good": {"fg": "green"},
    "warning": {"fg": "yellow"},
    "bad": {"fg": "red", "bold": True},
}


def _path(_: click.Context, __: click.Parameter, given: str | None) -> Path:
    try:
        return parse_path(given or "").segments
    except BadSyntaxError as error:
        raise click.BadParameter(str(error)) from None


@click.command("explain")
@click.option("--resource", metavar="NAME", help="Only this resource, a loop's template, xr or environment.")
@click.option(
    "--field", metavar="PATH", callback=_path, help="Only this field and what is inside it, or why it is missing."
)
@click.option("--all", "everything", is_flag=True, help="Also list fixed fields and metadata, and whole values.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="JSON has every field.",
)
@click.option("--graph", is_flag=True, help="Draw the data flow between the XR and the resources, as Mermaid.")
@click.option("--show-secrets", is_flag=True, help="Print the data of Secrets, and connection details.")
@pipeline_options
@settle_options
def command(
    inputs: Inputs,
    settling: Settling,
    schema_paths: tuple[str, ...],
    kubeconfig: str | None,
    resource: str | None,
    field: Path,
    everything: bool,
    form: str,
    graph: bool,
    show_secrets: bool,
) -> None:
    """Say why a field has its value, or why it is missing.

    Takes the arguments of `patchwork render`. For each field it shows what set it, from which values, and what that
    overwrote. Then the patches that did nothing, what waits for what, and what keeps a resource unready.

    \b
    Example:
      patchwork explain xr.yaml composition.yaml --resource bucket --field spec.forProvider.region

    Exits with 1 for a fatal result or, with --settle, as render does. Exits with 2 for a wrong call or an
    unreadable file.
    """
    if graph and form == "json":
        raise click.UsageError("--graph prints Mermaid, so it cannot go with --format json. Leave one out.")
    schemas = Schemas(paths=schema_paths, kubeconfig=kubeconfig)
    try:
        ending = run(inputs, settling, schemas)
        if schemas.problems:
            raise UnusableError(*schemas.problems)
        outcome = ending.outcome
        redactor = Redactor([outcome], show=show_secrets)
        subjects = explain(outcome, redactor, resource=resource, field=field)
    except FailedRunError as error:
        hide = Redactor((), show=show_secrets, given=error.given).text
        sys.exit(terminal.report(FatalError(*(replace(each, message=hide(each.message)) for each in error.problems))))
    except ToolError as error:
        sys.exit(terminal.report(error))
    if graph or form == "json":
        terminal.print_result(as_graph(subjects) if graph else as_json(subjects))
    else:
        _print_text(subjects, everything=everything or bool(field))
    terminal.print_asides(map(redactor.text, ending.story))
    terminal.print_problems(redactor.problems([*outcome.warnings, *ending.troubles]))
    sys.exit(int(bool(ending.troubles)))


def _print_text(subjects: list[Subject], *, everything: bool) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    styles = _STYLES if terminal.takes_colour(sys.stdout) else {}
    lines = [
        "".join(click.style(text, **styles[style]) if style in styles else text for text, style in line)
        for line in as_text(subjects, width=width, everything=everything)
    ]
    terminal.print_result("".join(f"{line}\n" for line in lines))
