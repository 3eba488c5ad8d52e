"""What is printed: field changes, secrets, and text that stays text."""

import pytest

from function.tools.report.field_changes import ABSENT, changes
from tests.tools.diff.manifests import composition, template, xr


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"a": 1}, {"a": 1.0}, []),
        ({"a": [1]}, {"a": [True]}, [(("a", 0), 1, True)]),
        ({"a": None}, {"b": {"c": 1}}, [(("a",), None, ABSENT), (("b",), ABSENT, {"c": 1})]),
        (["b", "c"], ["a", "b", "c"], [((0,), ABSENT, "a")]),
        ([{"a": 1}, 2], [2], [((0,), {"a": 1}, ABSENT)]),
    ],
)
def test_field_changes(old, new, expected):
    assert changes(old, new) == expected


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_changed_secret_is_shown_without_its_value(diff, form):
    def holding(password):
        secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"password": password}}
        return composition({"name": "login", "base": secret}, template(spec={"url": f"sql://{password}@host"}))

    old, new = holding("hunter2-old"), holding("hunter2-new")
    printed = diff(old, new, f"--format={form}").stdout
    assert "stringData.password" in printed
    assert "spec.url" in printed
    assert "hunter2" not in printed
    assert "hunter2-new" in diff(old, new, f"--format={form}", "--show-secrets").stdout


@pytest.mark.parametrize("name", ["db", "created"])
@pytest.mark.parametrize(
    ("made", "plain"),
    [
        ("required.login.data.pin.upperAscii()", "OTG3NJU0"),
        ("int(string(base64.decode(required.login.data.pin))) + 1", "987655"),
        ("xr.spec.password", "hunter2"),
    ],
)
def test_what_is_made_of_a_secret_or_goes_into_one_is_hidden(diff, name, made, plain):
    secret = {"apiVersion": "v1", "kind": "Secret"}
    url = {"name": "url", "template": secret | {"stringData": {"url": "sql://${xr.spec.password}@host"}}}
    required, value = [secret | {"name": "login", "matchName": "login"}], {"auth": f"${{{made}}}", "size": 3}
    old = composition(url, template(), required=required)
    new = composition(url, template(name, spec=value), required=required, status=value)
    files = {
        "xrs": [xr(each, password=f"hunter2-{each}") for each in "ab"],
        "required_resources": [secret | {"metadata": {"name": "login"}, "stringData": {"pin": "987654"}}],
    }
    printed = diff(old, new, **files).stdout
    assert (printed.count("(hidden)"), printed.count(" 3\n"), plain in printed) == (2, 2, False)
    assert plain in diff(old, new, "--show-secrets", **files).stdout


def test_text_stays_text(diff):
    old, new = composition(template("`<b>")), composition(template(spec={"\x1b[2J": "```\n# \x1b[31m"}))
    assert "\x1b" not in diff(old, new).stdout
    printed = diff(old, new, "--format=markdown").stdout
    assert "- `` `<b> `` (`Database`) **DELETED**" in printed
    assert '  ````diff\n  + spec[\\x1b[2J]: "```\\n# \\u001b[31m"\n  ````\n' in printed


def test_a_narrow_terminal_is_not_overrun(diff, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    old, new = (composition(template(spec={"policy": "x" * 150 + end}), template("b", end)) for end in "AB")
    printed = diff(old, new).stdout
    assert max(map(len, printed.splitlines())) <= 60
    assert 'xB"' in printed
