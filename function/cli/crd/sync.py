"""`patchwork crd sync`: keeps the CRDs of other clusters equal to a source's."""

import contextlib
import re
import sys

import click

from function.cli import terminal
from function.tools.crd.sync.report import Report
from function.tools.crd.sync.rounds import Sync
from function.tools.crd.sync.source import Selection
from function.tools.crd.sync.watch import follow
from function.tools.report.problems import ToolError

# PLURAL.GROUP, and a group has a dot of its own.
_CRD_NAME = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+){2,}")


class _ManyTargets(click.Command):
    """Reads `--to a b` as `--to a --to b`, which click cannot. The list ends at an option or a CRD's name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        by_name = not any(word.startswith(("--group", "--selector", "-l")) for word in args)
        words: list[str] = []
        listing = False
        for word in args:
            if words[-1:] == ["--to"] or word.startswith("--to="):
                listing = True
            elif word.startswith("-") or (by_name and _CRD_NAME.fullmatch(word)):
                listing = False
            elif listing:
                words.append("--to")
            words.append(word)
        return super().parse_args(ctx, words)


@click.command("sync", cls=_ManyTargets)
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--from", "source", metavar="CONTEXT", required=True, help="The cluster to copy from.")
@click.option("--to", "targets", metavar="CONTEXT...", required=True, multiple=True, help="The clusters to copy to.")
@click.option("--group", "groups", metavar="GLOB", multiple=True, help="Take the CRDs of these groups. Repeatable.")
@click.option("-l", "--selector", metavar="SELECTOR", default="", help="Take the CRDs with these labels.")
@click.option("--kubeconfig", metavar="FILE", help="Instead of $KUBECONFIG or ~/.kube/config.")
@click.option("--dry-run", is_flag=True, help="Have each target check the writes, and store nothing.")
@click.option("--watch", is_flag=True, help="Keep running, and follow the source.")
@click.option("--force", is_flag=True, help="Apply breaking changes too, except the loss of a stored version.")
def command(
    names: tuple[str, ...],
    source: str,
    targets: tuple[str, ...],
    groups: tuple[str, ...],
    selector: str,
    kubeconfig: str | None,
    dry_run: bool,
    watch: bool,
    force: bool,
) -> None:
    """Keep the CRDs of other clusters equal to a source's.

    Choose CRDs by NAME, with --group, or with -l. It creates and updates, skips breaking changes, and never deletes.

    \b
    Example:
      patchwork crd sync --from hub --to eu us --group '*.example.org'

    Exits with 1 when something was skipped or failed, and with 2 when nothing could be done: a wrong call, no such
    CRD, or no usable source or target.
    """
    try:
        selection = Selection(names, groups, selector)
        sync = Sync(source, targets, selection, kubeconfig=kubeconfig, dry_run=dry_run, force=force)
        if not watch:
            report = sync.once()
            _print(report)
            sys.exit(report.exit_status)
        with contextlib.suppress(KeyboardInterrupt):
            for report in follow(sync):
                _print(report)
    except ToolError as error:
        sys.exit(terminal.report(error))


def _print(report: Report) -> None:
    terminal.print_problems(report.problems)
    terminal.print_result(report.table())
