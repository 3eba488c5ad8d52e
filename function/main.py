"""The `patchwork` command. Subcommands load on first use, so that serving imports no tool."""

import atexit
import gc
import os
import sys

import click

from function.cli.lazy import LazyGroup

COMMANDS = ("check", "crd", "diff", "explain", "migrate", "render", "schema", "serve", "simulate", "test")


@click.group(
    cls=LazyGroup, package="function.cli", names=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="function-patchwork")
def patchwork() -> None:
    """A Crossplane composition function, and the tools around it.

    With no subcommand it serves, as `patchwork serve` does.
    """


def main() -> None:
    # Collecting garbage in imports and at exit, and looking for pydantic plugins, are much of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    arguments = sys.argv[1:]
    # Crossplane starts the image with no arguments, and a DeploymentRuntimeConfig adds bare flags.
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    if arguments[0] == "serve":
        # The thread that waits for calls then reads the sockets too. gRPC looks at this when it is imported.
        os.environ.setdefault("GRPC_EXPERIMENTS", "-event_engine_listener")
    patchwork(arguments, prog_name="patchwork")


if __name__ == "__main__":
    main()
