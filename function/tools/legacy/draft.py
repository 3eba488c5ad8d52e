"""A copy of a legacy Composition that is being changed, and the notes on those changes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from function.tools.files.documents import Document, Key
from function.tools.report.problems import Problem
from function.values import Json


@dataclass(frozen=True, kw_only=True)
class CommandNote(Problem):
    """A note whose message goes on with a shell command for the user to run."""

    why: str
    """The message up to the command."""


@dataclass(frozen=True)
class Draft:
    """No change moves a part, so each can still say where it was written."""

    root: Document
    notes: list[Problem] = field(default_factory=list)

    @property
    def spec(self) -> Document:
        return self.root.at("spec")

    def note(self, part: Document, message: str) -> None:
        self.notes.append(part.warning(message))

    def note_command(self, part: Document, why: str, command: str, caveat: str) -> None:
        self.notes.append(CommandNote(part.location, f"{why}:\n  {command}\n  {caveat}", "warning", why=why))

    def set(self, part: Document, value: Json) -> None:
        self._parent(part)[part.path[-1]] = value

    def remove(self, part: Document, why: str = "") -> None:
        del self._parent(part)[part.path[-1]]
        if why:
            self.note(part, why)

    def patches(self) -> Iterator[Document]:
        """Every patch that is written out: those of the environment, the patch sets and the templates."""
        spec = self.spec
        for owner in (spec.at("environment"), *maps(spec.at("patchSets")), *maps(spec.at("resources"))):
            yield from (patch for patch in maps(owner.at("patches")) if patch.at("type").value != "PatchSet")

    def _parent(self, part: Document) -> dict[Key, Json]:
        parent: dict[Key, Json] = self.root.at(*part.path[len(self.root.path) : -1]).value
        return parent


def maps(part: Document) -> list[Document]:
    """The maps in a list. A value of the wrong type is left for compiling to report."""
    return [item for item in part.items() if isinstance(item.value, dict)] if isinstance(part.value, list) else []
