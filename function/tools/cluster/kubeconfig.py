"""Changes the settings of a user's auth provider in a kubeconfig, and leaves the rest of the file as it is."""

import errno
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from function.tools.files.replacing import replace_file

Settings = dict[str, Any]

LOCK_SECONDS = 10
# The contexts of one command may share a user, and wait for each other however long the issuer takes.
_ONE_THREAD = threading.Lock()


class StoredSettings:
    def __init__(self, path: Path, user: str) -> None:
        # A link stays a link.
        self._path, self._user = path.resolve(), user
        self._text = self._path.read_bytes().decode()
        self._config = yaml.safe_load(self._text)
        entry = {each["name"]: each for each in reversed(self._config["users"])}[user]
        self.settings: Settings = entry["user"]["auth-provider"]["config"]

    def save(self, changes: Settings) -> None:
        self.settings.update(changes)
        self._text = self._edited(changes)
        replace_file(self._path, self._text.encode())

    def _edited(self, changes: Settings) -> str:
        with suppress(KeyError, yaml.YAMLError):
            text = self._text
            for key, value in changes.items():
                text = _with_setting(text, self._user, key, value)
            if yaml.safe_load(text) == self._config:
                return text
        # Anchors and merge keys can defeat an edit in place. kubectl always writes the file anew.
        return yaml.safe_dump(self._config, sort_keys=False)


@contextmanager
def provider_settings(path: Path, user: str) -> Iterator[StoredSettings]:
    """Read afresh, under the lock file that kubectl takes to write a kubeconfig."""
    lock = path.with_name(f"{path.name}.lock")
    with _ONE_THREAD:
        _take(lock)
        try:
            yield StoredSettings(path, user)
        finally:
            lock.unlink(missing_ok=True)


def _take(lock: Path) -> None:
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        with suppress(FileExistsError):
            lock.touch(exist_ok=False)
            return
        if time.monotonic() > deadline:
            raise OSError(errno.EEXIST, f"it is locked. If no kubectl is running, remove {lock}")
        time.sleep(0.05)


def _with_setting(text: str, user: str, key: str, value: str) -> str:
    users = _fields(yaml.compose(text, yaml.SafeLoader))["users"].value
    node = {_fields(each)["name"].value: each for each in reversed(users)}[user]
    for name in ("user", "auth-provider", "config"):
        node = _fields(node)[name]
    if old := _fields(node).get(key):
        start = old.start_mark.index
        end = start + len(text[start : old.end_mark.index].rstrip())
        return f"{text[:start]}{' ' if start == end else ''}{json.dumps(value)}{text[end:]}"
    first = node.value[0][0].start_mark
    newline = "\r\n" if "\r\n" in text else "\n"
    gap = ", " if node.flow_style else newline + " " * first.column
    return f"{text[: first.index]}{json.dumps(key)}: {json.dumps(value)}{gap}{text[first.index :]}"


def _fields(mapping: Any) -> dict[str, Any]:
    return {key.value: value for key, value in mapping.value}
