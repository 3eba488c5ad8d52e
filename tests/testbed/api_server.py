"""etcd and kube-apiserver on loopback. Each API server is a cluster of its own, and many can share one etcd."""

import json
import secrets

from tests.testbed.certificates import openssl
from tests.testbed.daemon import Daemon, free_port, listening
from tests.testbed.kubernetes import ApiError, Client
from tests.testbed.parts import conda_program


class Etcd(Daemon):
    def __init__(self, folder):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        peer = f"http://127.0.0.1:{free_port()}"
        command = [
            conda_program("etcd"),
            f"--data-dir={folder}/data",
            f"--listen-client-urls={self.url}",
            f"--advertise-client-urls={self.url}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        ]
        super().__init__("etcd", command, folder, ready=lambda: listening(port))


class ApiServer(Daemon):
    """`client` and the file `kubeconfig` both act as the administrator. Objects survive a restart."""

    def __init__(self, folder, etcd, certificates):
        port = free_port()
        token = secrets.token_hex()
        self.url = f"https://127.0.0.1:{port}"
        command = [
            conda_program("kube-apiserver"),
            f"--etcd-servers={etcd.url}",
            f"--etcd-prefix=/cluster-{port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            f"--tls-cert-file={certificates.server}/tls.crt",
            f"--tls-private-key-file={certificates.server}/tls.key",
            "--token-auth-file=tokens.csv",
            "--service-account-issuer=https://127.0.0.1",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--endpoint-reconciler-type=none",
        ]
        super().__init__("kube-apiserver", command, folder, ready=self._answers)
        openssl(folder, "genrsa -out accounts.key 2048")
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        self.kubeconfig = folder / "kubeconfig"
        self.kubeconfig.write_text(json.dumps(kubeconfig(self.url, certificates.ca, token)))
        self.access = (port, certificates.ca, token)
        self.client = Client(*self.access, explain=self.log_tail)

    def _answers(self):
        try:
            return self.client.request("GET", "/readyz") == "ok"
        except (OSError, ApiError):
            return False


def kubeconfig(url, ca, token):
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": str(ca)}}],
        "users": [{"name": "admin", "user": {"token": token}}],
    }
