"""`patchwork test`: runs the tests of Compositions."""

import shutil
import sys
from typing import Any

import click

from function.cli import terminal
from function.cli.pipeline_options import container_options
from function.cli.progress import track
from function.tools.report.problems import ToolError
from function.tools.testing.junit import write_junit
from function.tools.testing.report import UNLIMITED, text_report
from function.tools.testing.results import exit_status
from function.tools.testing.running import SuiteRunner


@click.command("test")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(allow_dash=True))
@click.option("--update", is_flag=True, help="Write the snapshots that are missing or differ.")
@click.option("--coverage", is_flag=True, help="List the patches and branches that no test reached.")
@click.option("--junit", metavar="FILE", type=click.Path(dir_okay=False), help="Also write the results as JUnit XML.")
@click.option("--show-secrets", is_flag=True, help="Show secrets in diffs.")
@container_options
def command(paths: tuple[str, ...], coverage: bool, junit: str | None, **settings: Any) -> None:
    """Run the tests of Compositions.

    Runs the *.test.yaml files in each PATH, or in the working folder, with no cluster. Only a function that is not
    built in needs docker or podman. A test file looks like:

    \b
      composition: composition.yaml
      tests:
      - name: the subnet gets the VPC's id
        xr: xr.yaml
        observed:
          vpc: {status: {id: vpc-1}}
        expect:
          resources:
            subnet: {spec: {vpcId: vpc-1}}

    \b
    Example:
      patchwork test apis/ --coverage

    Exits with 1 if a test fails, and with 2 if a test file has a mistake or there is none.
    """
    runner = SuiteRunner(**settings)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else UNLIMITED
    try:
        results = runner.run(paths or ["."], lambda jobs: track(jobs, "Testing"))
        text = text_report(results, runner.snapshots.written, runner.coverage if coverage else None, width)
        terminal.print_result(text if terminal.takes_colour(sys.stdout) else click.unstyle(text))
        if junit:
            write_junit(results, junit)
    except ToolError as error:
        sys.exit(terminal.report(error))
    sys.exit(exit_status(results))
