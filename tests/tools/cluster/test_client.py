"""The client of `crd check` and `crd sync`, given bad kubeconfigs and servers that misbehave."""

import json
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from function.tools.cluster import client as cluster
from function.tools.cluster import login as cluster_login
from function.tools.cluster.client import Cluster
from function.tools.report.problems import UnusableError

TOKEN = "s3cret-token"


@pytest.fixture
def kubeconfig(tmp_path):
    def write(server, user=None):
        config = {
            "current-context": "prod",
            "contexts": [{"name": "prod", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": {"server": server} if server else {}}],
            "users": [{"name": "u", "user": user or {"token": TOKEN}}],
        }
        (tmp_path / "config").write_text(json.dumps(config))
        return str(tmp_path / "config")

    return write


@pytest.fixture
def server():
    """Gives its `answers` in turn, and keeps the path and credential of each call in `seen`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            stub.seen.append((self.path, self.headers["Authorization"]))
            status, body, *pause = stub.answers.pop(0)
            self.send_response(status)
            for each in pause:
                self.send_header("Retry-After", each)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as stub:
        stub.answers, stub.seen, stub.url = [], [], f"http://127.0.0.1:{stub.server_port}"
        threading.Thread(target=stub.serve_forever, args=(0.01,), daemon=True).start()
        yield stub
        stub.shutdown()


def refusal(call):
    with pytest.raises(UnusableError) as raised:
        call()
    [problem] = raised.value.problems
    assert TOKEN not in problem.message
    return problem.message


def plugin(code):
    api = "client.authentication.k8s.io/v1"
    return {"exec": {"apiVersion": api, "command": sys.executable, "args": ["-c", code]}}


def test_pages_are_followed_and_a_busy_server_is_asked_again(server, kubeconfig, monkeypatch):
    monkeypatch.setattr(cluster.time, "sleep", lambda _: None)
    server.answers += [
        (200, {"metadata": {"continue": "a b"}, "items": [{"n": 1}]}),
        (429, {}),
        (200, {"metadata": {}, "items": [{"n": 2}]}),
    ]
    assert list(Cluster("prod", kubeconfig(server.url)).pages("/things", limit=1)) == [{"n": 1}, {"n": 2}]
    assert server.seen[-1] == ("/things?limit=1&continue=a+b", f"Bearer {TOKEN}")


@pytest.mark.parametrize(
    ("asked", "slept", "succeeds"),
    [
        (["7", "0", "soon", "-3"], [7, 0, 1, 1], True),
        (["Thu, 01 Jan 1970 00:00:00 GMT"], [0], True),
        (["40", "40"], [40], False),
        (["86400"], [], False),
        (["1"] * 10, [1] * 9, False),
    ],
)
def test_retry_after_is_obeyed_within_bounds(server, kubeconfig, monkeypatch, asked, slept, succeeds):
    pauses = []
    monkeypatch.setattr(cluster.time, "sleep", pauses.append)
    server.answers += [*((429, {}, each) for each in asked), (200, {"n": 1})]
    client = Cluster("prod", kubeconfig(server.url))
    if succeeds:
        assert client.get("/thing") == {"n": 1}
    else:
        assert "too busy" in refusal(lambda: client.get("/thing"))
    assert pauses == slept


EXPIRING = [(200, {"metadata": {"continue": "a", "resourceVersion": "1"}, "items": [{"n": 0}]}), (410, {})]


def test_an_expired_list_starts_again_and_forgets_its_first_pages(server, kubeconfig):
    server.answers += [*EXPIRING, (200, {"metadata": {"resourceVersion": "9"}, "items": [{"n": 1}]})]
    assert Cluster("prod", kubeconfig(server.url)).gather("/things", dict.values, limit=1) == ([1], "9")
    assert [path for path, _ in server.seen] == ["/things?limit=1", "/things?limit=1&continue=a", "/things?limit=1"]


def test_a_list_that_keeps_expiring_fails(server, kubeconfig):
    server.answers += EXPIRING * 3
    assert "HTTP 410" in refusal(lambda: Cluster("prod", kubeconfig(server.url)).pages("/things"))
    assert not server.answers


def test_a_missing_object_is_none(server, kubeconfig, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", kubeconfig(server.url))
    server.answers.append((404, {}))
    assert Cluster("prod", None).get("/thing") is None


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (401, {}, "refused the credential"),
        (403, {"message": f"{TOKEN} may not list"}, "[credential] may not list"),
        (404, "", "HTTP 404"),
        (302, "", "HTTP 302"),
        (200, "<html>", "does not answer as a Kubernetes API server"),
        (200, {}, "does not answer as a Kubernetes API server"),
    ],
)
def test_a_bad_answer_is_never_an_empty_list(server, kubeconfig, status, body, expected):
    server.answers.append((status, body))
    assert expected in refusal(lambda: list(Cluster("prod", kubeconfig(server.url)).pages("/things")))


def test_a_refused_credential_is_read_again(server, kubeconfig):
    server.answers += [(401, {}), (200, {})]
    client = Cluster("prod", kubeconfig(server.url))
    refusal(lambda: client.get("/thing"))
    kubeconfig(server.url, {"token": "renewed\n"})
    client.get("/thing")
    assert server.seen[-1] == ("/thing", "Bearer renewed")


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_closed_port_and_a_silent_one(kubeconfig, monkeypatch, scheme):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    monkeypatch.setattr(cluster, "READ_SECONDS", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        client = Cluster("prod", kubeconfig(f"{scheme}://127.0.0.1:{port.getsockname()[1]}"))
        assert 'cannot reach the cluster "prod"' in refusal(lambda: client.get("/thing"))
        port.listen()
        assert "did not answer in time" in refusal(lambda: client.get("/thing"))


def test_there_is_no_fallback_to_the_current_context_or_to_localhost(server, kubeconfig):
    assert 'Did you mean "prod"?' in refusal(lambda: Cluster("prd", kubeconfig(server.url)))
    assert 'has no context ""' in refusal(lambda: Cluster("", kubeconfig(server.url)))
    assert "has no server" in refusal(lambda: Cluster("prod", kubeconfig(None)))


@pytest.mark.parametrize("text", ["", "[]", f"users: [{{token: {TOKEN}", f"users: [{{token: {TOKEN}}}]"])
def test_a_broken_kubeconfig_is_not_quoted(tmp_path, text):
    path = tmp_path / "config"
    assert "there is no kubeconfig" in refusal(lambda: Cluster("prod", str(path)))
    path.write_text(text)
    assert str(path) in refusal(lambda: Cluster("prod", str(path)))


def test_a_credential_plugin_that_fails_or_hangs(server, kubeconfig, monkeypatch):
    assert "failed" in refusal(lambda: Cluster("prod", kubeconfig(server.url, plugin(f"exit({TOKEN!r})"))))
    monkeypatch.setattr(cluster_login, "PLUGIN_SECONDS", 0.3)
    hanging = kubeconfig(server.url, plugin("import time; time.sleep(3)"))
    assert "gave no answer" in refusal(lambda: Cluster("prod", hanging))


def test_a_missing_package_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "kubernetes.client", None)
    assert "pipx install --force '.[cluster]'" in refusal(lambda: Cluster("prod", None))
