import pytest
from click.testing import CliRunner

from function.cli.explain import command
from function.input.resources import OUR_HEADER
from function.tools.files.writer import to_yaml
from tests.tools.manifests import composition, parsed, step, xr


@pytest.fixture
def explain(tmp_path, monkeypatch):
    """`explain(input as YAML, *flags)` runs the command, on an XR with `spec`."""
    monkeypatch.chdir(tmp_path)

    def run(written, *flags, spec=None, observed=(), required=(), after=(), functions=(), **metadata):
        fields = {"apiVersion": OUR_HEADER, "kind": "Resources"} | parsed(written)[0]
        files = {
            "xr.yaml": [xr(spec, **metadata)],
            "c.yaml": [composition(step("function-patchwork", input=fields), *after)],
            "f.yaml": functions,
            "o.yaml": observed,
            "e.yaml": required,
        }
        for name, documents in files.items():
            (tmp_path / name).write_text(to_yaml(documents), encoding="utf-8")
        arguments = ["xr.yaml", "c.yaml", "f.yaml", "-o", "o.yaml", "-e", "e.yaml", *flags]
        return CliRunner().invoke(command, arguments, catch_exceptions=False)

    return run
