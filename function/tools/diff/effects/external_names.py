"""Tells when an edit changes an external name, after which a provider abandons the cloud resource."""

from function.kube.crossplane import EXTERNAL_NAME
from function.kube.objects import NAME
from function.kube.wrapping import inside
from function.values import Json
from function.values.document import Document

_UNTRACKED = "the old cloud resource would go on running, untracked"


def external_name_change(live: Json, old: Json, new: Json, *, is_given: bool) -> str:
    """In words, or empty. `old` and `new` are what is desired. Unless `is_given`, `live` is only a stand-in."""
    stored, before, after = Document(live), Document(old), Document(new)
    for path, own_name in ((EXTERNAL_NAME, NAME), (inside(EXTERNAL_NAME), inside(NAME))):
        was, now = before.text(path), after.text(path)
        current = stored.text(path) or was
        if now == was or (now and now == current):
            continue
        if not now:
            return f"NEW no longer sets it, so {_UNTRACKED}"
        if current:
            return _UNTRACKED
        if not is_given and now != stored.text(own_name):
            return f"OLD leaves it to the provider. Unless that chose the same (pass -o to see), {_UNTRACKED}"
    return ""
