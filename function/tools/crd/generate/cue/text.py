"""Reads CUE source just far enough to mark the structs that take fields they do not name.

cue's OpenAPI does not say which structs are open, and its JSON Schema encoder, which does, never ends on some schemas.
So each such struct gets an optional marker field, which cue carries through references, embeddings and unions.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

OPEN_MARK = "patchwork-open"
KEYS_MARK = "patchwork-key-pattern"
CONDITION_MARK = "patchwork-condition"

_TOKEN = re.compile(r'//[^\n]*|(?P<quote>(?P<hashes>#*)(?:"""|\'\'\'|"|\'))|\.\.\.|[\w$#]+|\n|\S')
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_ENDS_A_VALUE = re.compile(r"""(?s).*[\w$#"')\]}?]|\.\.\.""")


@dataclass(frozen=True)
class Token:
    """`parent` is the index of the bracket that it stands in. A closing bracket stands in the one that it closes."""

    text: str
    start: int
    end: int
    parent: int | None


def tokens(text: str) -> list[Token]:
    """Without comments. A line break that ends a value comes as a comma, as CUE reads it."""
    found: list[Token] = []
    brackets: list[int] = []
    for start, end in _spans(text, 0):
        word = text[start:end]
        if word.startswith("//") or (word == "\n" and not (found and _ENDS_A_VALUE.fullmatch(found[-1].text))):
            continue
        found.append(Token("," if word == "\n" else word, start, end, brackets[-1] if brackets else None))
        if word in _CLOSERS:
            brackets.append(len(found) - 1)
        elif word in _CLOSERS.values() and brackets:
            brackets.pop()
    return found


def top_labels(text: str) -> list[str]:
    """The fields and definitions at the top of a file, as they are written."""
    top = [token.text for token in tokens(text) if token.parent is None]
    found = [
        word for before, word, after in zip([",", *top], top, top[1:], strict=False) if (before, after) == (",", ":")
    ]
    return [word for word in dict.fromkeys(found) if word[0] not in "_[("]


def marked(text: str) -> str:
    text = _with_lists_joined(text)
    insertions = sorted(dict.fromkeys(_insertions(tokens(text))), key=lambda each: each[:2])
    pieces, done = [], 0
    for position, _, addition in insertions:
        pieces += [text[done:position], addition]
        done = position
    return "".join([*pieces, text[done:]])


def list_names(text: str) -> set[str]:
    """The fields and definitions whose value starts as `[...`."""
    words = [token.text for token in tokens(text)]
    return {word for index, word in enumerate(words) if words[index + 1 : index + 4] == [":", "[", "..."]}


def has_union_of_lists(text: str, names: set[str]) -> bool:
    """Whether a union still has two lists when those that stand side by side are joined."""
    found = tokens(_with_lists_joined(text))
    counts: dict[int | None, int] = {}
    for token, after in itertools.pairwise(found):
        if token.text in (",", ":", "&"):
            counts[token.parent] = 0
        elif (token.text, after.text) == ("[", "...") or (token.text in names and after.text not in (":", "?", "!")):
            counts[token.parent] = counts.get(token.parent, 0) + 1
            if counts[token.parent] > 1:
                return True
    return False


def _with_lists_joined(text: str) -> str:
    """Writes `[...A] | [...B]` as `[...A | B]`, since cue keeps only the first list of a union."""
    found = tokens(text)
    for index, token in reversed(list(enumerate(found))):
        if token.text == "]" and token.parent is not None and found[token.parent + 1].text == "...":
            after = [each for each in found[index + 1 : index + 6] if each.text != "*"][:4]
            words = [each.text for each in after]
            if words[:3] == ["|", "[", "..."]:
                left, right = "_" * (found[index - 1].text == "..."), "_" * (words[3:] == ["]"])
                text = f"{text[: found[index - 1].end]}{left} | {right}{text[after[2].end :]}"
    return text


def _insertions(found: list[Token]) -> Iterator[tuple[int, int, str]]:
    """Where to insert, a rank among the insertions there, and what."""
    for index, token in enumerate(found):
        after = found[index + 1].text if index + 1 < len(found) else ""
        parent, mark = token.parent, None
        if token.text == "...":
            mark = OPEN_MARK
        elif token.text == "if" and after not in (":", "?") and found[index - 1].text != ".":
            mark = CONDITION_MARK
        elif token.text == "]" and after == ":" and parent is not None:
            pattern = [each.text for each in found[parent + 1 : index]]
            any_key = pattern[-1:] in (["string"], ["_"]) and pattern[-2:-1] in ([], ["="])
            mark = OPEN_MARK if any_key else KEYS_MARK
            first, parent = parent - (2 if found[parent - 1].text == "=" else 0), found[parent].parent
            if first > 0 and found[first - 1].text == ":":
                # In `a: [string]: b` the struct has no braces yet.
                yield found[first].start, 0, f'{{"{mark}"?: _, '
                yield _end_of_field(found, index, parent), -index, "}"
                continue
        if mark and parent is not None and found[parent].text == "{":
            yield found[parent].end, 0, f'"{mark}"?: _, '


def _end_of_field(found: list[Token], start: int, parent: int | None) -> int:
    for index in range(start + 1, len(found)):
        if found[index].parent == parent and found[index].text in (",", "}", "]", ")"):
            return found[index - 1].end
    return found[-1].end


def _spans(text: str, position: int) -> Iterator[tuple[int, int]]:
    while match := _TOKEN.search(text, position):
        position = _end_of_string(text, match) if match["quote"] else match.end()
        yield match.start(), position


def _end_of_string(text: str, opening: re.Match[str]) -> int:
    closing, escape = opening["quote"].lstrip("#") + opening["hashes"], "\\" + opening["hashes"]
    position = opening.end()
    while position < len(text) and not text.startswith(closing, position):
        if text.startswith(f"{escape}(", position):
            position = _end_of_interpolation(text, position + len(escape))
        else:
            position += len(escape) + 1 if text.startswith(escape, position) else 1
    return position + len(closing)


def _end_of_interpolation(text: str, position: int) -> int:
    depth = 0
    for start, end in _spans(text, position):
        depth += {"(": 1, ")": -1}.get(text[start:end], 0)
        if not depth:
            return end
    return len(text)
