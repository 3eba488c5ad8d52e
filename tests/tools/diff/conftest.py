"""Runs `patchwork diff` on Compositions that are given as data."""

import pytest
from click.testing import CliRunner

from function.main import patchwork
from function.tools.files.writer import to_yaml
from tests.tools.diff.manifests import xr


@pytest.fixture
def diff(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(old, new, *flags, xrs=None, **others):
        for name, documents in {"old": [old], "new": [new], "xrs": xrs or [xr()], **others}.items():
            (tmp_path / name).write_text(to_yaml(documents))
        named = [f"--{name.replace('_', '-')}={name}" for name in others]
        return CliRunner().invoke(patchwork, ["diff", "old", "new", "xrs", *named, *flags], catch_exceptions=False)

    return run
