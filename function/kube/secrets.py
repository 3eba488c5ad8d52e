"""Which fields of an object are secret."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress

from function.kube.objects import KIND
from function.kube.wrapping import MANIFEST, WRAPPED_KIND
from function.values.document import Readable
from function.values.fieldpath import ROOT, FieldPath
from function.values.go.strings import to_bytes

KEY_PATTERN = re.compile(r"[-._a-zA-Z0-9]{1,253}")


def is_secret(document: Readable) -> bool:
    return "Secret" in (document.text(KIND), document.text(WRAPPED_KIND))


DATA_FIELDS = [FieldPath.of(*root.segments, key) for root in (ROOT, MANIFEST) for key in ("data", "stringData")]
"""Where a Secret, or a wrapped one, has its data."""


def data_of(document: Readable) -> Iterator[bytes]:
    """Nothing, unless it is a Secret or wraps one."""
    for holder in DATA_FIELDS if is_secret(document) else ():
        data = document.peek(holder)
        for text in data.values() if type(data) is dict else ():
            if type(text) is str:
                yield to_bytes(text)
                with suppress(ValueError):
                    yield base64.b64decode(text, validate=True)
