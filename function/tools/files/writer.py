"""Writes a stream of manifests."""

from collections.abc import Iterable

from function.values import Json
from function.values.yaml.writer import dumps


def to_yaml(documents: Iterable[Json]) -> str:
    """Each document after a `---` line. Control characters come out as escapes."""
    return "".join(f"---\n{dumps(value, bounded=False)}" for value in documents)
