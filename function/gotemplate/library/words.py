"""Sprig's functions that find the words of a string, and change their case."""

import re
import unicodedata
from collections.abc import Callable

from function.gotemplate.functions import define
from function.gotemplate.library.strings import SPACE
from function.values.go.strings import lower, map_characters, to_bytes, upper, valid_utf8
from function.values.work import spend

_JOINERS = "-_" + SPACE
_IDEOGRAPHS = re.compile("[\u3400-\u4d85\u4e00-\u9fcc\U00020000-\U0002b81d]")
# These patterns run on a string of classes, one for each character: see `_class_of`.
_WORD = re.compile(r"[ -]+|\.[.-]*|U+(?=Ua)|UU+|Ua*|a+|9+|\?[?]*")
_WORD_KINDS = str.maketrans("-", " ")


def _paid(value: str) -> str:
    spend(len(value))
    return valid_utf8(value)


def _title_case(character: str) -> str:
    titled = character.title()
    return titled if len(titled) == 1 else character


def _at_starts(value: str, separates: Callable[[str], bool], change: Callable[[str], str]) -> str:
    text = _paid(value)
    return "".join(change(each) if separates(last) else each for last, each in zip(" " + text, text, strict=False))


def _ends_title_word(character: str) -> bool:
    return not (character.isalnum() or character == "_") if character.isascii() else character in SPACE


define("title", "string")(lambda value: _at_starts(value, _ends_title_word, _title_case))
define("untitle", "string")(lambda value: _at_starts(value, SPACE.__contains__, lower))


@define("swapcase", "string")
def _swap_case(value: str) -> str:
    text, swapped = _paid(value), []
    for last, each in zip(" " + text, text, strict=False):
        category = unicodedata.category(each)
        to_upper = _title_case if last in SPACE else upper
        swapped.append(lower(each) if category in ("Lu", "Lt") else to_upper(each) if category == "Ll" else each)
    return "".join(swapped)


def _words_by_byte(value: str) -> list[str]:
    """Sprig takes each byte for a character here."""
    spend(len(value) // 8)
    return re.findall(f"[^{SPACE}]+", to_bytes(value).decode("latin-1"))


define("initials", "string")(lambda value: "".join(word[0] for word in _words_by_byte(value)))


@define("nospace", "string")
def _without_space(value: str) -> str:
    compact = "".join(_words_by_byte(value))
    return value if len(compact) == len(to_bytes(value)) else compact


@define("camelcase", "string")
def _camel_case(value: str) -> str:
    text = _paid(value)
    if not text.strip(_JOINERS):
        return text + text[-1:]
    lead = len(text) - len(text.lstrip(_JOINERS))
    parts = re.split(f"([{_JOINERS}]+)", text[lead:])
    words = [text[:lead]]
    for word, joiners in zip(parts[::2], [*parts[1::2], ""], strict=True):
        capitals = next((at for at, each in enumerate(word) if unicodedata.category(each) != "Lu"), len(word))
        rest = max(capitals, 1)
        words += upper(word[:1]), lower(word[1:rest]), word[rest:], joiners[:-1]
    return "".join(words) + (text[-1] if text[-1] in _JOINERS else "")


def _class_of(character: str) -> str:
    """`U` capital, `a` other letter, `9` digit, `.` punctuation, ` ` space, `-` a joiner that is punctuation too."""
    if character in _JOINERS:
        return " " if character in SPACE else "-"
    category = unicodedata.category(character)
    if category == "Lu":
        return "U"
    return "?" if _IDEOGRAPHS.match(character) else {"L": "a", "N": "9", "P": "."}.get(category[0], "?")


def _joined_lower(value: str, joiner: str) -> str:
    text = _paid(value)
    classes = map_characters(text, _class_of)
    spans = [match.span() for match in _WORD.finditer(classes)]
    kinds = "".join(classes[start] for start, _ in spans).translate(_WORD_KINDS)
    pieces, in_number = [], False
    for index, (start, end) in enumerate(spans):
        kind, last = kinds[index], kinds[index - 1] if index else " "
        # A number starts a word only if small letters follow it, and then they and further numbers belong to it.
        if kind == "9" and not in_number and last not in " .":
            starts = in_number = kinds[index + 1 : index + 2] == "a"
        else:
            starts = last not in " ." and kind not in " ." and not (in_number and kind in "a9")
            in_number = kind == "9" or (in_number and kind == "a")
        word = text[start:end]
        pieces.append(joiner * starts + (joiner * len(word) if kind == " " else lower(word) if kind == "U" else word))
    return "".join(pieces)


define("snakecase", "string")(lambda value: _joined_lower(value, "_"))
define("kebabcase", "string")(lambda value: _joined_lower(value, "-"))
