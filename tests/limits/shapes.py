"""Builders for requests that are large, deep or repetitive."""

from function.step.envelope import parse_request
from tests.compose.harness import NAME, patch, request, template

STRUCT, LIST = 5, 6
"""The fields of a protobuf Value."""


def nested(levels, value="end"):
    for _ in range(levels):
        value = {"a": value}
    return value


def chain(value, *transforms):
    return request(template(patch("spec.in", "spec.out", *transforms)), spec={"in": value})


def repeated(value, *transforms, times, to="spec.out", base=None, **options):
    """One patch, applied `times` times by way of a patch set, so that the input stays small."""
    shared = {"name": "set", "patches": [patch("spec.in", to, *transforms, **options)] * 100}
    uses = [{"type": "PatchSet", "patchSetName": "set"}] * (times // 100)
    return request(template(*uses, spec=base), patchSets=[shared], spec={"in": value})


def _header(field, size):
    header = [field << 3 | 2]
    while size > 127:
        header.append(size & 127 | 128)
        size >>= 7
    return bytes([*header, size])


def _lead(key, kind, size):
    lead = _header(kind, size)
    lead = _header(1, len(key)) + key.encode() + _header(2, len(lead) + size) + lead
    return _header(1, len(lead) + size) + lead


def field_wire(key, kind, content):
    """The bytes of a Struct with one field."""
    return _lead(key, kind, len(content)) + content


def nested_wire(levels, content=b""):
    """The bytes of {"a": {"a": ...}}, deeper than protobuf or our Encoder would write."""
    parts, size = [content], len(content)
    for _ in range(levels):
        parts.append(_lead("a", STRUCT, size))
        size += len(parts[-1])
    return b"".join(reversed(parts))


def with_fields(message, where, wire):
    """The request's bytes, with more fields in its "input", its "xr" or its "observed" resource."""
    message = parse_request(message.SerializeToString())
    if where == "input":
        message.input += wire
    else:
        (message.observed.composite if where == "xr" else message.observed.resources[NAME]).resource += wire
    return message.SerializeToString()
