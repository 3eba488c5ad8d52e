"""`patchwork simulate`: finds what breaks a Composition, before a cluster does."""

import sys
from typing import Any

import click

from function.cli import progress, terminal
from function.cli.finding_options import FindingCommand, finding_options, print_report
from function.cli.pipeline_options import container_options
from function.tools.files.documents import STDIN
from function.tools.report.problems import ToolError
from function.tools.simulate.run import simulate
from function.tools.simulate.saving import save
from function.tools.simulate.subjects import Options
from function.values.hints import counted


@click.command("simulate", cls=FindingCommand)
@finding_options
@click.option("--functions", metavar="FILE", help="The Functions that are not built in, as for render.")
@click.option(
    "-e", "--required-resources", "required", metavar="PATH", multiple=True, help="What steps may ask for. Repeatable."
)
@click.option("--skip-step", "skip", metavar="NAME", multiple=True, help="Leave out steps of this name. Repeatable.")
@click.option(
    "--tries",
    type=click.IntRange(0, 10_000),
    metavar="N",
    default=Options.tries,
    show_default=True,
    help="XRs to make from each XRD.",
)
@click.option(
    "--seed", type=int, metavar="N", default=Options.seed, show_default=True, help="Another seed makes other XRs."
)
@click.option("--save", "folder", metavar="DIR", type=click.Path(file_okay=False), help="Write each finding as a test.")
@container_options
def command(form: str, folder: str | None, **given: Any) -> None:
    """Find what breaks a Composition, before a cluster does.

    Tries each Composition on the example XRs, and on XRs made from its XRD. It reconciles each until it is at rest, and
    then plays mishaps: a resource loses its status, one is deleted by hand, all is restored from a backup. Paths are as
    for check.

    \b
    Example:
      patchwork simulate apis/ --schemas crds/ --save tests/

    Exits with 1 for an error or a warning, and with 2 for a wrong call, an unreadable file or a step that cannot run.
    """
    options = Options(**given)
    if folder and STDIN in (*options.paths, *options.schemas, *options.required, options.functions):
        raise click.UsageError("a saved test names its files, so --save cannot go with -. Name a file instead.")
    try:
        report = simulate(options, progress.track)
        print_report(form, report.findings, report.problems, report.notes())
        if folder and (saved := save(report.shown, folder, options)):
            terminal.print_note(f"saved {counted(len(saved), 'test')} in {folder}.")
    except ToolError as error:
        sys.exit(terminal.report(error))
    sys.exit(report.status)
