"""What can go wrong in a template. No message quotes a value, since any value may be secret."""


class TemplateError(Exception):
    """A template cannot be parsed or run. `offset` counts the characters before the part that is at fault."""

    after_decoding = False
    """Whether the run had decoded base64 or credentials, so that `quoted` may be a secret in any form."""

    def __init__(self, message: str, offset: int, quoted: str | None = None) -> None:
        super().__init__(message)
        self.offset = offset
        self.quoted = quoted
        """Computed text that follows the message, unless it is secret."""


class CallError(Exception):
    """A function cannot do what it is asked. The message reads on from its name, and the caller adds the offset."""

    def __init__(self, message: str, quoted: str | None = None) -> None:
        super().__init__(message)
        self.quoted = quoted
