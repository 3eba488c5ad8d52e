"""`patchwork render`: prints what Crossplane would apply for an XR."""

import contextlib
import sys

import click

from function.cli import terminal
from function.cli.pipeline_options import pipeline_options, settle_options
from function.tools.files.documents import STDIN
from function.tools.files.writer import to_yaml
from function.tools.pipeline.inputs import FailedRunError, Inputs
from function.tools.render.documents import documents
from function.tools.render.generated import without_generated
from function.tools.render.validating import Validation
from function.tools.render.watch import saves
from function.tools.report.problems import ToolError
from function.tools.settling.running import Settling, run


@click.command("render")
@pipeline_options
@settle_options
@click.option("-r", "--include-function-results", "results", is_flag=True, help="Also print the events, as Results.")
@click.option("-c", "--include-context", "context", is_flag=True, help="Also print the last step's context.")
@click.option("-x", "--include-full-xr", "full_xr", is_flag=True, help="Print the XR with its metadata and spec.")
@click.option(
    "--show-secrets", is_flag=True, help="Print newly generated values. They are predictable: never apply them."
)
@click.option("--watch", is_flag=True, help="Render again whenever one of the files is saved.")
def command(
    inputs: Inputs,
    settling: Settling,
    watch: bool,
    schema_paths: tuple[str, ...],
    kubeconfig: str | None,
    show_secrets: bool,
    **shown: bool,
) -> None:
    """Print what Crossplane would apply for an XR.

    Takes the arguments of `crossplane render`, and needs no cluster. A path may be a YAML or JSON file, a folder, or -
    for standard input. FUNCTIONS, and docker or podman, are needed only for functions that are not built in.

    \b
    Example:
      patchwork render xr.yaml composition.yaml --xrd xrd.yaml -o observed.yaml

    Exits with 1 for a fatal result, what --schemas refuses, or an XR that --settle does not bring to rest, complete
    and ready. Exits with 2 for a wrong call or an unreadable file.
    """
    validation, paths = Validation(schema_paths, kubeconfig), [*inputs.paths(), *schema_paths, *settling.recursive]
    if not watch:
        sys.exit(_render(inputs, settling, validation, shown, show_secrets))
    if STDIN in paths:
        raise click.UsageError("--watch cannot read standard input again. Name a file instead of -.")
    with contextlib.suppress(KeyboardInterrupt):
        for _ in saves(paths):
            click.clear()
            _render(inputs, settling, validation, shown, show_secrets)
            click.echo("Watching for changes. Press Ctrl-C to stop.", err=True)


def _render(
    inputs: Inputs, settling: Settling, validation: Validation, shown: dict[str, bool], show_secrets: bool
) -> int:
    schemas = validation.schemas()
    try:
        ending = run(inputs, settling, schemas)
    except ToolError as error:
        terminal.print_asides(error.story if isinstance(error, FailedRunError) else ())
        return terminal.report(error)
    outcomes = [ending.outcome, *ending.nested]
    rendered = [*documents(ending.outcome, **shown), *(it for each in ending.nested for it in documents(each)[1:])]
    terminal.print_result(to_yaml(rendered if show_secrets else without_generated(rendered, ending.earlier + outcomes)))
    validated = validation.of(outcomes, schemas)
    terminal.print_asides(ending.story)
    terminal.print_problems([*(it for each in outcomes for it in each.warnings), *validated.problems, *ending.troubles])
    for note in validated.notes:
        terminal.print_note(note)
    return max(validated.status, int(bool(ending.troubles)))
