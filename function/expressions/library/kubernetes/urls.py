"""Kubernetes' URLs. `urlsplit` accepts nearly anything and drops some characters, so patterns say what is valid."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote_plus, unquote_to_bytes

from function.expressions.kinds import Opaque
from function.expressions.library.kubernetes.parsed import define_parser
from function.expressions.overloads import define
from function.values.go.strings import from_bytes, to_bytes
from function.values.limits import check_string_size
from function.values.work import spend, spend_on_text

_PLAIN = r"-A-Za-z0-9._~!$&'()*+,;="
_PARTS = re.compile(r"(?:([A-Za-z][A-Za-z0-9+.-]*+):)?([^?]*+)(\?.*)?", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_BAD_ESCAPE = re.compile("%(?![0-9A-Fa-f]{2})")
_USER = re.compile(rf"[{_PLAIN}:%@]*+")
_HOST = re.compile(rf'(?:[{_PLAIN}:\[\]<>"]|[^\x00-\x7f]|%25|%[89A-Fa-f][0-9A-Fa-f])*+')
_HOST_AND_PORT = re.compile(r"\[(.*)\](?::([0-9]*+))?|(?!\[)(?:(.*):([0-9]*+)|([^:]*+))", re.DOTALL)
_ESCAPED_PATH = re.compile(rf"[{_PLAIN}:@\[\]%/]*+")
_WORK = 20


@dataclass(frozen=True)
class URL(Opaque):
    KIND = "URL"
    TYPE = "kubernetes.URL"

    whole: str
    scheme: str
    host: str
    hostname: str
    port: str
    path: str
    query: str

    def text(self) -> str:
        spend_on_text(len(self.whole))
        return self.whole


def _split(text: str, fragment: str = "", *, needs_scheme_for_host: bool) -> URL | None:
    spend(_WORK + len(text) // 8)
    parts = _PARTS.fullmatch(text)
    if not parts or _CONTROL.search(text) or _BAD_ESCAPE.search(fragment):
        return None
    scheme, path, query = parts.groups("")
    scheme = scheme.lower()
    start, end = f"{scheme}:" if scheme else "", query + fragment
    if not path.startswith("/"):
        if text == "*":
            return URL(text, "", "", "", "", text, "")
        return URL(start + path + end, scheme, "", "", "", "", query[1:]) if scheme else None
    user = host = ""
    if path.startswith("//") and (scheme or not (needs_scheme_for_host or path.startswith("///"))):
        authority = path[2:].partition("/")[0]
        start, path = f"{start}//{authority}", path[2 + len(authority) :]
        user, _, host = authority.rpartition("@")
    if not (_USER.fullmatch(user) and _HOST.fullmatch(host)) or _BAD_ESCAPE.search(f"{user}/{path}"):
        return None
    host = from_bytes(unquote_to_bytes(to_bytes(host)))
    if not (address := _HOST_AND_PORT.fullmatch(host)):
        return None
    hostname, port = address[1] or address[3] or address[5] or "", address[2] or address[4] or ""
    if not _ESCAPED_PATH.fullmatch(path):
        path = quote(unquote_to_bytes(to_bytes(path)), safe="$&+,/:;=@")
        check_string_size(len(start) + len(path) + len(end))
    return URL(start + path + end, scheme, host, hostname, port, path, query[1:])


def is_url(text: str) -> bool:
    """As the target of an HTTP request, which is absolute and in which `#` starts no fragment."""
    return _split(text, needs_scheme_for_host=True) is not None


def _parse(text: str) -> URL | None:
    """As in Kubernetes, it refuses a few texts that `is_url` takes, such as `//a b`."""
    rest, _, fragment = text.partition("#")
    return _split(rest, fragment and f"#{fragment}", needs_scheme_for_host=False) if is_url(text) else None


define_parser("url", "isURL", URL, _parse, "an absolute URL or path, such as https://example.com/a", accepts=is_url)
define("<URL>.getScheme() -> string")(lambda url: url.scheme)
define("<URL>.getHost() -> string")(lambda url: url.host)
define("<URL>.getHostname() -> string")(lambda url: url.hostname)
define("<URL>.getPort() -> string")(lambda url: url.port)
define("<URL>.getEscapedPath() -> string")(lambda url: url.path)


@define("<URL>.getQuery() -> map<list<string>>")
def _query(url: URL) -> dict[str, list[str]]:
    spend(4 + 4 * url.query.count("&") + len(url.query) // 8)
    values: dict[str, list[str]] = {}
    for pair in url.query.split("&"):
        if pair and ";" not in pair and not _BAD_ESCAPE.search(pair):
            key, _, value = pair.partition("=")
            values.setdefault(unquote_plus(key), []).append(unquote_plus(value))
    return values
