import pytest
from click.testing import CliRunner

from function.cli.render import command
from function.tools.files.writer import to_yaml


@pytest.fixture
def save(tmp_path, monkeypatch):
    """`save(name, *documents)` writes a file in the working directory. A string or bytes is written as it is."""
    monkeypatch.chdir(tmp_path)

    def write(name, *documents):
        content = documents[0] if isinstance(documents[0], str | bytes) else to_yaml(documents)
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def render():
    return lambda *arguments, stdin=None: CliRunner().invoke(
        command, list(map(str, arguments)), input=stdin, catch_exceptions=False
    )
