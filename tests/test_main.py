"""What all commands share: help, and shell completion."""

import os
import subprocess

import click
import pytest
from click.testing import CliRunner

from function.main import patchwork
from tests.testbed.function import PATCHWORK


def commands(group=patchwork, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield (*path, name)
        if isinstance(command := group.get_command(context, name), click.Group):
            yield from commands(command, (*path, name))


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_help_has_an_example(path):
    assert (
        f"  patchwork {' '.join(path)}"
        in CliRunner().invoke(patchwork, [*path, "--help"]).stdout.partition("Example")[2]
    )


def test_a_misspelt_command_gets_a_suggestion():
    assert 'Did you mean "render"?' in CliRunner().invoke(patchwork, ["rendr"]).stderr


@pytest.mark.parametrize(("typed", "offered"), [("ren", "render"), ("crd sy", "sync"), ("render --wat", "--watch")])
def test_the_shell_completes_commands_and_flags(typed, offered):
    asked = {
        "_PATCHWORK_COMPLETE": "bash_complete",
        "COMP_WORDS": f"patchwork {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    done = subprocess.run([PATCHWORK], env=os.environ | asked, capture_output=True, text=True, timeout=60)
    assert done.stdout == f"plain,{offered}\n"
