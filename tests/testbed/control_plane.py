"""Crossplane on a real API server, calling Patchwork over mutual TLS. It needs no kubelet and no registry."""

import base64
from contextlib import ExitStack, contextmanager

import yaml

from tests.testbed.api_server import ApiServer
from tests.testbed.composites import FUNCTION_NAME, CompositeType, define_managed
from tests.testbed.daemon import Daemon, free_port, listening
from tests.testbed.function import Function
from tests.testbed.kubernetes import Client, manifest
from tests.testbed.parts import conda_program, part


class ControlPlane(Client):
    """A client of the cluster. `function` is the server that Crossplane calls: `kill()` it, and `start()` it again."""

    def __init__(self, api_server, function, core, collector):
        super().__init__(*api_server.access, explain=lambda: f"{core.log_tail()}\n{function.log_tail()}")
        self.api_server = api_server
        self.function = function
        self.core = core
        self._collector = collector

    def define_composite(self, *inputs):
        """A fresh XRD, and a Composition with a Patchwork step for each input."""
        return CompositeType(self, inputs)

    def define_claimed(self, *inputs):
        """As `define_composite`, but in the style of Crossplane 1: `create` makes a claim."""
        return CompositeType(self, inputs, claimed=True)

    def refresh_garbage_collector(self):
        """Call before deleting an owner of a new kind, which the collector would otherwise find only within 30 s."""
        self._collector.kill()
        self._collector.start()

    def define_managed(self, kind):
        """A fresh CRD whose status the test writes, as a provider would. Returns its apiVersion and kind."""
        return define_managed(self, kind)


@contextmanager
def start_control_plane(folder, etcd, certificates, core_program):
    crds = sorted(part("core/crds").glob("*.yaml"))
    api_server = ApiServer(folder / "api-server", etcd, certificates)
    function = Function(folder, "--tls-certs-dir", certificates.server)
    webhook_port = free_port()
    core = crossplane_core(folder, core_program, api_server, certificates, webhook_port)
    collector = garbage_collector(folder, api_server)
    with ExitStack() as stack:
        stack.enter_context(function)
        client = stack.enter_context(api_server).client
        for crd in [client.apply(yaml.load(path.read_bytes(), yaml.CSafeLoader)) for path in crds]:
            client.wait_condition(crd, "Established")
        register_function(client, function.address)
        register_webhook(client, webhook_port, certificates)
        stack.enter_context(collector)
        stack.enter_context(core)
        yield ControlPlane(api_server, function, core, collector)


def crossplane_core(folder, program, api_server, certificates, webhook_port):
    command = [
        program,
        "core",
        "start",
        f"--webhook-port={webhook_port}",
        f"--tls-server-certs-dir={certificates.server}",
        # Tests make in seconds the changes of hours, after which Crossplane would reconcile an XR only rarely.
        "--circuit-breaker-burst=100000",
        f"--tls-client-certs-dir={certificates.client}",
        f"--xpkg-cache-dir={folder}/xpkg",
        f"--metrics-port={free_port()}",
        f"--health-probe-port={free_port()}",
    ]
    env = {"KUBECONFIG": str(api_server.kubeconfig)}
    return Daemon("crossplane", command, folder, ready=lambda: listening(webhook_port), env=env)


def garbage_collector(folder, api_server):
    """Without it, a deletion that waits for dependents hangs."""
    command = [
        conda_program("kube-controller-manager"),
        f"--kubeconfig={api_server.kubeconfig}",
        "--controllers=garbagecollector",
        "--leader-elect=false",
        "--secure-port=0",
    ]
    return Daemon("garbage-collector", command, folder)


def register_function(client, address):
    """Crossplane calls the endpoint of a function's active revision. Pausing it keeps the package manager away."""
    spec = {"desiredState": "Active", "image": f"example.invalid/{FUNCTION_NAME}:v0", "revision": 1}
    revision = manifest("pkg.crossplane.io/v1", "FunctionRevision", f"{FUNCTION_NAME}-1", spec=spec)
    revision["metadata"]["labels"] = {"pkg.crossplane.io/package": FUNCTION_NAME}
    revision["metadata"]["annotations"] = {"crossplane.io/paused": "true"}
    client.apply(revision)
    client.patch_status(revision, {"endpoint": address, "capabilities": ["composition"]})


def register_webhook(client, port, certificates):
    """Have the API server ask Crossplane before it deletes what a Usage has labelled."""
    address = {
        "url": f"https://127.0.0.1:{port}/validate-no-usages",
        "caBundle": base64.b64encode(certificates.ca.read_bytes()).decode(),
    }
    webhook = {
        "name": "nousages.protection.crossplane.io",
        "clientConfig": address,
        "objectSelector": {"matchLabels": {"crossplane.io/in-use": "true"}},
        "rules": [{"operations": ["DELETE"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*"]}],
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    }
    kind = "ValidatingWebhookConfiguration"
    client.apply(manifest("admissionregistration.k8s.io/v1", kind, "crossplane-no-usages", webhooks=[webhook]))
