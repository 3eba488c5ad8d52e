"""Reads how a Function is to be run from its `render.crossplane.io/runtime*` annotations."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass

from function.tools.files.documents import Document
from function.values.hints import quote

RUNTIME = "render.crossplane.io/runtime"
TARGET = f"{RUNTIME}-development-target"
DOCKER = f"{RUNTIME}-docker-"
PORT = 9443
LOOPBACK = "127.0.0.1"

_PULL_FLAGS = {"IfNotPresent": "missing", "Always": "always", "Never": "never"}
# None of these can start with a dash, so none can be taken for a flag.
_IMAGE = re.compile(r"[A-Za-z0-9][\w.:/@-]*", re.ASCII)
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)


@dataclass(frozen=True)
class ContainerSpec:
    image: str
    name: str
    pull: str
    """As `docker run --pull` spells it."""
    cleanup: str
    env: tuple[str, ...]
    network: str
    publish_address: str
    target: str


class Runtime:
    """One Function's manifest. `overrides` win over its annotations."""

    def __init__(self, manifest: Document, overrides: Mapping[str, str]) -> None:
        self.package = manifest.at("spec", "package")
        self._written = manifest.at("metadata", "annotations")
        self._overrides = overrides

    def development_target(self) -> str | None:
        return (self._text(TARGET) or f"localhost:{PORT}") if self._text(RUNTIME) == "Development" else None

    def container(self) -> ContainerSpec:
        self._choice(RUNTIME, "Docker", "Development")
        image = self._matching(f"{DOCKER}image", _IMAGE, "an image's name") or self.package.text()
        if not _IMAGE.fullmatch(image):
            raise self.package.error(f"spec.package must be an image's name, not {quote(image)}")
        env = self._text(f"{DOCKER}env")
        if "\0" in env:
            raise self._wrong(f"{DOCKER}env", "text without a NUL character")
        address, target = self._text(f"{DOCKER}publish-address") or LOOPBACK, self._text(f"{DOCKER}target")
        if not _is_ip(address):
            raise self._wrong(f"{DOCKER}publish-address", "an IP address")
        if not _is_ip(target):
            self._matching(f"{DOCKER}target", _NAME, "a host's name or IP address")
        return ContainerSpec(
            image,
            name=self._matching(f"{DOCKER}name", _NAME, "a container's name"),
            pull=_PULL_FLAGS[self._choice(f"{DOCKER}pull-policy", *_PULL_FLAGS)],
            cleanup=self._choice(f"{DOCKER}cleanup", "Remove", "Stop", "Orphan"),
            # Given a bare name, docker would copy that variable from the user's own environment.
            env=tuple(pair for pair in env.split(",") if pair.find("=") > 0),
            network=self._matching(f"{DOCKER}network", _NAME, "a network's name"),
            publish_address=address,
            target=target,
        )

    def _text(self, key: str) -> str:
        return self._overrides[key] if key in self._overrides else self._written.at(key).text()

    def _choice(self, key: str, default: str, *others: str) -> str:
        if (chosen := self._text(key) or default) not in (default, *others):
            raise self._wrong(key, f"one of {', '.join((default, *others))}")
        return chosen

    def _matching(self, key: str, pattern: re.Pattern[str], what: str) -> str:
        if (text := self._text(key)) and not pattern.fullmatch(text):
            raise self._wrong(key, what)
        return text

    def _wrong(self, key: str, wanted: str) -> Exception:
        origin = " (from --function-annotations)" if key in self._overrides else ""
        return self._written.at(key).error(f"{key}{origin} must be {wanted}, not {quote(self._text(key))}")


def _is_ip(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return "%" not in text
