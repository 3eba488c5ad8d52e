"""Hides secrets in the objects, field changes and messages that the tools print."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from function.kube.objects import NAME, NAMESPACE
from function.kube.secrets import DATA_FIELDS, data_of, is_secret
from function.step.secrets import SHORTEST, spellings
from function.tools.pipeline.runner import Outcome
from function.tools.report.field_changes import ABSENT, FieldChange, changes
from function.tools.report.problems import Problem
from function.values import Json
from function.values.document import Document
from function.values.fieldpath import Segment

HIDDEN = "(hidden)"

_API_VERSION = re.compile(r"([a-z0-9.-]+/)?v[0-9][a-z0-9]*")


class Redactor:
    """Knows the secrets of some outcomes, and hides them unless `show` is set.

    Only a traced outcome remembers what was observed and required. For any other, pass those objects as `given`.
    `shared` has the secrets that many XRs have in common, so that they are gathered once.
    Compare values before hiding them: two hidden values are equal.
    """

    def __init__(
        self,
        outcomes: Iterable[Outcome],
        *,
        show: bool = False,
        given: Iterable[Json] = (),
        shared: "Redactor | None" = None,
    ) -> None:
        self.show: bool = shared.show if shared else show
        self._shared = shared if shared and shared.knows_secrets else None
        self._outcomes = list(outcomes)
        self._given = list(given)
        self._checked: dict[str, bool] = {}
        self._fields: dict[str, set[tuple[Segment, ...]]] = {}

    @property
    def knows_secrets(self) -> bool:
        return not self.show and bool(self._shared or self._texts)

    def resource(self, obj: dict[str, Json], name: str = "") -> dict[str, Json]:
        """A copy without secrets. The keys of a Secret's data stay. `name` is as `learn_field` was given it."""
        if self.show:
            return obj
        document = Document(self.value(_masked(obj, self._fields.get(name, ()))))
        for field in DATA_FIELDS if is_secret(document) else ():
            data = document.peek(field)
            if isinstance(data, dict):
                document.set(field, dict.fromkeys(data, HIDDEN))
            elif isinstance(data, str | list):
                document.set(field, HIDDEN)
        return document.whole()

    def value(self, value: Json) -> Json:
        """A copy in which each string that contains a secret is HIDDEN."""
        if self.show:
            return value
        if isinstance(value, dict):
            return {self.text(key): each if is_type(key, each) else self.value(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.value(each) for each in value]
        return HIDDEN if isinstance(value, str) and self._has_secret(value) else value

    def text(self, text: str) -> str:
        """A name, key or message, with only the secrets in it replaced, so that the rest can still be read."""
        if not self.show and self._has_secret(text):
            for secret in sorted(self._inside(text), key=len, reverse=True):
                text = text.replace(secret, HIDDEN)
        return text

    def problems(self, problems: Iterable[Problem]) -> list[Problem]:
        """A pipeline's message is a value like any other: it is hidden whole if it contains a secret."""
        return [replace(each, message=self.value(each.message)) for each in problems]

    def path(self, path: Iterable[Segment]) -> tuple[Segment, ...]:
        return tuple(self.text(key) if isinstance(key, str) else key for key in path)

    def changes(self, name: str, old: dict[str, Json], new: dict[str, Json]) -> tuple[FieldChange, ...]:
        """How two versions of an object differ: compared with their secrets, and shown without."""
        real = changes(old, new)
        if not real or (safe := (self.resource(old, name), self.resource(new, name))) == (old, new):
            return tuple(real)
        visible = {change.path: change for change in changes(*safe)}
        # Two hidden values are equal, so a change of secret is only among the real changes.
        return tuple(visible.get(change.path) or self._hidden(change) for change in real)

    def mismatch(self, change: FieldChange, safe: dict[str, Json]) -> FieldChange:
        """An expected value and the rendered one. `safe` is the whole rendered object, with its secrets hidden."""
        new = ABSENT if change.new is ABSENT else _at(safe, change.path)
        # What is expected in a secret's place is likely a secret too.
        if not self.show and (reaches_data(safe, change.path) or new == HIDDEN):
            return self._hidden(change)
        return FieldChange(self.path(change.path), self.value(change.old), new)

    def _hidden(self, change: FieldChange) -> FieldChange:
        old, new = (ABSENT if side is ABSENT else HIDDEN for side in (change.old, change.new))
        path = tuple(self.value(key) for key in change.path)
        return FieldChange(path, old, new)

    def learn(self, value: Json) -> None:
        """Hides the strings in this value too, such as what a transform made of a secret."""
        if isinstance(value, dict | list):
            for each in value.values() if isinstance(value, dict) else value:
                self.learn(each)
        elif isinstance(value, str) and value and value not in self._texts and value not in self._public:
            self._by_start.setdefault(value[:SHORTEST], []).append(value)
            self._texts.add(value)
            self._checked.clear()

    def learn_field(self, name: str, path: tuple[Segment, ...]) -> None:
        """Hides this field of an object whatever its value, since a number made of a secret cannot be recognised."""
        self._fields.setdefault(name, set()).add(path)

    def _has_secret(self, text: str) -> bool:
        if self._shared and self._shared._has_secret(text):
            return True
        if not self._texts:
            return False
        if text not in self._checked:
            self._checked[text] = text in self._texts or any(self._inside(text))
        return self._checked[text]

    def _inside(self, text: str) -> Iterator[str]:
        if self._shared:
            yield from self._shared._inside(text)
        # A fleet has thousands of secrets, so a text is not searched for each of them in turn.
        for start in range(len(text) - SHORTEST + 1):
            for secret in self._by_start.get(text[start : start + SHORTEST], ()):
                if text.startswith(secret, start):
                    yield secret

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for text in self._texts:
            index.setdefault(text[:SHORTEST], []).append(text)
        return index

    @cached_property
    def _texts(self) -> set[str]:
        return spellings(self._gather()) - self._public

    @cached_property
    def _public(self) -> set[str]:
        """A Secret often has the XR's name or namespace as a user or a host, which does not make those secret."""
        return {Document(each.given).text(path) for each in self._outcomes for path in (NAME, NAMESPACE)}

    def _gather(self) -> Iterator[bytes]:
        for obj in (*self._given, *(each for outcome in self._outcomes for each in outcome.resources.values())):
            if isinstance(obj, dict):
                yield from data_of(Document(obj))
        for outcome in self._outcomes:
            for _, answer in outcome.steps:
                yield from answer.response.desired.composite.connection_details.values()
                if answer.run:
                    yield from answer.run.secrets().values()


def _masked(value: Json, paths: Collection[tuple[Segment, ...]]) -> Json:
    def inside(key: Segment) -> list[tuple[Segment, ...]]:
        return [path[1:] for path in paths if path[0] == key]

    if () in paths:
        return HIDDEN
    if paths and isinstance(value, dict):
        return {key: _masked(each, inside(key)) for key, each in value.items()}
    if paths and isinstance(value, list):
        return [_masked(each, inside(index)) for index, each in enumerate(value)]
    return value


def _at(safe: Json, path: Sequence[Segment]) -> Json:
    """A rendered field is missing from `safe` only if its key or its parent is hidden."""
    for key in path:
        safe = safe.get(key, HIDDEN) if isinstance(safe, dict) else safe[int(key)] if isinstance(safe, list) else HIDDEN
    return safe


def reaches_data(obj: dict[str, Json], path: Sequence[Segment]) -> bool:
    """Whether the object is a Secret, or wraps one, and the path is at, inside or above its data."""
    return is_secret(Document(obj)) and any(
        all(ours == theirs for ours, theirs in zip(path, field.segments, strict=False)) for field in DATA_FIELDS
    )


def is_type(key: Segment, value: Json) -> bool:
    """An API group is public, so hiding one would give away the password that happens to be a part of it."""
    return key == "apiVersion" and isinstance(value, str) and bool(_API_VERSION.fullmatch(value))
