"""The memory that things take as Python stores them."""

import gc
import sys
from itertools import chain
from types import CodeType, FunctionType, ModuleType

_SHARED = (type, ModuleType, CodeType)
# The allocator rounds each object up, and its pools are seldom full.
_OVERHEAD_BYTES = 16


def text_bytes(text: str) -> int:
    """The widest character decides what every character takes."""
    if text.isascii() or len(text.encode("latin-1", "ignore")) == len(text):
        return len(text)
    return len(text) * (2 if len(text.encode("utf-16-le", "surrogatepass")) == 2 * len(text) else 4)


def held_bytes(root: object) -> int:
    """Of all that can be reached from the object, short of classes, modules and their functions."""
    seen: set[int] = set()
    layer, size = [root], 0
    while layer:
        size += sum(map(sys.getsizeof, layer)) + _OVERHEAD_BYTES * len(layer)
        # The collector leaves out keys that are strings, and would follow a function to its module's names.
        found = gc.get_referents(*[each for each in layer if type(each) is not FunctionType])
        found += chain.from_iterable([each for each in layer if type(each) is dict])
        for function in [each for each in layer if type(each) is FunctionType]:
            found += function.__closure__, function.__defaults__
        by_id = dict(zip(map(id, found), found, strict=True))
        new = by_id.keys() - seen
        seen |= new
        layer = [each for each in map(by_id.__getitem__, new) if not isinstance(each, _SHARED)]
    return size
