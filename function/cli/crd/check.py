"""`patchwork crd check`: says whether one CRD or XRD can safely replace another."""

import sys

import click

from function.cli import terminal
from function.tools.crd.check.compare import check_upgrade
from function.tools.report import formats as reports
from function.tools.report.problems import ToolError


@click.command("check")
@click.argument("old")
@click.argument("new")
@click.option(
    "--format", "form", type=click.Choice(reports.FORMATS), default="text", show_default=True, help="Of the findings."
)
@click.option("--ignore", multiple=True, metavar="RULE", help="Leave out a rule's findings. May be repeated.")
@click.option("--strict", is_flag=True, help="Exit with 1 for a warning too.")
@click.option("--kubeconfig", metavar="FILE", help="For cluster:CONTEXT. As kubectl's.")
def command(old: str, new: str, form: str, ignore: tuple[str, ...], strict: bool, kubeconfig: str | None) -> None:
    """Find the changes to CRDs and XRDs that lose data or break clients.

    OLD and NEW are each a file, a folder with its subfolders, - for standard input, git:REV:PATH or cluster:CONTEXT.
    Definitions are paired by name. With a cluster as OLD, its live objects are tried against the new schemas too.

    \b
    Example:
      patchwork crd check git:main:apis apis
      patchwork crd check cluster:production apis --strict

    Exits with 1 for a breaking change, and with 2 for a wrong call, an unreadable side or an unreachable cluster.
    """
    try:
        outcome = check_upgrade(old, new, ignore, kubeconfig)
    except ToolError as error:
        sys.exit(terminal.report(error))
    match form:
        case "json":
            terminal.print_result(outcome.to_json())
        case "sarif":
            terminal.print_result(reports.to_sarif(outcome.findings()))
        case "github":
            terminal.print_result(reports.to_github(outcome.findings()))
        case _:
            terminal.print_findings(outcome.findings())
    terminal.print_note(outcome.summary())
    sys.exit(outcome.status(strict=strict))
