"""One Kubernetes API server, spoken to in plain JSON. No call waits for ever, and no message shows a credential."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlencode

from function.tools.cluster.login import Login
from function.tools.report.problems import Problem, UnusableError
from function.values.hints import quote

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
FIELD_MANAGER = "patchwork"
CONNECT_SECONDS = 10
READ_SECONDS = 30
_PAGE = 250
_ATTEMPTS_WHEN_BUSY = 10
_SECONDS_WHEN_BUSY = 60
_ATTEMPTS_AT_A_LIST = 3
_LONGEST_REASON = 600

Object = dict[str, Any]
Query = str | int
_T = TypeVar("_T")


class ClusterError(UnusableError):
    """A call failed. `status` is the HTTP status, or None when no usable answer came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(Problem(None, message))
        self.status = status

    @property
    def is_about_the_cluster(self) -> bool:
        """Whether any other call would fail too."""
        return self.status in (None, HTTPStatus.UNAUTHORIZED)


class Cluster:
    """The cluster of one context. Every failure is an UnusableError that names the context."""

    def __init__(self, context: str, kubeconfig: str | None) -> None:
        self.context = context
        self._kubeconfig = kubeconfig
        self._login = Login(context, kubeconfig)
        self._login_refused = False

    def get(self, path: str) -> Object | None:
        """The object, or None when there is none."""
        try:
            return self._call("GET", path, {})
        except ClusterError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            return None

    def pages(self, path: str, **query: Query) -> list[Object]:
        """The items of a list call, fetched a page at a time."""
        return self.gather(path, lambda item: [item], **query)[0]

    def gather(self, path: str, take: Callable[[Object], Iterable[_T]], **query: Query) -> tuple[list[_T], str]:
        """What `take` gives for the items of a list call, and the resource version from which a watch goes on.

        A list that expires between two pages starts again, and what was taken from it is dropped.
        """
        attempts = 0
        while True:
            attempts += 1
            taken: list[_T] = []
            try:
                for page in self._pages(path, query):
                    taken += (each for item in page["items"] or () for each in take(item))
                return taken, page["metadata"].get("resourceVersion", "")
            except ClusterError as error:
                if error.status != HTTPStatus.GONE or attempts == _ATTEMPTS_AT_A_LIST:
                    raise

    def apply(self, path: str, body: Object, *, dry_run: bool = False) -> Object:
        """Forced server-side apply."""
        query = {"force": "true", **_write_options(dry_run)}
        return self._call("PATCH", path, query, body, "application/apply-patch+yaml")

    def patch(self, path: str, operations: list[Object], *, dry_run: bool = False) -> Object:
        """A JSON patch."""
        return self._call("PATCH", path, _write_options(dry_run), operations, "application/json-patch+json")

    def watch(self, path: str, since: str, seconds: int, **query: Query) -> Iterator[Object]:
        """The events after a resource version, until the server ends the watch. An expired one has status 410."""
        query |= {"watch": "true", "resourceVersion": since, "timeoutSeconds": seconds}
        with self._response("GET", path, query, patience=seconds + READ_SECONDS) as response:
            rest = b""
            for chunk in response.stream():
                *lines, rest = (rest + chunk).split(b"\n")
                for event in map(self._parse, lines):
                    if event.get("type") == "ERROR":
                        raise self._refusal("GET", path, event["object"].get("code"), event["object"])
                    yield event

    def _pages(self, path: str, query: dict[str, Query]) -> Iterator[Object]:
        query = {"limit": _PAGE, **query}
        while True:
            page = self._call("GET", path, query)
            if "items" not in page or not isinstance(page.get("metadata"), dict):
                raise self._stranger()
            yield page
            if not page["metadata"].get("continue"):
                return
            query["continue"] = page["metadata"]["continue"]

    def _call(
        self, method: str, path: str, query: dict[str, Query], body: object = None, kind: str = "application/json"
    ) -> Object:
        with self._response(method, path, query, body, kind) as response:
            return self._parse(response.data)

    @contextmanager
    def _response(
        self,
        method: str,
        path: str,
        query: dict[str, Query],
        body: object = None,
        kind: str = "application/json",
        patience: int = 0,
    ) -> Iterator[Any]:
        import urllib3

        if self._login_refused:
            # A long run outlives its token, and the kubeconfig may have a new one by now.
            self._login, self._login_refused = Login(self.context, self._kubeconfig), False
        headers = {"Accept": "application/json", "Content-Type": kind, "User-Agent": FIELD_MANAGER}
        if not patience:
            # A watch is left plain, so that no event waits in a buffer.
            headers["Accept-Encoding"] = "gzip"
        if authorization := self._login.authorization():
            headers["Authorization"] = authorization
        waited = 0.0
        try:
            for attempts_left in reversed(range(_ATTEMPTS_WHEN_BUSY)):
                response = self._login.pool.request(
                    method,
                    f"{self._login.server}{path}{'?' if query else ''}{urlencode(query)}",
                    body=None if body is None else json.dumps(body, ensure_ascii=False).encode(),
                    headers=headers,
                    timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=patience or READ_SECONDS),
                    retries=False,
                    redirect=False,
                    preload_content=False,
                )
                if response.status != HTTPStatus.TOO_MANY_REQUESTS or not attempts_left:
                    break
                pause = _pause_asked(response)
                if (waited := waited + pause) > _SECONDS_WHEN_BUSY:
                    break
                response.drain_conn()
                time.sleep(pause)
            with response:
                if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                    raise self._refusal(method, path, response.status, _object_in(response.data) or {})
                yield response
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise ClusterError(f"cannot reach {self._name} at {self._login.address}: {_cause(error)}.") from None

    @property
    def _name(self) -> str:
        return f"the cluster {quote(self.context)}"

    def _parse(self, data: bytes) -> Object:
        if (answer := _object_in(data)) is None:
            raise self._stranger()
        return answer

    def _stranger(self) -> ClusterError:
        return ClusterError(f"{self._name} at {self._login.address} does not answer as a Kubernetes API server does.")

    def _refusal(self, method: str, path: str, status: int, answer: Object) -> ClusterError:
        if status == HTTPStatus.UNAUTHORIZED:
            self._login_refused = True
            return ClusterError(f"{self._name} refused the credential. Log in again, or renew it.", status)
        reason = str(answer.get("message") or f"HTTP {status} for {method} {path}")
        if token := self._login.authorization().partition(" ")[2]:
            reason = reason.replace(token, "[credential]")
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            reason = f"it is too busy. {reason}"
        if len(reason) > _LONGEST_REASON:
            # A refused schema is quoted whole, and what is wrong with it comes last.
            reason = f"{reason[: _LONGEST_REASON // 2]} ... {reason[-_LONGEST_REASON // 2 :]}"
        return ClusterError(f"{self._name} refused the call: {reason}", status)


def _pause_asked(response: Any) -> float:
    """The seconds of Retry-After, or one if it has none that can be read."""
    import urllib3

    try:
        seconds = urllib3.Retry().get_retry_after(response)
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        seconds = None
    return 1 if seconds is None else seconds


def _write_options(dry_run: bool) -> dict[str, Query]:
    # Without Strict, an older server drops the fields that it does not know.
    return {"fieldManager": FIELD_MANAGER, "fieldValidation": "Strict", **({"dryRun": "All"} if dry_run else {})}


def _object_in(data: bytes) -> Object | None:
    try:
        answer = json.loads(data)
    except ValueError:
        return None
    return answer if isinstance(answer, dict) else None


def _cause(error: BaseException) -> str:
    """The operating system's or TLS's own words, from under urllib3's wrappers."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, TimeoutError):
            return "it did not answer in time"
        if isinstance(cause, OSError) and cause.strerror:
            return cause.strerror.partition(" (_ssl")[0]
        cause = cause.__cause__ or cause.__context__
    return "the connection failed"
