"""Keeps apart the CUE definitions that share a name.

cue's OpenAPI calls `#Spec`, `other.#Spec` and the field `Spec` all `Spec`, and silently gives them one schema.
"""

import re
from collections import Counter
from pathlib import Path

from function.tools.crd.generate.cue.text import tokens, top_labels

_IMPORT = re.compile(r'(?:^|\(|,)[ \t]*(?:import\b)?[ \t]*(\w+)?[ \t]*"([\w./-]+)(?:@v\d+)?(?::(\w+))?"', re.MULTILINE)


class Names:
    """`texts` has the files that are in use, by their path in the module."""

    def __init__(self, texts: dict[Path, str]) -> None:
        self._tops: dict[str, set[str]] = {}
        for file, text in texts.items():
            self._tops.setdefault(_package(file), set()).update(top_labels(text))
        counts = Counter(name for names in self._tops.values() for name in names)
        words = {token.text for text in texts.values() for token in tokens(text)}
        self._clashing = {name for name in counts if name[0] == "#" and (counts[name] > 1 or name[1:] in words)}
        # Regular fields are data, so they cannot be renamed.
        self.ambiguous = {name for name in counts if name[0] != "#" and counts[name] > 1}

    def renamed(self, file: Path, text: str) -> str:
        packages = {name: self._find(path) for name, path in imports(text).items()}
        found, numbers = tokens(text), {package: number for number, package in enumerate(self._tops)}
        for index, token in reversed(list(enumerate(found))):
            if token.text in self._clashing:
                package = _package(file)
                if found[index - 1].text == ".":
                    package = packages.get(found[index - 2].text) or package
                if token.text in self._tops.get(package, ()):
                    text = f"{text[: token.end]}_patchwork{numbers[package]}{text[token.end :]}"
        return text

    def _find(self, path: str) -> str | None:
        if "." not in path.partition("/")[0]:
            return None
        return max((each for each in self._tops if f"/{path}".endswith(f"/{each}")), key=len, default=".")


def imports(text: str) -> dict[str, str]:
    """The paths of the packages that a file seems to import, by what it calls them."""
    return {alias or name or Path(path).name: path for alias, path, name in _IMPORT.findall(text)}


def _package(file: Path) -> str:
    return re.sub(r"^cue\.mod/(gen|pkg|usr)/", "", file.parent.as_posix())
