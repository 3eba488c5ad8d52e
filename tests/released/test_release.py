"""What was written against the release still works, and gives what it gave. README.md says what the files are."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from function.main import patchwork

HERE = Path(__file__).parent
OUTPUTS = json.loads((HERE / "outputs.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_command_gives_what_the_release_gave(command, monkeypatch):
    monkeypatch.chdir(HERE / "examples")
    result = CliRunner().invoke(patchwork, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == OUTPUTS[command]["status"], result.output
    if "stdout" in OUTPUTS[command]:
        assert result.stdout.splitlines() == OUTPUTS[command]["stdout"]
