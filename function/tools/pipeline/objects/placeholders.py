"""The text that stands for a value which only a provider could give, such as `<vpc.status.atProvider.id>`."""

import re
from collections.abc import Iterable

from function.values import Json

_PLACEHOLDER = re.compile(r"<[\w./-]+\.(?:status|connection|metadata|spec)\.[\w./-]+>")


def placeholder(resource: str, path: Iterable[object]) -> str:
    """It needs no quotes in YAML, since a Go template may write it without any."""
    return f"<{re.sub(r'[^A-Za-z0-9_./-]', '-', '.'.join(map(str, (resource, *path))))}>"


def is_placeholder(value: Json) -> bool:
    return isinstance(value, str) and _PLACEHOLDER.fullmatch(value) is not None


def has_placeholder(value: Json) -> bool:
    return isinstance(value, str) and _PLACEHOLDER.search(value) is not None


def without_placeholders(name: str) -> str:
    """With a letter in the place of each."""
    return _PLACEHOLDER.sub("x", name)
