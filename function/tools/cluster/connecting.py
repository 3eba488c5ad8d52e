"""`cluster:CONTEXT`, written in place of a path."""

from typing import TYPE_CHECKING

from function.tools.report.problems import Location, Problem, UnusableError

if TYPE_CHECKING:
    from function.tools.cluster.client import Cluster

CLUSTER_PREFIX = "cluster:"
_DEFINITIONS = "apiextensions.k8s.io/v1"


def names_cluster(path: str) -> bool:
    return path.startswith(CLUSTER_PREFIX)


def connect(path: str, kubeconfig: str | None) -> "Cluster | None":
    """None unless the path names a cluster. Raises UnusableError."""
    if not names_cluster(path):
        return None
    if not (context := path.removeprefix(CLUSTER_PREFIX)):
        raise UnusableError(Problem(None, "write cluster:CONTEXT. `kubectl config get-contexts` lists the contexts."))
    # The client is slow to import.
    from function.tools.cluster.client import Cluster

    cluster = Cluster(context, kubeconfig)
    # A server that answers 404 to everything would pass for one without definitions.
    if not cluster.get(f"/apis/{_DEFINITIONS}"):
        raise UnusableError(Problem(Location(path), f"this server does not serve {_DEFINITIONS}"))
    return cluster
