"""What can happen to an XR that is at rest, through no fault of its Composition."""

from dataclasses import dataclass, replace

from function.tools.files.documents import Document
from function.tools.settling.stand_in.cluster import World
from function.values import Json
from function.values.hints import quote

STATUS_LOST, DELETED, RESTORED = "statusLost", "deleted", "restored"


@dataclass(frozen=True)
class Mishap:
    kind: str
    resource: str = ""

    @classmethod
    def read(cls, written: Document) -> "Mishap":
        """From a test file."""
        match written.value:
            case {"statusLost": str(name), **rest} | {"deleted": str(name), **rest} if name and not rest:
                return cls(next(iter(written.value)), name)
            case {"restored": True, **rest} if not rest:
                return cls(RESTORED)
        raise written.error("a mishap is one of {statusLost: RESOURCE}, {deleted: RESOURCE} and {restored: true}")

    def written(self) -> dict[str, Json]:
        return {self.kind: self.resource or True}

    def __str__(self) -> str:
        if self.kind == RESTORED:
            return "everything is restored from a backup"
        return f"{quote(self.resource)} {'loses its status' if self.kind == STATUS_LOST else 'is deleted by hand'}"

    def strike(self, world: World) -> World:
        if self.kind == STATUS_LOST:
            return replace(world, silent=frozenset([self.resource]))
        if self.kind == DELETED:
            return replace(
                world, resources={name: each for name, each in world.resources.items() if name != self.resource}
            )
        # A backup has no status.
        xr = {key: each for key, each in world.xr.items() if key != "status"}
        return replace(world, xr=xr, silent=frozenset(world.resources), written={})


def mishaps_for(observed: dict[str, Document]) -> list[Mishap]:
    """The smallest first."""
    lost = [Mishap(STATUS_LOST, name) for name, each in observed.items() if "status" in each.value]
    return [*lost, *(Mishap(DELETED, name) for name in observed), Mishap(RESTORED)]
