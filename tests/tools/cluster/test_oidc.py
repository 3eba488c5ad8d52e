"""Renewing an OIDC login, against an issuer on loopback whose refresh tokens work once."""

import base64
import json
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
import yaml

from function.tools.cluster import kubeconfig as saving
from function.tools.cluster.login import Login
from function.tools.report.problems import UnusableError


def jwt(expiry):
    return f"e30.{base64.urlsafe_b64encode(json.dumps({'exp': expiry}).encode()).decode().rstrip('=')}.s3cret"


EXPIRED, FRESH = jwt(1), jwt(2**33)
CONFIG = """\
# Mine, with a café.
contexts: [{{name: prod, context: {{cluster: c, user: u}}}}]
clusters: [{{name: c, cluster: {{server: "https://127.0.0.1:1"}}}}]
users:
- name: other
  user: {{token: s3cret-0}}
- name: u
  user:
    auth-provider:
      name: oidc
      config:
        id-token: {token}  # short-lived
        refresh-token: s3cret-0
        client-id: kubectl
        idp-issuer-url: {url}/
        idp-certificate-authority: {ca}
"""


@pytest.fixture
def issuer(certificates):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200 if self.path == "/.well-known/openid-configuration" else 404, token_endpoint=stub.endpoint)

        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            basic = self.headers["Authorization"] == f"Basic {base64.b64encode(b'kubectl:').decode()}"
            known = basic if stub.takes_header else form.get("client_id") == "kubectl"
            if not known or form["refresh_token"] != f"s3cret-{stub.spent}":
                return self.answer(400, error=f"invalid_grant {form}")
            stub.spent += 1
            return self.answer(200, **{"id_token": FRESH, "refresh_token": f"s3cret-{stub.spent}"} | stub.overrides)

        def answer(self, status, **body):
            self.send_response(status)
            self.send_header("Content-Length", len(data := json.dumps(body).encode()))
            self.end_headers()
            self.wfile.write(data)

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificates.server / "tls.crt", certificates.server / "tls.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as stub:
        stub.socket = tls.wrap_socket(stub.socket, server_side=True)
        stub.url = f"https://127.0.0.1:{stub.server_port}"
        stub.endpoint, stub.spent, stub.overrides, stub.takes_header = f"{stub.url}/token", 0, {}, True
        threading.Thread(target=stub.serve_forever, args=(0.01,), daemon=True).start()
        yield stub
        stub.shutdown()


@pytest.fixture
def config(tmp_path, issuer, certificates):
    path = tmp_path / "config"
    path.write_bytes(CONFIG.format(token=EXPIRED, url=issuer.url, ca=certificates.ca).encode())
    return path


def authorization(path):
    return Login("prod", str(path)).authorization()


def refusal(path):
    with pytest.raises(UnusableError) as raised:
        authorization(path)
    [problem] = raised.value.problems
    assert "s3cret" not in problem.message
    return problem.message


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def settings(config):
    return config["users"][1]["user"]["auth-provider"]["config"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("takes_header", [True, False])
def test_only_the_two_tokens_change(config, issuer, tmp_path, newline, takes_header):
    issuer.takes_header = takes_header
    edit(config, "\n", newline)
    config.chmod(0o640)
    before = config.read_bytes().decode()
    (link := tmp_path / "link").symlink_to(config)

    assert authorization(link) == authorization(link) == f"Bearer {FRESH}"

    expected = before.replace(EXPIRED, f'"{FRESH}"').replace("refresh-token: s3cret-0", 'refresh-token: "s3cret-1"')
    assert config.read_bytes().decode() == expected
    assert (issuer.spent, config.stat().st_mode & 0o777, link.is_symlink()) == (1, 0o640, True)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["config", "link"]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace(f"id-token: {EXPIRED}", ""),
        lambda text: text.replace(EXPIRED, ""),
        lambda text: text.replace("refresh-token: ", "refresh-token: >-\n          "),
        lambda text: text.replace("refresh-token: s3cret-0", "refresh-token: &r s3cret-0\n        copy: *r"),
        lambda text: json.dumps(yaml.safe_load(text.replace(f"id-token: {EXPIRED}", ""))),
    ],
)
def test_other_ways_to_write_the_file(config, rewrite):
    config.write_bytes(rewrite(config.read_bytes().decode()).encode())
    expected = yaml.safe_load(config.read_bytes())
    settings(expected).update({"id-token": FRESH, "refresh-token": "s3cret-1"})
    authorization(config)
    assert yaml.safe_load(config.read_bytes()) == expected


def test_the_file_that_has_the_user_is_the_one_saved(config, tmp_path):
    (first := tmp_path / "first").write_text("users: [{name: x, user: {}}]")
    authorization(f"{first}:{config}")
    assert first.read_text() == "users: [{name: x, user: {}}]"
    assert b"s3cret-1" in config.read_bytes()


def test_contexts_that_share_a_user_renew_it_once(config, issuer):
    logins = [Login("prod", str(config)) for _ in range(4)]
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(Login.authorization, logins)) == {f"Bearer {FRESH}"}
    assert issuer.spent == 1


def test_a_long_run_renews_again_with_the_rotated_token(config, issuer, monkeypatch):
    issuer.overrides = {"id_token": jwt(soon := time.time() + 600)}
    login = Login("prod", str(config))
    assert login.authorization() == f"Bearer {jwt(soon)}"
    issuer.overrides = {"refresh_token": None}
    monkeypatch.setattr(time, "time", lambda: soon)
    assert login.authorization() == f"Bearer {FRESH}"
    assert settings(yaml.safe_load(config.read_bytes()))["refresh-token"] == "s3cret-1"


def test_with_no_ca_the_issuer_is_held_to_the_systems(config, issuer, certificates, monkeypatch):
    edit(config, "idp-certificate-authority", "unused")
    assert "certificate is not trusted" in refusal(config)
    assert issuer.spent == 0
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates.ca))
    assert authorization(config) == f"Bearer {FRESH}"


def test_a_ca_given_as_data(config, certificates):
    edit(config, f": {certificates.ca}", f"-data: {base64.b64encode(certificates.ca.read_bytes()).decode()}")
    assert authorization(config) == f"Bearer {FRESH}"


def test_the_token_is_not_sent_in_the_clear(config, issuer):
    issuer.endpoint = issuer.endpoint.replace("https", "http")
    assert "must be at https://" in refusal(config)


def test_the_token_is_not_spent_unless_the_next_can_be_saved(config, issuer, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "LOCK_SECONDS", 0)
    (lock := tmp_path / "config.lock").touch()
    assert f"remove {lock}" in refusal(config)
    assert (issuer.spent, lock.exists()) == (0, True)


def test_a_refused_refresh_changes_nothing(config, issuer):
    issuer.spent, before = 5, config.read_bytes()
    assert "HTTP 400. Log in again." in refusal(config)
    assert config.read_bytes() == before


def test_a_rotated_token_is_saved_even_without_an_id_token(config, issuer):
    issuer.overrides = {"id_token": None}
    assert "gave no ID token" in refusal(config)
    assert b"s3cret-1" in config.read_bytes()
