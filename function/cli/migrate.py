"""`patchwork migrate`: turns legacy Compositions into pipelines."""

import sys

import click

from function.cli import progress, terminal
from function.tools.files.documents import STDIN
from function.tools.migrate.files import migrate


@click.command("migrate")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("-i", "--in-place", is_flag=True, help="Replace the files, instead of printing the result.")
@click.option(
    "--all-functions",
    is_flag=True,
    help="Also switch the steps of function-go-templating, function-auto-ready and function-environment-configs.",
)
@click.option("--exclude", multiple=True, metavar="GLOB", help="Files or folders to leave out. Repeatable.")
def command(paths: tuple[str, ...], exclude: tuple[str, ...], in_place: bool, all_functions: bool) -> None:
    """Turn legacy Compositions into pipelines.

    A Composition with mode: Resources, which Crossplane 2 refuses, gets one Patchwork step. In a pipeline, the steps
    of function-patch-and-transform are pointed at Patchwork. Comments, order and other documents stay. Read the
    warnings before you apply the result: they name what cannot carry over exactly.

    A path may be a YAML or JSON file, a folder with all below it, or - for standard input.

    \b
    Example:
      patchwork migrate --in-place apis/

    Exits with 1 if a migrated Composition has an error, and with 2 if a file could not be read or migrated.
    """
    if in_place and STDIN in paths:
        raise click.UsageError("--in-place cannot replace standard input. Name a file instead of -.")
    report = migrate(paths, in_place=in_place, all_functions=all_functions, track=progress.track, exclude=exclude)
    if not in_place:
        terminal.print_result(report.text)
    terminal.print_problems(report.problems)
    for note in (*report.notes, report.summary):
        terminal.print_note(note)
    sys.exit(report.status)
