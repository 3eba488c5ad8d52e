"""`patchwork check`: finds the mistakes in Compositions, without an XR or a cluster."""

import sys

import click

from function.cli import progress, terminal
from function.tools.check.files import check_files
from function.tools.report import formats as reports

_SCHEMAS = "--schemas"


class _Command(click.Command):
    """Lets --schemas take several values, as a shell's glob gives them. A click option takes a fixed number."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for index, argument in enumerate(args):
            if argument == "--":
                spread += args[index:]
                break
            if spread[-2:-1] == [_SCHEMAS] and (argument == "-" or not argument.startswith("-")):
                spread.append(_SCHEMAS)
            spread.append(argument)
        # In `--schemas crds a.yaml b.yaml`, which is how pre-commit calls, the last two are the paths.
        parsed, _, _ = self.make_parser(ctx).parse_args(list(spread))
        return super().parse_args(ctx, spread if isinstance(parsed.get("paths"), tuple) and parsed["paths"] else args)


@click.command("check", cls=_Command)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(_SCHEMAS, multiple=True, metavar="PATH...", help="CRDs, XRDs, OpenAPI v3 or cluster:CONTEXT. Repeatable.")
@click.option("--kubeconfig", metavar="FILE", help="For cluster:CONTEXT. As kubectl's.")
@click.option("--xrd", multiple=True, metavar="PATH", help="The same, as the other commands name it.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Files or folders to leave out. Repeatable.")
@click.option(
    "--format", "form", type=click.Choice(reports.FORMATS), default="text", show_default=True, help="Of the findings."
)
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

    Exits with 1 for an error or a warning, and with 2 for a wrong call or an unreadable file. One that was
    found in a folder, and has no Composition or XRD, is only noted.
    """
    outcome = check_files(paths, schemas + xrd, progress.track, kubeconfig, exclude)
    match form:
        case "json":
            terminal.print_result(reports.to_json(outcome.findings))
        case "sarif":
            terminal.print_result(reports.to_sarif(outcome.findings, outcome.problems))
        case "github":
            terminal.print_result(reports.to_github(outcome.findings, outcome.problems))
        case _:
            terminal.print_findings(outcome.findings)
    terminal.print_problems(outcome.problems)
    for note in outcome.notes():
        terminal.print_note(note)
    sys.exit(outcome.status)
