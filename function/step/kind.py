"""What a kind of step gives `fn`: a way to compile its input once, and a way to run the result for each request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from google.protobuf.struct_pb2 import Struct

from function.step.answer import Answer
from function.step.envelope import Request
from function.step.notices import Mistake


@dataclass(frozen=True, slots=True)
class Host:
    """What the server or a tool hands to every run."""

    tracing: bool = False


class Compiled(Protocol):
    """A compiled input. Every request with that input shares it, so a run never changes it."""

    @property
    def mistakes(self) -> Sequence[Mistake]:
        """It runs only if all of these are deferred."""


@dataclass(frozen=True, slots=True)
class StepKind:
    compile: Callable[[Struct], Compiled]
    """It keeps nothing of the Struct, which would pin its request."""
    run: Callable[[Any, Request, Host], Answer]
    """Takes what `compile` gave. It may raise FatalError."""
