"""`patchwork crd generate`: writes CRDs or XRDs from CUE, a pydantic model, or XRDs."""

import sys

import click

from function.cli import terminal
from function.tools.crd.generate import files as generate_files
from function.tools.crd.generate.definitions import Options, generate
from function.tools.crd.generate.kinds import SCOPES
from function.tools.report.problems import ToolError


@click.command("generate")
@click.argument("source")
@click.option("--xrd", is_flag=True, help="Write XRDs instead of CRDs.")
@click.option("--format", "form", type=click.Choice(["yaml", "json"]), default="yaml", show_default=True)
@click.option("-o", "--output", "folder", metavar="DIR", help="Write each kind to DIR/KIND.GROUP.yaml.")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a file in DIR is stale.")
@click.option("--group-suffix", default="", metavar="SUFFIX", help="Completes a group that has no dot.")
@click.option("--group", help="A model's API group.")
@click.option("--version", help="A model's API version.")
@click.option("--kind", help="A model's kind.  [default: the name of its class]")
@click.option("--plural", help="A model's plural.  [default: the kind and an s]")
@click.option("--scope", type=click.Choice(SCOPES), help="A model's scope.  [default: Namespaced]")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=Options.timeout,
    show_default=True,
    metavar="SECONDS",
    help="For each run of cue, and for importing a model.",
)
def command(
    source: str, xrd: bool, form: str, folder: str | None, check: bool, group_suffix: str, timeout: float, **model: str
) -> None:
    """Write a CRD or an XRD for each kind in CUE or pydantic.

    SOURCE is a CUE file or folder, a model as file.py:Model or module:Model, or XRDs, which give the CRDs that
    Crossplane derives. CUE needs the cue program on PATH. A model's module is imported, so its code runs.

    \b
    Example:
      patchwork crd generate example/crd/topic.py:Topic --xrd -o apis

    Exits with 1 when --check finds a stale file, and with 2 for a wrong call or a source that cannot be used.
    """
    if check and folder is None:
        raise click.UsageError("--check compares with the files in a folder. Name it with -o DIR.")
    options = Options(xrd, group_suffix, timeout, {key: value for key, value in model.items() if value})
    try:
        generated = generate(source, options)
        terminal.print_problems(generated.warnings)
        if folder is None:
            terminal.print_result(generate_files.as_text(generated.definitions, form))
        elif check:
            stale = generate_files.stale(generated.definitions, form, folder)
            terminal.print_problems(stale)
            sys.exit(1 if stale else 0)
        else:
            for path in generate_files.write(generated.definitions, form, folder):
                terminal.print_note(f"wrote {path}")
    except ToolError as error:
        sys.exit(terminal.report(error))
