"""A CRD or XRD, with the document that it was read from."""

from dataclasses import dataclass

from function.schema.keywords import DefinitionError
from function.schema.upgrade.definition import Definition, read_definition
from function.tools.files.documents import Document


@dataclass(frozen=True)
class Entry:
    document: Document
    definition: Definition

    @classmethod
    def of(cls, document: Document) -> "Entry":
        try:
            return cls(document, read_definition(document.value))
        except DefinitionError as error:
            raise document.at(*error.path).error(str(error)) from None
