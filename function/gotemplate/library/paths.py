"""Sprig's file paths and URLs."""

import ipaddress
import posixpath
import re
from urllib.parse import quote, unquote_to_bytes

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import Value
from function.values.go.strings import from_bytes, to_bytes
from function.values.work import spend

_SCHEME = re.compile("([a-zA-Z][-+.a-zA-Z0-9]*+):")
_BAD_ESCAPE = re.compile("%(?![0-9a-fA-F]{2})")
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_USER = re.compile(r"[-\w.:~!$&'()*+,;=%@]*+", re.ASCII)
_HOST = re.compile(r"(?:[-\w.~!$&'()*+,;=:\[\]<>\"\x80-\U0010ffff]|%(?:25|[89a-fA-F][0-9a-fA-F]))*+", re.ASCII)
_PORT = re.compile(r":[0-9]*+\Z")
_URL_PARTS = ("scheme", "host", "path", "query", "opaque", "fragment", "userinfo")
_URL_WORK = 20


@define("clean osClean", "string")
def _clean(path: str) -> str:
    spend(path.count("/") // 4)
    return posixpath.normpath("/" + path.lstrip("/") if path.startswith("/") else path)


@define("ext osExt", "string")
def _extension(path: str) -> str:
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return dot and dot + extension


define("base osBase", "string")(lambda path: path.rstrip("/").rpartition("/")[2] or ("/" if path else "."))
define("dir osDir", "string")(lambda path: _clean(path[: path.rfind("/") + 1]))
define("isAbs osIsAbs", "string")(lambda path: path.startswith("/"))


def _require(holds: object) -> None:
    if not holds:
        raise CallError("is given a URL that does not parse")


def _unescaped(text: str) -> str:
    spend(2 * text.count("%"))
    _require(not _BAD_ESCAPE.search(text))
    return from_bytes(unquote_to_bytes(to_bytes(text)))


def _user(written: str) -> str:
    _require(_USER.fullmatch(written))
    return ":".join(quote(to_bytes(_unescaped(part)), safe="$&+,;=") for part in written.split(":", 1))


def _host(written: str) -> str:
    _require(_HOST.fullmatch(written))
    name = _PORT.sub("", written)
    if written.startswith("["):
        _require(name.endswith("]"))
        try:
            ipaddress.IPv6Address(_unescaped(name[1:-1]))
        except ValueError:
            _require(False)
    else:
        _require("[" not in written and (name != written or ":" not in written))
    return _unescaped(written)


@define("urlParse", "string")
def _parse_url(url: str) -> dict[str, str]:
    spend(_URL_WORK + len(url) // 8)
    parts = dict.fromkeys(_URL_PARTS, "")
    rest, _, fragment = url.partition("#")
    _require(not _CONTROL.search(rest))
    if scheme := _SCHEME.match(rest):
        parts["scheme"], rest = scheme[1].lower(), rest[scheme.end() :]
    rest, _, parts["query"] = rest.partition("?")
    if scheme and not rest.startswith("/"):
        parts["opaque"], rest = rest, ""
    _require(":" not in rest.partition("/")[0])
    if rest.startswith("//") and (scheme or not rest.startswith("///")):
        authority, slash, path = rest[2:].partition("/")
        user, _, host = authority.rpartition("@")
        parts["userinfo"], parts["host"], rest = _user(user), _host(host), slash + path
    name = _PORT.sub("", parts["host"])
    hostname = name[1:-1] if name.startswith("[") else name
    return parts | {"hostname": hostname, "path": _unescaped(rest), "fragment": _unescaped(fragment)}


@define("urlJoin", "map")
def _join_url(parts: dict[str, Value]) -> str:
    values = [parts.get(name, "") for name in _URL_PARTS]
    if not all(isinstance(each, str) for each in values):
        raise CallError("needs each part of the URL as a string")
    spend(_URL_WORK + sum(map(len, values)) // 8)
    scheme, host, path, query, opaque, fragment, user = values
    user = user and _parse_url(f"scheme://{user}@host")["userinfo"]
    url = scheme + ":" if scheme else ""
    if opaque:
        url += opaque
    else:
        if host or user or (scheme and path):
            url += "//" + (user and user + "@") + quote(to_bytes(host), safe="!$&'()*+,;=:[]<>\"")
        path = path if path == "*" else quote(to_bytes(path), safe="$&+,/:;=@")
        if host and path and not path.startswith("/"):
            url += "/"
        url += "./" + path if not url and ":" in path.partition("/")[0] else path
    return url + (query and "?" + query) + (fragment and "#" + quote(to_bytes(fragment), safe="$&+,/:;=?@!()*"))  # type: ignore[no-any-return]
