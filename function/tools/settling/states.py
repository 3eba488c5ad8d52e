"""The state that a provider reports of a resource that is well, where a Composition says how it is spelt."""

import re
from collections.abc import Iterable

from function.schema.keywords import Path
from function.tools.pipeline.composition import Step
from function.tools.samples.trees import parts
from function.tools.settling.stand_in.providers import GOOD_STATES

_COMPARES = re.compile(r"\b(?:eq|ne)\b|[=!]=")
_WORD = re.compile(r"""['"](\w+)['"]""")


class GoodStates:
    """With a placeholder for a state, `eq .state "available"` never holds, and what is behind it is never tried."""

    def __init__(self, steps: Iterable[Step]) -> None:
        texts = (text for step in steps for _, text in parts(step.document.at("input").value) if isinstance(text, str))
        self._comparisons = [
            (line.lower(), word)
            for text in texts
            for line in text.splitlines()
            if _COMPARES.search(line)
            for word in _WORD.findall(line)
            if word.lower() in GOOD_STATES
        ]

    def __bool__(self) -> bool:
        return bool(self._comparisons)

    def at(self, path: Path) -> str | None:
        key = str(path[-1]).lower()
        if not key.endswith(("state", "status", "phase")):
            return None
        # Not a `status` that only leads to another field.
        named = re.compile(rf"""\b{re.escape(key)}\b(?!\.|['"] ['"]\w)""")
        return next((word for line, word in self._comparisons if named.search(line)), None)
