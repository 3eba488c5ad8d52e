"""What is made of a secret, or goes into one, reaches neither a failure nor a snapshot."""

from pathlib import Path

import pytest

from function.tools.files.writer import to_yaml
from tests.tools.manifests import composition, ours, secret, xr

SECRET = {"apiVersion": "v1", "kind": "Secret"}
MADE = {
    "text": "${required.login.data.pin.upperAscii()}",
    "number": "${int(string(base64.decode(required.login.data.pin))) + 1}",
    "source": "${xr.spec.password}",
}
PLAIN = ("OTG3NJU0", "987655", "hunter2")
GIVEN = "required: login.yaml"


@pytest.fixture(autouse=True)
def files(project):
    url = {"name": "url", "template": SECRET | {"stringData": {"url": "sql://${xr.spec.password}@host"}}}
    user = {"name": "user", "template": {"apiVersion": "example.org/v1", "kind": "User", "spec": MADE}}
    step = ours(url, user, required=[SECRET | {"name": "login", "matchName": "login"}], status={"made": MADE})
    Path("composition.yaml").write_text(to_yaml([composition(step)]))
    Path("xr.yaml").write_text(to_yaml([xr({"password": "hunter2"}, namespace="team")]))
    Path("login.yaml").write_text(to_yaml([secret("login", "team", stringData={"pin": "987654"})]))


@pytest.mark.parametrize(
    "expect",
    [
        "resources: {user: {spec: {text: a, number: 1, source: a}}}",
        "resources: {user: {spec: null}}",
        "status: {made: {text: a, number: 1, source: a}}",
        "assert: ['resources.user.spec == {}']",
        "assert: ['xr.status.made == {}']",
    ],
)
def test_a_failure_hides_it_unless_asked(run, expect):
    test = f"{GIVEN}, expect: {{{expect}}}"
    hidden, shown = run(test), run(test, flags=["--show-secrets"])
    assert hidden.exit_code == 1
    assert [(each in hidden.output, each in shown.output) for each in PLAIN] == [(False, True)] * 3


def test_a_snapshot_holds_its_digest(run):
    test = f"{GIVEN}, expect: {{snapshot: one.yaml}}"
    assert run(test, flags=["--update", "--show-secrets"]).exit_code == run(test).exit_code == 0
    assert not [each for each in PLAIN if each in Path("one.yaml").read_text()]


@pytest.mark.parametrize("expect", ["fatal: hunter2", "resources: {user: {hunter2: 1}}"])
def test_a_message_and_a_path_hide_it_too(run, expect):
    test = f"{GIVEN}, expect: {{{expect}}}"
    assert "hunter2" not in run(test).output
    assert "hunter2" in run(test, flags=["--show-secrets"]).output
