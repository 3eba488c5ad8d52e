"""What a kind of step gives `fn`: a way to compile its input once, and a way to run the result for each request."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Protocol

from google.protobuf.struct_pb2 import Struct

from function.kube.objects import KIND, METADATA, NAME, NAMESPACE
from function.step.answer import Answer
from function.step.envelope import Request
from function.step.notices import Mistake
from function.values.drawing import RandomBytes
from function.values.go.duration import SECOND
from function.values.proto.wire import WireDocument

_CREATED = METADATA.child("creationTimestamp")
_START = int(datetime(2025, 1, 1, tzinfo=UTC).timestamp())
_RECONCILE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Host:
    """What the server or a tool hands to every run."""

    random_bytes: RandomBytes
    """The engine's only randomness. `values/drawing.py` makes unbiased choices from it."""
    now: Callable[[], int]
    """The engine's only clock, in nanoseconds since 1970."""
    tracing: bool = False
    read_templates: Callable[[str], list[tuple[str, str]]] | None = None
    """Gives the name and text of each file in a folder, or raises BadValueError. None if no files may be read."""
    default_options: tuple[str, ...] = ()
    """For a Go template whose input has no `options`."""
    read_default_templates: Callable[[], list[tuple[str, str]]] | None = None
    """As `read_templates`, for a Go template whose input has no `source`."""
    ttl: int | None = None
    """In nanoseconds, for a Go template or auto-ready step whose input has none."""

    def repeatable(self, request: Request, reconcile: int) -> "Host":
        """For the tools: randomness and a clock that follow from the XR and the number of the reconcile.

        So a run can be repeated, and a value that would change at every reconcile still does. Nothing drawn is secret.
        The request's tag tells the steps of one reconcile apart.
        """
        xr, draws = WireDocument(request.observed.composite.resource), itertools.count()

        def random_bytes(count: int) -> bytes:
            seed = [*map(xr.text, (KIND, NAMESPACE, NAME)), reconcile, request.meta.tag, next(draws)]
            return hashlib.shake_256(repr(seed).encode()).digest(count)

        def now() -> int:
            start = _START
            with suppress(ValueError):
                start = int(datetime.fromisoformat(xr.text(_CREATED)).replace(tzinfo=UTC).timestamp())
            return (start + reconcile * _RECONCILE_SECONDS) * SECOND

        return replace(self, random_bytes=random_bytes, now=now)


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
