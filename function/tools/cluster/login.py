"""From a context of a kubeconfig to an address, a pool of connections and a credential.

The `kubernetes` package and the YAML parser quote the kubeconfig in their errors, tokens included. So none of their
text is passed on.
"""

import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from function.tools.cluster.oidc import LOOPBACK, OidcUser
from function.tools.report.problems import Problem, UnusableError
from function.values.hints import quote, suggest

# Long enough for a person to answer a credential plugin's prompt.
PLUGIN_SECONDS = 60

_T = TypeVar("_T")


class Login:
    """Reads the kubeconfig as kubectl does: the file given, or those of $KUBECONFIG, or ~/.kube/config."""

    def __init__(self, context: str, kubeconfig: str | None) -> None:
        try:
            from kubernetes.client import Configuration, rest
            from kubernetes.config import kube_config
        except ImportError:
            raise _unusable(
                "talking to a cluster needs the kubernetes package. "
                "In a checkout of Patchwork, run: pipx install --force '.[cluster]'"
            ) from None
        package: Any = kube_config
        self._context = context
        self._paths = kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config"
        merged = self._merged(package)
        self._oidc = self._guarded(lambda: _take_oidc_user(merged, context))
        loader = self._guarded(lambda: package.KubeConfigLoader(merged, context, config_base_path=None))
        self._settings: Any = Configuration()
        # The default is localhost.
        self._settings.host = ""
        ambient_proxy = self._settings.proxy
        self._guarded(lambda: loader.load_and_set(self._settings))
        self.server: str = self._settings.host
        address = self._guarded(lambda: urlsplit(self.server))
        if address.scheme not in ("http", "https") or not address.hostname:
            raise _unusable(f"the context {quote(context)} has no server. Give its cluster one, as https://HOST:PORT.")
        if self._settings.proxy == ambient_proxy and address.hostname in LOOPBACK:
            self._settings.proxy = None
        self.address = address.netloc.rpartition("@")[2]
        self.pool: Any = self._guarded(lambda: rest.RESTClientObject(self._settings).pool_manager)

    def authorization(self) -> str:
        """The header's value, renewed if it has expired. Empty when a certificate is the credential."""
        if self._oidc:
            value = f"Bearer {self._oidc.token()}".strip()
        else:
            schemes = self._guarded(self._settings.auth_settings)
            value = next((scheme["value"] or "" for scheme in schemes.values()), "").strip()
        if not (value.isascii() and value.isprintable()):
            raise _unusable(f"the token of the context {quote(self._context)} has a character that HTTP cannot send.")
        return value

    def _merged(self, package: Any) -> Any:
        if not any(path and Path(path).expanduser().exists() for path in self._paths.split(os.pathsep)):
            raise _unusable(f"there is no kubeconfig at {self._paths}. Name one with --kubeconfig or $KUBECONFIG.")
        try:
            merged = package.KubeConfigMerger(self._paths).config
            names = [str(each["name"]) for each in merged.value["contexts"]]
        except Exception:
            raise _unusable(f"cannot read {self._paths} as a kubeconfig. `kubectl config view` shows why.") from None
        if not self._context or self._context not in names:
            raise _unusable(f"{self._paths} has no context {quote(self._context)}.{suggest(self._context, names)}")
        return merged

    def _guarded(self, step: Callable[[], _T]) -> _T:
        """Runs a step that may call a credential plugin, which the package neither times nor lets fail."""
        outcome: Future[_T] = Future()

        def run() -> None:
            try:
                outcome.set_result(step())
            except Exception as error:
                outcome.set_exception(error)

        thread = threading.Thread(target=run, daemon=True)
        complaints = _Complaints(thread)
        logging.root.addHandler(complaints)
        thread.start()
        thread.join(PLUGIN_SECONDS)
        logging.root.removeHandler(complaints)
        context = quote(self._context)
        if not outcome.done():
            raise _unusable(f"the credential plugin of the context {context} gave no answer in {PLUGIN_SECONDS} s.")
        advice = f"`kubectl --context {self._context} version` shows why."
        if complaints.heard:
            raise _unusable(f"the credential plugin of the context {context} failed. {advice}")
        if outcome.exception():
            raise _unusable(f"the context {context} in {self._paths} lacks a cluster, a user or a file. {advice}")
        return outcome.result()


def _take_oidc_user(merged: Any, context: str) -> OidcUser | None:
    """Takes the context's `oidc` auth provider out of the merged kubeconfig, so that the package leaves it to us."""
    name = merged["contexts"].get_with_name(context)["context"].safe_get("user")
    entry = merged["users"].get_with_name(name, safe=True)
    user = (entry.safe_get("user") if entry else None) or {}
    if (user.get("auth-provider") or {}).get("name") != "oidc":
        return None
    return OidcUser(Path(entry.path), name, user.pop("auth-provider").get("config") or {})


class _Complaints(logging.Handler):
    """When a plugin fails, the package logs an error and goes on without a credential."""

    def __init__(self, thread: threading.Thread) -> None:
        super().__init__(logging.ERROR)
        self._thread = thread
        self.heard = False

    def emit(self, record: logging.LogRecord) -> None:
        self.heard |= threading.current_thread() is self._thread


def _unusable(message: str) -> UnusableError:
    return UnusableError(Problem(None, message))
