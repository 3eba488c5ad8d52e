"""`patchwork diff`: shows what changing a Composition does to each XR."""

import gc
import shutil
import sys
from typing import Any

import click

from function.cli import terminal
from function.cli.pipeline_options import pipeline_flags, settle_options
from function.cli.progress import track
from function.tools.diff.output.markdown import as_markdown
from function.tools.diff.output.text import as_text
from function.tools.diff.run import compare
from function.tools.pipeline.inputs import Inputs
from function.tools.report.problems import ToolError
from function.tools.schemas.catalog import Schemas
from function.tools.settling.running import Settling

_WIDTH_OF_A_PIPE = 120
# A fleet's documents live to the end, and by default the collector goes through them again and again.
_ALLOCATIONS_PER_COLLECTION = 200_000


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.argument("xrs", metavar="XR...", nargs=-1, required=True)
@click.option(
    "--fail-on",
    type=click.Choice(["any", "delete"]),
    default="any",
    show_default=True,
    help="What exits with 1. delete: a deletion, a change of kind, group or external name, or what could hide one.",
)
@click.option("--format", "form", type=click.Choice(["text", "markdown"]), default="text", show_default=True)
@click.option("--show-secrets", is_flag=True, help="Show the values of secrets.")
@click.option("--functions", metavar="PATH", help="The Functions that are not built in, as for render.")
@pipeline_flags
@settle_options
def command(
    old: str,
    new: str,
    xrs: tuple[str, ...],
    fail_on: str,
    form: str,
    show_secrets: bool,
    settling: Settling,
    schema_paths: tuple[str, ...],
    kubeconfig: str | None,
    **flags: Any,
) -> None:
    """Show what changing a Composition does to each XR.

    Lists the resources that going from OLD to NEW creates, changes and deletes. A path may be a file, a folder, - for
    standard input, or git:REV:PATH. XR may be a whole fleet of XRs or claims, and -o all of their live resources.

    \b
    Example:
      patchwork diff git:main:composition.yaml composition.yaml \\
        fleet.yaml -o live.yaml --fail-on delete

    Exits with 1 if anything differs, and with 2 for a wrong call or an unreadable file.
    """
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        report = compare(
            old,
            Inputs(xrs[0], new, **flags),
            xrs,
            settling,
            Schemas(paths=schema_paths, kubeconfig=kubeconfig),
            show_secrets=show_secrets,
            track=track,
        )
    except ToolError as error:
        sys.exit(terminal.report(error))
    terminal.print_problems(report.warnings)
    if form == "markdown":
        terminal.print_result(as_markdown(report))
    else:
        text = as_text(report, shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 0)).columns)
        terminal.print_result(text if terminal.takes_colour(sys.stdout) else click.unstyle(text))
    sys.exit(int(report.fails(only_on_loss=fail_on == "delete")))
