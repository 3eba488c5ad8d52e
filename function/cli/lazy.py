"""A group of commands, each imported only when it is named."""

import importlib
from collections.abc import Sequence
from typing import Any

import click

from function.values.hints import quote, suggest


class LazyGroup(click.Group):
    """Finds the subcommand NAME as `command` in the module PACKAGE.NAME."""

    def __init__(self, *args: Any, package: str, names: Sequence[str], **settings: Any) -> None:
        super().__init__(*args, **settings)
        self._package = package
        self._names = names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command {quote(cmd_name)}.{suggest(cmd_name, self._names)}")
        command: click.Command = importlib.import_module(f"{self._package}.{cmd_name}").command
        return command
