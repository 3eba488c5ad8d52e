"""JSON values: field paths, merging, and Go's ways of printing and parsing them.

A value is plain Python data. `float` stands for Go's float64 and `int` for its int64; the two print differently.
A Go string may hold bytes that are not UTF-8, which a `str` carries as `surrogateescape` does.
"""

from typing import Any, TypeAlias

Json: TypeAlias = Any
