"""Compiling a `GoTemplate` input."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from google.protobuf.struct_pb2 import Struct

from function.gotemplate.errors import TemplateError
from function.gotemplate.template import Template
from function.input.go_template import SOURCES, GoTemplate
from function.input.parse import parse_as
from function.input.resources import GUARD_LEVELS
from function.step.notices import Mistake, Place
from function.templating.source import Part, Source
from function.values.go.options import MISSING_KEY_OPTIONS
from function.values.hints import quote, suggest
from function.values.proto.structs import from_struct

NO_SOURCE = Mistake(
    ("source",),
    f"must be one of {', '.join(SOURCES)}, unless the server has --default-source.",
    deferred=True,
    absence=True,
)


@dataclass(slots=True)
class Plan:
    input: GoTemplate
    mistakes: list[Mistake] = field(default_factory=list)
    source: Source | None = None
    """With `template`, None unless the template is written in the input."""
    template: Template | None = None

    @property
    def delimiters(self) -> tuple[str, str]:
        delims = self.input.delims
        if delims is None or delims.left is None or delims.right is None:
            return "{{", "}}"
        return delims.left or "{{", delims.right or "}}"


def compile_input(struct: Struct) -> Plan:
    model, errors = parse_as(GoTemplate, from_struct(struct))
    plan = Plan(model, [Mistake(error.place, error.message) for error in errors])
    choices: list[tuple[Place, str, Sequence[str]]] = [(("source",), model.source, SOURCES)] if model.source else []
    choices += [(("options", at), each or "", list(MISSING_KEY_OPTIONS)) for at, each in enumerate(model.options or ())]
    choices += [(("guards", key), level, GUARD_LEVELS) for key, level in model.guards.model_dump(by_alias=True).items()]
    for place, value, allowed in choices:
        if value not in allowed:
            message = f"must be one of {', '.join(allowed)}, not {quote(value)}.{suggest(value, allowed)}"
            plan.mistakes.append(Mistake(place, message, absence=not value))
    if not model.source:
        plan.mistakes.append(NO_SOURCE)
    elif model.source == "Inline":
        _compile_inline(plan)
    elif model.source == "FileSystem" and not model.file_system.dir_path:
        plan.mistakes.append(Mistake(("fileSystem", "dirPath"), "is required by source: FileSystem.", absence=True))
    elif model.source == "Environment" and not model.environment.key:
        plan.mistakes.append(Mistake(("environment", "key"), "is required by source: Environment.", absence=True))
    return plan


def _compile_inline(plan: Plan) -> None:
    inline = plan.input.inline
    if inline.template:
        parts = [Part(inline.template, ("inline", "template"))]
    else:
        parts = [Part(text or "", ("inline", "templates", at)) for at, text in enumerate(inline.templates)]
    if not parts:
        plan.mistakes.append(Mistake(("inline",), "needs template or templates.", absence=True))
        return
    plan.source = Source(parts)
    try:
        plan.template = Template(plan.source.text, *plan.delimiters)
    except TemplateError as error:
        position = plan.source.position(error.offset)
        plan.mistakes.append(Mistake(position.place, f"{position}: {error}", offset=position.offset))
