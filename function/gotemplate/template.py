"""The way in: parse and compile a template once, and render it for each request."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from function.gotemplate.compile import Compiler
from function.gotemplate.errors import TemplateError
from function.gotemplate.kinds import Value
from function.gotemplate.locating import LocatedError, LocatingCompiler, Locator
from function.gotemplate.run import Routine, Run, World, joined_output
from function.gotemplate.syntax.parser import parse
from function.gotemplate.syntax.tree import MAIN
from function.gotemplate.tracing import Recording, Tracer, TracingCompiler
from function.values.work import Budget

# Room for templates that call each other to their limit, and still far within a thread's stack.
_PYTHON_FRAMES = 15_000


class Template:
    """Raises TemplateError for bad syntax or an unknown function."""

    def __init__(self, source: str, left: str = "{{", right: str = "}}") -> None:
        with _deep_stack():
            self.tree = parse(source, left, right)
            self._routines = self._compiled(Compiler)

    def render(self, data: Value, world: World, missing_key: str = "default") -> str:
        """The template may change `data`."""
        run = Run(self._routines, world, missing_key)
        try:
            with _deep_stack():
                return run.render(MAIN, data)
        except TemplateError as error:
            error.after_decoding = run.has_decoded
            raise

    def locate(self, byte: int, data: Value, world: World, missing_key: str = "default") -> int:
        """The offset of what writes that byte of the output. It takes no more work than `render`."""
        with _deep_stack(), suppress(LocatedError):
            run = Run(self._compiled_again(LocatingCompiler), world, missing_key)
            run.locator = locator = Locator(byte)
            run.call(MAIN, data, locator.written.append)
        return locator.offset

    def trace(self, data: Value, world: World, missing_key: str = "default") -> tuple[str, Recording]:
        """As `render`, and with a record of how each part of the output came about."""
        output: list[str] = []
        tracer = Tracer(data, output)
        with _deep_stack():
            Run(self._compiled_again(TracingCompiler), world, missing_key, tracer).call(MAIN, data, tracer.write)
        return joined_output(output), tracer.recording

    def trace_until_error(self, data: Value, world: World, missing_key: str = "default") -> tuple[Tracer, int | None]:
        """For a run that fails: what it did until then, and the error's offset."""
        tracer = Tracer(data, [])
        try:
            with _deep_stack():
                Run(self._compiled_again(TracingCompiler), world, missing_key, tracer).call(MAIN, data, tracer.write)
        except TemplateError as error:
            return tracer, error.offset
        return tracer, None

    def _compiled_again(self, compiler: type[Compiler]) -> dict[str, Routine]:
        # Not kept, since a cached template must not grow after it has been measured.
        with Budget():
            return self._compiled(compiler)

    def _compiled(self, compiler: type[Compiler]) -> dict[str, Routine]:
        return {name: compiler().routine(block) for name, block in self.tree.items()}


@contextmanager
def _deep_stack() -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + _PYTHON_FRAMES)
    try:
        yield
    except RecursionError:
        raise TemplateError("the template nests too deeply: look for one that calls itself without end", 0) from None
    finally:
        sys.setrecursionlimit(usual)
