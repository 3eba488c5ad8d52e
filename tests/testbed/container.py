"""An image run as a strict pod runs it: its own entry point and user, a read-only root, and no capabilities."""

import shutil
import sys

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.testbed.daemon import Daemon
from tests.testbed.image import run
from tests.testbed.parts import system_program

CERTIFICATES = "/tls/server"

# The server listens on every interface, so it gets a network namespace whose only one is loopback.
NAMESPACES = ["--net", "--mount"]
ENTER = """
set -e
PATH=$PATH:/usr/sbin:/sbin
root=$1 user=$2
shift 2
ip link set lo up
mount --bind "$root" "$root"
for device in null urandom; do
  touch "$root/dev/$device"
  mount --bind "/dev/$device" "$root/dev/$device"
done
mount -o remount,bind,ro "$root"
exec setpriv --no-new-privs chroot --userspec="$user" --groups= "$root" /usr/bin/setpriv --pdeathsig KILL env -i "$@"
"""


class Container(Daemon):
    """`root` is the image's files, and `config` its configuration. Only TLS_SERVER_CERTS_DIR is added to that."""

    def __init__(self, folder, root, config, certificates):
        self._certificates = certificates
        mounted = shutil.copytree(certificates.server, root / CERTIFICATES.lstrip("/"), dirs_exist_ok=True)
        run("chmod", "-R", "a+rX", mounted.parent)
        environment = [*config["Env"], f"TLS_SERVER_CERTS_DIR={CERTIFICATES}"]
        program = [*config["Entrypoint"], *(config.get("Cmd") or [])]
        enter = [system_program("unshare"), *NAMESPACES, "sh", "-c", ENTER, "enter", root, config["User"]]
        super().__init__("container", [*enter, *environment, *program], folder, ready=lambda: "Listening" in self.log)

    def run(self, request):
        """One RunFunction call over mutual TLS, to the port that Crossplane calls."""
        answer = self._visit("call", 9443, self._certificates.client, input=request.SerializeToString())
        return fnv1.RunFunctionResponse.FromString(answer)

    def get(self, port, path):
        """The body of a plain HTTP GET, which must succeed."""
        return self._visit("get", port, path).decode()

    def connect(self, port):
        """Open a TCP connection, which must succeed, and close it."""
        self._visit("connect", port)

    def _visit(self, *arguments, **options):
        enter = [system_program("nsenter"), f"--net=/proc/{self.process.pid}/ns/net"]
        return run(*enter, sys.executable, "-m", "tests.testbed.visitor", *arguments, **options)
