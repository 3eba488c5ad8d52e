"""A loop's resource that a test expects to be absent."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("expect", ["absent: [node-wset]", """assert: ["!('node-wset' in resources)"]"""])
def test_a_key_that_no_test_has_is_a_warning(run, expect):
    result = run(f"expect: {{{expect}}}")
    assert result.exit_code == 0
    assert 'warning: no test renders a resource called "node-wset"' in result.stdout


@pytest.mark.parametrize("name", ["node-a", "node-3", "backup"])
def test_a_name_that_waits_or_is_switched_off_is_not(run, name):
    result = run(f"expect: {{absent: [{name}]}}")
    assert (result.exit_code, "warning" in result.stdout) == (0, False)


def test_a_key_that_a_later_test_has_is_not(run):
    path = Path("composition.yaml")
    path.write_text(path.read_text().replace("{items: [a]}", """{items: "[xr.metadata.name]"}"""))
    Path("other.yaml").write_text(Path("xr.yaml").read_text().replace("shop", "till"))
    assert "warning" in run("expect: {absent: [node-till]}").stdout
    result = run("expect: {absent: [node-till]}", "xr: other.yaml, expect: {ready: false}")
    assert (result.exit_code, "warning" in result.stdout) == (0, False)
