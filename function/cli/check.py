"""`patchwork check`: finds the mistakes in Compositions, without an XR or a cluster."""

import sys

import click

from function.cli import progress
from function.cli.finding_options import FindingCommand, finding_options, print_report
from function.tools.check.files import check_files


@click.command("check", cls=FindingCommand)
@finding_options
@click.option("--xrd", multiple=True, metavar="PATH", help="The same as --schemas, as the other commands name it.")
def command(
    *,
    paths: tuple[str, ...],
    schemas: tuple[str, ...],
    xrd: tuple[str, ...],
    exclude: tuple[str, ...],
    form: str,
    kubeconfig: str | None,
) -> None:
    """Find the mistakes in Compositions, without an XR or a cluster.

    A path may be a YAML or JSON file, a folder with its subfolders, or - for standard input. XRDs and CRDs among the
    paths serve as schemas too. To silence a finding, write `# patchwork: ignore RULE` on its line or the line above.

    \b
    Example:
      patchwork check apis/ --schemas crds/

    Exits with 1 for an error or a warning, and with 2 for a wrong call or an unreadable file. An unreadable
    file that was found in a folder, and has no Composition or XRD, is only noted.
    """
    outcome = check_files(paths, schemas + xrd, progress.track, kubeconfig, exclude)
    print_report(form, outcome.findings, outcome.problems, outcome.notes())
    sys.exit(outcome.status)
