"""The work of looking for one text in another, which Python does not always do in linear time."""

from function.values.work import spend

# Python may compare the wanted text at this many positions before it turns to its linear search.
_SHORT, _POSITIONS_IF_SHORT, _POSITIONS = 100, 30_000, 2500
_COMPARISONS_PER_UNIT = 1024


def spend_on_search(text: str, wanted: str) -> None:
    """Call before `in`, `find`, `count`, `split` or `replace`. It leaves out the one pass that any search takes."""
    size = len(wanted)
    positions = min(len(text) - size, _POSITIONS_IF_SHORT if size < _SHORT else _POSITIONS)
    if (comparisons := positions * size) >= _COMPARISONS_PER_UNIT:
        spend(comparisons // _COMPARISONS_PER_UNIT)
