"""What the input's models share.

The models check shape alone: known fields, of the right JSON type. Whether a field is needed, or a name is one of
its choices, depends on its neighbours and on the header, so compiling decides that from what is declared here.
"""

from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from function.values import Json
from function.values.go.json import whole_as_int


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        defer_build=True,
        extra="forbid",
        frozen=True,
        strict=True,
    )

    always_required: ClassVar[tuple[str, ...]] = ()
    """For the generated schemas and the reference."""

    @model_validator(mode="before")
    @classmethod
    def _null_is_unset(cls, data: Json) -> Json:
        if data is None:
            return {}
        if type(data) is dict and None in data.values():
            known = {field.alias for field in cls.model_fields.values()}
            return {key: value for key, value in data.items() if value is not None or key not in known}
        return data


def field(description: str, default: Json = None, *, choices: tuple[str, ...] = ()) -> Any:
    """Declare a field. The description is what editors and the reference show."""
    return Field(default, description=description, json_schema_extra={"enum": list(choices)} if choices else None)


def items(description: str) -> Any:
    """Declare a list that is empty unless given."""
    return Field(default_factory=list, description=description)


def as_whole(number: Json) -> Json:
    """A number as an int if it is whole and fits 64 bits. A Struct holds only floats."""
    return whole_as_int(number) if type(number) is float else number


Whole = Annotated[int, BeforeValidator(as_whole)]
Cel = Annotated[str, BeforeValidator(lambda written: str(written).lower() if type(written) is bool else written)]
"""An expression. YAML reads the expressions `true` and `false` as booleans."""
