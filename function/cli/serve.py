"""`patchwork serve`, with the flags of the functions that it replaces."""

import os
from typing import Any

import click

from function.values.errors import BadValueError
from function.values.go.duration import parse_duration
from function.values.go.options import MISSING_KEY_OPTIONS

_SWITCHES = ("--debug", "--insecure")
_ON, _OFF = ("true", "1", "yes"), ("false", "0", "no")


class GoFlags(click.Command):
    """Also takes `--debug=true` and `--debug=false`, as function-patch-and-transform does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        plain = []
        for argument in args:
            name, _, value = argument.partition("=")
            if name not in _SWITCHES or value.lower() not in _ON + _OFF:
                plain.append(argument)
            elif value.lower() in _ON:
                plain.append(name)
        return super().parse_args(ctx, plain)


def _template_options(ctx: click.Context, param: click.Parameter, written: str) -> tuple[str, ...]:
    choice = click.Choice(list(MISSING_KEY_OPTIONS))
    return tuple(choice.convert(each.strip(), param, ctx) for each in written.split(",") if written)


def _nanoseconds(ctx: click.Context, param: click.Parameter, written: str | None) -> int | None:
    try:
        nanoseconds = None if written is None else parse_duration(written)
    except BadValueError as error:
        raise click.BadParameter(f"{written!r} {error.reason}.") from None
    if nanoseconds and not 0 < nanoseconds < 2**63:
        raise click.BadParameter("must be from 0 to 292 years.")
    return nanoseconds


@click.command("serve", cls=GoFlags, short_help="Serve the function to Crossplane over gRPC.")
@click.option("-d", "--debug", is_flag=True, help="Log each request, in a form meant for reading.")
@click.option(
    "--network",
    type=click.Choice(["tcp", "tcp4", "tcp6", "unix"]),
    default="tcp",
    show_default=True,
    help="The kind of address.",
)
@click.option("--address", default=":9443", show_default=True, metavar="HOST:PORT", help="Where to listen.")
@click.option(
    "--tls-certs-dir",
    "--tls-server-certs-dir",
    envvar="TLS_SERVER_CERTS_DIR",
    show_envvar=True,
    metavar="DIR",
    help="A folder with tls.crt, tls.key, and the ca.crt that signed Crossplane's certificate.",
)
@click.option("--insecure", is_flag=True, help="Serve without TLS, to anyone. For `crossplane render`.")
@click.option(
    "--max-recv-message-size",
    type=click.IntRange(1, 1024),
    default=32,
    envvar=["MAX_RECV_MESSAGE_SIZE", "FUNCTION_GO_TEMPLATING_MAX_RECV_MESSAGE_SIZE"],
    show_default=True,
    show_envvar=True,
    metavar="MB",
    help="The largest request.",
)
@click.option(
    "--metrics-address",
    default=":8080",
    show_default=True,
    metavar="HOST:PORT",
    help="Where to serve Prometheus metrics. Empty turns them off.",
)
@click.option(
    "--max-connection-age",
    type=click.FloatRange(0, 86400),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="When to ask a client to reconnect, so that it finds new replicas. 0 is never.",
)
@click.option(
    "--templates-dir",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="Let Go templates with `source: FileSystem` be read from below this folder.",
)
@click.option(
    "--default-options",
    default="",
    envvar="FUNCTION_GO_TEMPLATING_DEFAULT_OPTIONS",
    show_envvar=True,
    callback=_template_options,
    metavar="OPTION,...",
    help="For a Go template whose input has no options, such as missingkey=error.",
)
@click.option(
    "--default-source",
    type=click.Path(exists=True, file_okay=False),
    envvar="FUNCTION_GO_TEMPLATING_DEFAULT_SOURCE",
    show_envvar=True,
    metavar="DIR",
    help="The templates of a `GoTemplate` input that has no source.",
)
@click.option(
    "--ttl",
    callback=_nanoseconds,
    metavar="DURATION",
    help="For a Go template or auto-ready step whose input has no ttl: how long Crossplane may cache the response. "
    "On Crossplane 1.20 and later, it is also the longest time until the next reconcile.  [default: 1m]",
)
def command(**settings: Any) -> None:
    """Serve the function to Crossplane over gRPC, with mutual TLS.

    \b
    Example, for `crossplane render`:
      patchwork serve --insecure --address 127.0.0.1:9443
    """
    if not settings["debug"]:
        # gRPC would log a line that is not JSON for each client that it refuses. It reads this when it is imported.
        os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    from function.server.listen import Settings, StartError, serve

    try:
        serve(Settings(**settings))
    except StartError as error:
        raise click.UsageError(str(error)) from None
