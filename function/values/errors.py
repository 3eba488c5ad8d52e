"""What can go wrong with a value. The engine adds the place in the input."""

from function.values import Json


class BadValueError(Exception):
    """A value cannot be used as asked.

    `reason` never quotes the value and reads on from it ("is not valid base64"), so that the engine can leave a
    secret out of the message.
    """

    def __init__(self, value: Json, reason: str) -> None:
        super().__init__(reason)
        self.value = value
        self.reason = reason


class BadSyntaxError(Exception):
    """A path, format or regexp written in the input does not parse."""


class LimitError(Exception):
    """One of the limits in `function.values.limits` was passed. The message names it."""


class ShapeError(Exception):
    """A path runs through a value that is not the map or list it takes it for."""

    def __init__(self, where: str, found: str, wanted: str) -> None:
        super().__init__(f"{where} is {found}, not {wanted}")


class TooLargeError(LimitError):
    """An object takes more bytes than it may: `size`, at least."""

    def __init__(self, size: int) -> None:
        super().__init__(f"an object takes over {size:,} bytes")
        self.size = size
