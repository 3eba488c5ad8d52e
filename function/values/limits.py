"""The bounds on what one request may cost."""

from function.values.errors import LimitError

MIB = 1024 * 1024

STRING_BYTES = 4 * MIB
RESPONSE_BYTES = 4 * MIB
LIST_INDEX = 1024
PATH_CHARACTERS = 4096
RESOURCES = 5000
LOOP_ITEMS = 1000
TEMPLATE_CALLS = 1000
GENERATED_CHARACTERS = 4096
REQUIRED_ROUNDS = 5
INPUT_PARTS = 150_000
PLAN_CACHE_BYTES = 256 * MIB
WORK = 1_500_000
# Leaves room around a base that is itself nested 200 deep.
NESTING = 256


def check_string_size(size: int) -> None:
    """Call with the size of a string before building it."""
    if size > STRING_BYTES:
        raise LimitError(f"the string would take {size:,} bytes, and the limit is 4 MiB")


def check_nesting(depth: int) -> None:
    if depth > NESTING:
        raise LimitError(f"a value is nested too deeply: the limit is {NESTING} levels")
