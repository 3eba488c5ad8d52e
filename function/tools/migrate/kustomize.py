"""Finds the JSON patches that point at fields which a migration moves."""

import re
from collections.abc import Iterator

from function.tools.files.documents import Source
from function.tools.legacy.convert import MOVED
from function.tools.report.problems import Location, Problem

# Found in the text, since a kustomization holds its patches as strings.
_POINTER = re.compile(rf"""\b(?:path|from)["']?\s*:\s*["']?(/spec/({"|".join(MOVED)}))(?![\w.~-])""")
_COMMENT = re.compile(r"(?:^|\s)#")


def stale_patches(source: Source) -> Iterator[Problem]:
    for number, line in enumerate(source.text.split("\n"), 1):
        for found in _POINTER.finditer(line):
            if not _COMMENT.search(line, 0, found.start()):
                yield Problem(
                    Location(source.name, number, found.start(1) + 1),
                    f"if this patch is for a migrated Composition, change {found[1]} "
                    f"to /spec/pipeline/0/input/{found[2]}.",
                    "warning",
                )
