"""A way to compile a template that finds what wrote one byte of its output. Unlike tracing, it keeps nothing."""

from function.gotemplate.compile import Compiler
from function.gotemplate.run import RUN, Execute, Frame
from function.gotemplate.syntax.tree import Action, Statement, Text
from function.values.go.strings import byte_length, from_bytes, to_bytes


def offset_in(node: Text | Action, written: str, byte: int) -> int:
    """The offset in the template of that byte of what the node wrote."""
    return node.offset + (0 if isinstance(node, Action) else len(from_bytes(to_bytes(written)[:byte])))


class LocatedError(Exception):
    """Ends the run, since the byte has been written."""


class Locator:
    def __init__(self, byte: int) -> None:
        self._ahead = byte
        self._last: tuple[Text | Action, str, int] | None = None
        self.written: list[str] = []
        """The output since the last statement ended. What `include` writes comes with its action."""

    def after(self, node: Text | Action) -> None:
        if self.written and (text := self.written.pop()):
            self._last = node, text, self._ahead
            self._ahead -= byte_length(text)
            if self._ahead < 0:
                raise LocatedError

    @property
    def offset(self) -> int:
        """The last thing that wrote stands for a byte past the end."""
        return offset_in(*self._last) if self._last else 0


class LocatingCompiler(Compiler):
    _joins_text = False

    def _statement(self, node: Statement) -> Execute:
        execute = super()._statement(node)
        if not isinstance(node, Text | Action):
            return execute

        def locate(frame: Frame) -> None:
            execute(frame)
            frame[RUN].locator.after(node)

        return locate
