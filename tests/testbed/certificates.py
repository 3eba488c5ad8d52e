"""A throwaway certificate authority, with certificates laid out as Crossplane mounts them."""

import shutil
import subprocess

import grpc

from tests.testbed.parts import system_program

CONFIG = """
[req]
distinguished_name = name
[name]
[ca]
basicConstraints = critical, CA:TRUE
keyUsage = critical, keyCertSign
subjectKeyIdentifier = hash
[server]
extendedKeyUsage = serverAuth
subjectAltName = IP:127.0.0.1, DNS:localhost
authorityKeyIdentifier = keyid
[client]
extendedKeyUsage = clientAuth
authorityKeyIdentifier = keyid
"""


def openssl(folder, arguments):
    done = subprocess.run([system_program("openssl"), *arguments.split()], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


class Certificates:
    """`server` and `client` are folders that each hold tls.crt, tls.key and ca.crt."""

    def __init__(self, folder):
        self._folder = folder
        (folder / "openssl.cnf").write_text(CONFIG)
        self._request("ca", "-x509 -days 2 -extensions ca -keyout ca.key -out ca.crt")
        self.ca = folder / "ca.crt"
        self.server = self._issue("server")
        self.client = self._issue("client")

    def credentials(self, client):
        """gRPC credentials that trust this authority, and present the certificate in the folder `client`, if any."""
        identity = [(client / name).read_bytes() for name in ("tls.key", "tls.crt")] if client else []
        return grpc.ssl_channel_credentials(self.ca.read_bytes(), *identity)

    def _request(self, name, arguments):
        openssl(self._folder, f"req -config openssl.cnf -newkey rsa:2048 -nodes -subj /CN={name} {arguments}")

    def _issue(self, role):
        (self._folder / role).mkdir()
        self._request(role, f"-keyout {role}/tls.key -out {role}.csr")
        openssl(
            self._folder,
            f"x509 -req -in {role}.csr -CA ca.crt -CAkey ca.key -CAcreateserial -days 2"
            f" -extfile openssl.cnf -extensions {role} -out {role}/tls.crt",
        )
        shutil.copy(self.ca, self._folder / role)
        return self._folder / role
