"""Whether an XR gets the revision that applying NEW makes, as Crossplane's APIRevisionFetcher decides."""

from enum import Enum

from function.tools.diff.fleet import Member
from function.tools.pipeline.composition import Composition
from function.tools.pipeline.objects.xrd import Xrd

# Crossplane overwrites this label of a selector with the name of the XR's Composition.
_COMPOSITION_NAME = "crossplane.io/composition-name"


class Revision(Enum):
    """Each value follows a number of XRs in a note."""

    FOLLOWS = ""
    MANUAL = "with compositionUpdatePolicy: Manual"
    NOT_SELECTED = "whose compositionRevisionSelector does not match NEW's labels"
    UNKNOWN = "with compositionUpdatePolicy: Manual and no compositionRevisionRef. One that exists keeps its revision"
    JOINS = "whose compositionRevisionSelector matches NEW and not OLD. Pass the revision in use as OLD to see it all"

    @property
    def is_pinned(self) -> bool:
        return self in (Revision.MANUAL, Revision.NOT_SELECTED)


def revision_of(member: Member, xrd: Xrd | None, old: Composition, new: Composition | None) -> Revision:
    if new is None or new.name != old.name:
        # A Composition's revisions are deleted with it.
        return Revision.FOLLOWS
    own = member.machinery
    if xrd:
        own = member.xr.at("spec") if xrd.legacy else member.xr.at("spec", "crossplane")
    policy, selector = own.at("compositionUpdatePolicy").text(), own.at("compositionRevisionSelector")
    has_revision = bool(own.at("compositionRevisionRef", "name").text())
    if xrd:
        policy = policy or xrd.document.at("spec", "defaultCompositionUpdatePolicy").text()
        if selector.value is None and not has_revision:
            selector = xrd.document.at("spec", "defaultCompositionRevisionSelector")
    if policy == "Manual":
        # Its first revision is the latest, whatever the selector says.
        return Revision.MANUAL if has_revision else Revision.UNKNOWN
    wanted = {each for each in selector.at("matchLabels").texts().items() if each[0] != _COMPOSITION_NAME}
    if not wanted:
        return Revision.FOLLOWS
    in_old, in_new = (wanted.issubset(each.document.at("metadata", "labels").texts().items()) for each in (old, new))
    if not in_new:
        return Revision.NOT_SELECTED
    return Revision.FOLLOWS if in_old else Revision.JOINS
