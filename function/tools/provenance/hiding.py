"""Finds what transforms and expressions made of secrets, and hides it with them in an explanation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from function.step.trace import Cause
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.account import account_for
from function.tools.provenance.model import ENVIRONMENT, Field, Note, Origin, Path, Reading, Subject
from function.tools.provenance.redaction import HIDDEN, Redactor, is_type
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import format_path


def redactor_of(
    outcomes: Sequence[Outcome], *, show: bool = False, given: Iterable[Json] = (), shared: Redactor | None = None
) -> Redactor:
    """A Redactor that also knows the values computed from secrets, in those of the outcomes that are traced."""
    redactor = Redactor(outcomes, show=show, given=given, shared=shared)
    for outcome in outcomes:
        if any(answer.run for _, answer in outcome.steps) and redactor.knows_secrets:
            subjects = account_for(outcome)
            for name, path in Hider(redactor, subjects).secret_fields(subjects):
                redactor.learn_field(name, path)
    return redactor


class Hider:
    """Learns from all subjects, since a secret may have passed through one that is not shown."""

    def __init__(self, redactor: Redactor, subjects: list[Subject]) -> None:
        self._redactor = redactor
        self._secret_environment: list[str] = []
        """A number made of a secret cannot be recognised, so it is known by its path."""
        if not redactor.show:
            self._learn(list(_origins(subjects)))

    def _learn(self, remaining: list[tuple[Subject, Path, Origin]]) -> None:
        while found := [each for each in remaining if self._is_secret(each[2])]:
            known = {id(origin) for _, _, origin in found}
            remaining = [each for each in remaining if id(each[2]) not in known]
            for subject, path, origin in found:
                self._redactor.learn(origin.value)
                for reading in origin.readings if origin.secret else ():
                    # A Secret often contains the XR's name, which would then be hidden everywhere.
                    if reading.role == "from" and not reading.label.startswith("xr.metadata."):
                        self._redactor.learn(reading.value)
                if subject.node == ENVIRONMENT:
                    self._secret_environment.append(format_path((ENVIRONMENT, *path)))

    def _is_secret(self, made: Origin | Note) -> bool:
        """Whether all of its values are hidden. In a plain copy, each secret can be recognised by itself."""
        if self._redactor.show:
            return False
        computed = any(each.role != "from" for each in made.readings)
        return made.secret or any(
            self._reads_secret_environment(each) or (computed and self._has_secret(each.value))
            for each in made.readings
        )

    def _reads_secret_environment(self, reading: Reading) -> bool:
        label = reading.label.replace("?", "")
        paths = self._secret_environment if reading.node == ENVIRONMENT else ()
        return bool(label) and any(label.startswith(path) or path.startswith(label) for path in paths)

    def _has_secret(self, value: Json) -> bool:
        return value is not ABSENT and bool(self._redactor.value(value) != value)

    def secret_fields(self, subjects: list[Subject]) -> list[tuple[str, Path]]:
        return [(each.name, field.path) for each in subjects for field in each.fields if self._is_secret(field.origin)]

    def subject(self, subject: Subject) -> Subject:
        fields = [
            Field(
                self._redactor.path(each.path),
                self._origin(each.origin, each.path),
                [*map(self._origin, each.overwrote)],
            )
            for each in subject.fields
        ]
        notes = [
            replace(
                note,
                message=self._redactor.text(note.message),
                path=note.path and self._redactor.path(note.path),
                readings=self._readings(note),
            )
            for note in subject.notes
        ]
        return replace(subject, name=self._redactor.text(subject.name), fields=fields, notes=notes)

    def _origin(self, origin: Origin, path: Path = ("",)) -> Origin:
        value = origin.value if is_type(path[-1], origin.value) else self._redactor.value(origin.value)
        value = HIDDEN if self._is_secret(origin) else value
        # A template's detail is a place in a file, and no place is secret.
        detail = origin.detail if origin.cause == Cause.TEMPLATE.value else self._redactor.text(origin.detail)
        return replace(origin, value=value, detail=detail, readings=self._readings(origin))

    def _readings(self, made: Origin | Note) -> list[Reading]:
        secret = self._is_secret(made)

        def shown(reading: Reading) -> Json:
            if reading.role == "touches" or reading.value is ABSENT:
                return ABSENT
            return HIDDEN if secret and reading.role != "condition" else self._redactor.value(reading.value)

        return [
            replace(
                each, label=self._redactor.text(each.label), value=shown(each), source=self._redactor.text(each.source)
            )
            for each in made.readings
        ]


def _origins(subjects: list[Subject]) -> Iterator[tuple[Subject, Path, Origin]]:
    for subject in subjects:
        for field in subject.fields:
            for origin in (field.origin, *field.overwrote):
                yield subject, field.path, origin
