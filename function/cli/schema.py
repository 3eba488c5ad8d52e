"""`patchwork schema`: prints the JSON Schema that editors use for a Composition."""

import json

import click

from function.cli import terminal
from function.tools.input_schema.editor import composition_schema


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of a Composition, for editors.

    It gives completion and hover help in the input of every kind of step that Patchwork runs.

    \b
    Example:
      patchwork schema > composition.schema.json
    """
    terminal.print_result(json.dumps(composition_schema(), indent=2) + "\n")
