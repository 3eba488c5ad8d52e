"""The `patchwork` command. Subcommands load on first use, so that serving imports no tool."""

import importlib
import sys

import click

from function.values.hints import quote, suggest

COMMANDS = ("check", "migrate", "render", "schema", "serve")


class LazyGroup(click.Group):
    """Finds the subcommand NAME as `command` in `function.cli.NAME`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command {quote(cmd_name)}.{suggest(cmd_name, COMMANDS)}")
        command: click.Command = importlib.import_module(f"function.cli.{cmd_name}").command
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="function-patchwork")
def patchwork() -> None:
    """A Crossplane composition function, and the tools around it.

    With no subcommand it serves, as `patchwork serve` does.
    """


def main() -> None:
    arguments = sys.argv[1:]
    # Crossplane starts the image with no arguments, and a DeploymentRuntimeConfig adds bare flags.
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    patchwork(arguments, prog_name="patchwork")


if __name__ == "__main__":
    main()
