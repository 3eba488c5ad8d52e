"""Reading `.name` from a value: a map's key, or an object's field or method."""

from function.gotemplate.errors import CallError
from function.gotemplate.functions import Function
from function.gotemplate.kinds import Object, Value, type_of, zero_item
from function.gotemplate.run import NULL, Run


def method_of(value: Value, name: str) -> Function | None:
    member = value.members.get(name) if isinstance(value, Object) else None
    return member and Function.of(*member)


def read_field(run: Run, value: Value, name: str) -> Value:
    """None if it is missing, and NULL if it is null."""
    if isinstance(value, dict):
        if name in value:
            found = value[name]
        elif run.missing_key == "error":
            raise CallError(f'has no key "{name}", and the option missingkey=error is set')
        elif run.missing_key == "zero":
            found = zero_item(value)
        else:
            return None
        return NULL if found is None else found
    if value is None:
        if run.missing_key == "error":
            raise CallError(f'reads "{name}" from nothing, and the option missingkey=error is set')
        return None
    if method := method_of(value, name):
        if mistake := method.count_mistake(0):
            raise CallError(mistake)
        return method.call(value)
    raise CallError(f'cannot read "{name}" from {"null" if value is NULL else type_of(value)}')
