"""A small Kubernetes client. An object is a dict, and any dict with its apiVersion, kind and name refers to it."""

import json
import ssl
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPSConnection
from urllib.parse import urlencode

from tests.testbed.waiting import TIMEOUT, wait_until

MERGE_PATCH = "application/merge-patch+json"


class ApiError(Exception):
    """The API server refused a request."""

    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def manifest(api_version, kind, name, namespace=None, **fields):
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def condition(obj, condition_type):
    """The object's condition of that type, or {}."""
    conditions = obj.get("status", {}).get("conditions") or []
    return next((each for each in conditions if each["type"] == condition_type), {})


def describe(obj):
    return f"{obj['kind']} {obj['metadata']['name']}"


class Client:
    """`explain()` gives the text, such as logs, that is added to the failure of a wait."""

    def __init__(self, port, ca, token, explain=None):
        self._port = port
        self._tls = ssl.create_default_context(cafile=ca)
        self._token = token
        self._explain = explain
        self._resources = {}

    def apply(self, obj):
        """Create or update by server-side apply."""
        path = self._path(obj) + "?fieldManager=tests&force=true"
        return self.request("PATCH", path, obj, "application/apply-patch+yaml")

    def get(self, obj):
        """The object as it is now, or None."""
        return self._find(self._path(obj))

    def list(self, api_version, kind, namespace=None, *, labels="", fields=""):
        query = urlencode({"labelSelector": labels, "fieldSelector": fields})
        items = self.request("GET", f"{self._collection(api_version, kind, namespace)}?{query}")["items"]
        # Items of built-in kinds come without a type.
        return [{"apiVersion": api_version, "kind": kind, **item} for item in items]

    def patch(self, obj, changes):
        """Apply a JSON merge patch, in which None removes a field."""
        return self.request("PATCH", self._path(obj), changes, MERGE_PATCH)

    def patch_status(self, obj, status):
        return self.request("PATCH", self._path(obj) + "/status", {"status": status}, MERGE_PATCH)

    def delete(self, obj):
        """Ask for deletion; `wait_gone` waits for it."""
        self.request("DELETE", self._path(obj))

    def wait_until(self, what, read, holds=bool, *, timeout=TIMEOUT):
        __tracebackhide__ = True
        return wait_until(what, read, holds, timeout=timeout, explain=self._explain)

    def wait_for(self, obj, what, holds):
        """Return the object once `holds` is true of it."""
        __tracebackhide__ = True
        return self.wait_until(f"{describe(obj)} {what}", lambda: self.get(obj), holds)

    def wait_condition(self, obj, condition_type, status="True"):
        __tracebackhide__ = True
        what = f"to have {condition_type}={status}"
        return self.wait_for(obj, what, lambda live: condition(live, condition_type)["status"] == status)

    def wait_gone(self, obj):
        __tracebackhide__ = True
        self.wait_until(f"{describe(obj)} to go", lambda: self.get(obj) or {}, lambda live: not live)

    def request(self, method, path, body=None, content_type="application/json"):
        """Any call. Returns the parsed answer, or its text where that is not JSON."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type}
        with closing(HTTPSConnection("127.0.0.1", self._port, context=self._tls, timeout=60)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            text = response.read().decode()
        if response.status >= HTTPStatus.BAD_REQUEST:
            raise ApiError(response.status, f"{method} {path}: {text}")
        return json.loads(text) if "json" in response.getheader("Content-Type", "") else text

    def _find(self, path):
        try:
            return self.request("GET", path)
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            return None

    def _path(self, obj):
        metadata = obj["metadata"]
        return f"{self._collection(obj['apiVersion'], obj['kind'], metadata.get('namespace'))}/{metadata['name']}"

    def _collection(self, api_version, kind, namespace):
        root = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        if (root, kind) not in self._resources:
            # Discovery lags a moment behind a new CRD.
            served = self.wait_until(f"{root} to serve {kind}", lambda: self._discover(root), lambda kinds: kinds[kind])
            self._resources[root, kind] = served[kind]
        resource = self._resources[root, kind]
        scope = f"/namespaces/{namespace}" if namespace and resource["namespaced"] else ""
        return f"{root}{scope}/{resource['name']}"

    def _discover(self, root):
        resources = (self._find(root) or {}).get("resources", [])
        return {resource["kind"]: resource for resource in resources if "/" not in resource["name"]}
