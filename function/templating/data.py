"""The request as a template's `.`: what protobuf's JSON form of it would hold."""

import base64
from typing import Any

from function.gotemplate.kinds import Value
from function.gotemplate.unread import UnreadMap
from function.step.envelope import Request
from function.values.work import spend


def template_data(request: Request) -> dict[str, Value]:
    data = _message(request)
    if "requiredResources" in data:
        data.setdefault("extraResources", data["requiredResources"])
    return data


def _message(message: Any) -> dict[str, Value]:
    spend(4)
    data = {}
    for field, value in message.ListFields():
        if not field.is_repeated:
            # Each Struct has been left as bytes, and the protocol has no other single bytes.
            data[field.json_name] = UnreadMap(value) if type(value) is bytes else _single(field, value)
        elif hasattr(value, "keys"):
            data[field.json_name] = {key: _single(field, value[key]) for key in value}
        else:
            data[field.json_name] = [_single(field, item) for item in value]
    return data


def _single(field: Any, value: Any) -> Value:
    if type(value) is bytes:
        return base64.b64encode(value).decode()
    if type(value) is int:
        named = field.enum_type.values_by_number.get(value)
        return named.name if named else value
    return value if type(value) is str else _message(value)
