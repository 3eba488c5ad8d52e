"""The arguments and flags of `crossplane render` that say what to run, for every command that runs a pipeline."""

import functools
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from function.cli import terminal
from function.tools.pipeline.inputs import Inputs
from function.tools.pipeline.remote.containers import Containers
from function.tools.settling.running import Settling
from function.values.errors import BadValueError
from function.values.go.duration import SECOND, parse_duration

# Scripts pass these to choose how Crossplane's own renderer runs, which we do not use.
_IGNORED_FLAGS = (
    "--cache-dir",
    "--crossplane-binary",
    "--crossplane-docker-network",
    "--crossplane-image",
    "--crossplane-version",
    "--max-concurrency",
)


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for argument in given:
        if re.search("[\ud800-\udfff]", argument):
            raise click.BadParameter(f"{argument!a} is not UTF-8 text")
        for pair in [argument] if _is_json(argument.partition("=")[2]) else re.split(r";(?=[\w./-]+=)", argument):
            key, equals, value = pair.partition("=")
            if not key or not equals:
                raise click.BadParameter(f"{pair!r} is not of the form KEY=VALUE")
            pairs[key] = value
    return pairs


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _paths(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [path for each in given for path in ([each] if "," in each and Path(each).exists() else each.split(","))]


def _seconds(_: click.Context, __: click.Parameter, given: str) -> float:
    try:
        return parse_duration(given) / SECOND
    except BadValueError as error:
        raise click.BadParameter(f"{given!r} {error.reason}") from None


_ARGUMENTS = (click.argument("xr"), click.argument("composition"), click.argument("functions", required=False))
_FLAGS = (
    click.option("--xrd", metavar="PATH", help="The XRD: applies its defaults, and lets XR be a claim."),
    click.option(
        "-o", "--observed-resources", "observed", metavar="PATH", help="The composed resources that already exist."
    ),
    click.option(
        "-e",
        "--required-resources",
        "--extra-resources",
        "required",
        metavar="PATH",
        multiple=True,
        callback=_paths,
        help="Resources that steps may ask for, and connection Secrets. Repeatable.",
    ),
    click.option("-s", "--required-schemas", "schemas", metavar="DIR", help="OpenAPI v3 files that steps may ask for."),
    click.option(
        "--context-values",
        metavar="KEY=JSON",
        multiple=True,
        callback=_pairs,
        help="A key of the first step's context. Repeatable.",
    ),
    click.option(
        "--context-files",
        metavar="KEY=FILE",
        multiple=True,
        callback=_pairs,
        help="The same, from a JSON or YAML file. --context-values wins.",
    ),
    click.option("--function-credentials", "credentials", metavar="PATH", help="The Secrets that steps name."),
    click.option(
        "-a",
        "--function-annotations",
        "annotations",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_pairs,
        help="An annotation for every function in FUNCTIONS. Repeatable.",
    ),
    click.option("--skip-step", "skip", metavar="NAME", multiple=True, help="Leave a step out. Repeatable."),
    click.option(
        "--timeout",
        metavar="DURATION",
        default="1m",
        show_default=True,
        callback=_seconds,
        help="How long to wait for another function to start, and for each answer.",
    ),
    *(click.option(flag, hidden=True, expose_value=False) for flag in _IGNORED_FLAGS),
)


def pipeline_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the parameters to a command, which gets them as its first argument, an `Inputs`."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        inputs = Inputs(**{field.name: given.pop(field.name) for field in fields(Inputs)})
        command(inputs, **given)

    return _with(pipeline_flags(gathered), _ARGUMENTS)


def pipeline_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags alone, for a command with arguments of its own. Each is named after a field of `Inputs`."""
    return _with(container_options(command), _FLAGS)


def settle_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --settle, --recursive, --schemas and --kubeconfig. The command gets the first two as `settling`."""

    @click.option("--settle", is_flag=True, help="Reconcile until nothing changes, with a stand-in for the providers.")
    @click.option(
        "--recursive",
        metavar="PATH",
        multiple=True,
        help="Settle nested XRs too, with the Compositions and XRDs found here. Repeatable.",
    )
    @click.option(
        "--schemas",
        "schema_paths",
        multiple=True,
        metavar="PATH",
        help="The resources' CRDs, XRDs, OpenAPI v3 files or cluster:CONTEXT. Repeatable.",
    )
    @click.option("--kubeconfig", metavar="FILE", help="For cluster:CONTEXT. As kubectl's.")
    @functools.wraps(command)
    def gathered(*inputs: Inputs, settle: bool, recursive: tuple[str, ...], **given: Any) -> None:
        command(*inputs, settling=Settling(settle, recursive), **given)

    return gathered


def container_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --no-builtin and --templates-dir, and gives the command `containers`, which last as long as it does."""

    @click.option(
        "--no-builtin",
        is_flag=True,
        help="Run function-go-templating, function-auto-ready and function-environment-configs as containers.",
    )
    @click.option(
        "--templates-dir",
        type=click.Path(exists=True, file_okay=False),
        metavar="DIR",
        help="The folder in which a Go template with `source: FileSystem` finds its dirPath.",
    )
    @functools.wraps(command)
    def contained(**given: Any) -> None:
        with Containers(lambda problem: terminal.print_problems([problem])) as containers:
            command(containers=containers, **given)

    return contained


def _with(command: Callable[..., None], parameters: Sequence[Callable[..., Any]]) -> Callable[..., None]:
    for parameter in reversed(parameters):
        parameter(command)
    return command
