"""The fields that steps read of each resource, and that the stand-in therefore makes up."""

from collections import defaultdict
from collections.abc import Iterator

from function.schema.keywords import Path
from function.tools.pipeline.objects.placeholders import placeholder
from function.values import Json
from function.values.document import ABSENT

CONNECTION = "connection"
"""The first key of a connection detail's path."""

Guess = dict[Path, Json]
"""By path, the value that a step needs there, or ABSENT for any."""


def shaped_like_its_name(name: str, path: Path) -> str:
    """An ARN or a CIDR, for a step that takes the value apart. Empty for any other field."""
    if "cidr" in (key := str(path[-1]).lower()):
        return "10.0.0.0/16"
    return f"arn:aws:iam::123456789012:role/{placeholder(name, path)}" * ("arn" in key)


class Guesses:
    """A resource's Guess is replaced and never changed, so that it can be a cache's key."""

    def __init__(self) -> None:
        self.by_resource: defaultdict[str, Guess] = defaultdict(dict)

    def add(self, name: str, path: Path, wanted: Json = ABSENT) -> bool:
        """False if it is nothing new. A path replaces any that it is inside of."""
        known = self.by_resource[name]
        is_covered = any(each[: len(path)] == path for each in known)
        if is_covered and (wanted is ABSENT or known.get(path) is not ABSENT):
            return False
        self.by_resource[name] = {each: known[each] for each in known if path[: len(each)] != each} | {path: wanted}
        return True

    def other_types(self, name: str, path: Path) -> Iterator[None]:
        """Makes a placeholder a list, a map, a number and so on. If the caller takes none of them, it is as before."""
        known = self.by_resource[name]
        rest = {each: value for each, value in known.items() if each != path}
        others: list[Guess] = [{(*path, 0): ABSENT}, {(*path, "key"): ABSENT}, {path: 1}, {(*path, 0, "key"): ABSENT}]
        if shaped := shaped_like_its_name(name, path):
            others.insert(0, {path: shaped})
        for other in others:
            self.by_resource[name] = rest | other
            yield
        self.by_resource[name] = known
