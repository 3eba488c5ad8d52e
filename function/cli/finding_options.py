"""The arguments, flags and output of the commands that search paths for Compositions and report findings."""

from collections.abc import Callable, Iterable, Sequence

import click

from function.cli import terminal
from function.tools.report import formats as reports
from function.tools.report.findings import Finding
from function.tools.report.problems import Problem

_SCHEMAS = "--schemas"


class FindingCommand(click.Command):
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


_PARAMETERS = (
    click.argument("paths", nargs=-1, required=True, metavar="PATH..."),
    click.option(
        _SCHEMAS, multiple=True, metavar="PATH...", help="CRDs, XRDs, OpenAPI v3 or cluster:CONTEXT. Repeatable."
    ),
    click.option("--kubeconfig", metavar="FILE", help="For cluster:CONTEXT. As kubectl's."),
    click.option("--exclude", multiple=True, metavar="GLOB", help="Files or folders to leave out. Repeatable."),
    click.option(
        "--format",
        "form",
        type=click.Choice(reports.FORMATS),
        default="text",
        show_default=True,
        help="Of the findings.",
    ),
)


def finding_options(command: Callable[..., None]) -> Callable[..., None]:
    for parameter in reversed(_PARAMETERS):
        parameter(command)
    return command


def print_report(form: str, findings: Sequence[Finding], problems: Sequence[Problem], notes: Iterable[str]) -> None:
    match form:
        case "json":
            terminal.print_result(reports.to_json(findings))
        case "sarif":
            terminal.print_result(reports.to_sarif(findings, problems))
        case "github":
            terminal.print_result(reports.to_github(findings, problems))
        case _:
            terminal.print_findings(findings)
    terminal.print_problems(problems)
    for note in notes:
        terminal.print_note(note)
