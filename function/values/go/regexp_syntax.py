"""Rewrites a Go regexp for RE2, whose dialect is nearly the same. `regexp` calls it, and RE2 finds all other errors."""

import functools
import re
import sys
from dataclasses import dataclass

import re2

from function.values.errors import BadSyntaxError
from function.values.work import spend

# RE2 bounds the program that it compiles, but not what parsing costs, and each \pL is some 650 ranges.
MAX_PATTERN_LENGTH = 64 * 1024
MAX_UNICODE_CLASSES = 256
_UNICODE_CLASS_WORK = 500

_ESCAPE = r"\\[pP](?P<property>\{[^}]*\}?|.)|\\."
_COUNT = "(?:0|[1-9][0-9]*)"
_TOKEN = re.compile(
    rf"\\Q(?P<quoted>.*?)(?:\\E|\Z)|{_ESCAPE}|(?P<open>\[\^?\]?)|\(\?P?<(?P<name>\w+)>"
    rf"|(?P<repeat>\{{{_COUNT}(?:,{_COUNT}?)?\}})|.",
    re.DOTALL,
)
# The second choice keeps the [ that ends a range from starting a name such as [:alpha:].
_TOKEN_IN_CLASS = re.compile(rf"\[:\^?[a-z]+:\]|[^]\\]-\[|{_ESCAPE}|.", re.DOTALL)
_HUGE_COUNT = re.compile("[0-9]{5}")

_LONG_CATEGORY_NAMES = """
    C:Other Cc:Control Cc:Cntrl Cf:Format Cn:Unassigned Co:Privateuse Cs:Surrogate
    L:Letter Lc:Casedletter Ll:Lowercaseletter Lm:Modifierletter Lo:Otherletter Lt:Titlecaseletter Lu:Uppercaseletter
    M:Mark M:Combiningmark Mc:Spacingmark Me:Enclosingmark Mn:Nonspacingmark
    N:Number Nd:Decimalnumber Nd:Digit Nl:Letternumber No:Othernumber
    P:Punctuation P:Punct Pc:Connectorpunctuation Pd:Dashpunctuation Pe:Closepunctuation Pf:Finalpunctuation
    Pi:Initialpunctuation Po:Otherpunctuation Ps:Openpunctuation
    S:Symbol Sc:Currencysymbol Sk:Modifiersymbol Sm:Mathsymbol So:Othersymbol
    Z:Separator Zl:Lineseparator Zp:Paragraphseparator Zs:Spaceseparator
"""
_CATEGORIES = {long: short for short, long in (pair.split(":") for pair in _LONG_CATEGORY_NAMES.split())}

# The properties that RE2 lacks: the members of a class, and whether the property is all that is not in it.
_GRAPHIC = r"\pL\pM\pN\pP\pS\pZ"
_MISSING_PROPERTIES = {
    "Lc": (r"\p{Lu}\p{Ll}\p{Lt}", False),
    "C": (_GRAPHIC, True),  # RE2's own C leaves out the unassigned.
    "Cn": (_GRAPHIC + r"\pC", True),
    "Assigned": (_GRAPHIC + r"\pC", False),
}


@dataclass(frozen=True, slots=True)
class Translation:
    pattern: str
    # RE2 works on bytes, and finds \B between the bytes of one character.
    can_match_inside_character: bool


def translate(pattern: str) -> Translation:
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise BadSyntaxError(f"the regexp is too long: the limit is {MAX_PATTERN_LENGTH:,} characters")
    spend(2 * len(pattern))
    pieces = []
    position = unicode_classes = 0
    in_class = False
    while token := (_TOKEN_IN_CLASS if in_class else _TOKEN).match(pattern, position):
        position = token.end()
        if token["property"]:
            unicode_classes += 1
            if unicode_classes > MAX_UNICODE_CLASSES:
                raise BadSyntaxError(f"the regexp has too many \\p classes: the limit is {MAX_UNICODE_CLASSES}")
            spend(_UNICODE_CLASS_WORK)
            pieces.append(_property(token, in_class))
        elif in_class:
            pieces.append(token[0])
            in_class = token[0] != "]"
        else:
            pieces.append(_outside_class(token))
            in_class = token.lastgroup == "open"
    return Translation("".join(pieces), r"\B" in pieces)


def _outside_class(token: re.Match[str]) -> str:
    if token[0] == r"\C":
        raise BadSyntaxError(r"the regexp does not parse: invalid escape sequence: \C")
    if token["name"] and not token["name"].isascii():
        raise BadSyntaxError(f"the regexp does not parse: invalid named capture group: {token[0]}")
    if token["repeat"] and _HUGE_COUNT.search(token[0]):
        raise BadSyntaxError(f"the regexp does not parse: invalid repetition size: {token[0]}")
    # A quote left open would swallow whatever is put after the pattern.
    return token[0] if token["quoted"] is None else rf"\Q{token['quoted']}\E"


def _property(token: re.Match[str], in_class: bool) -> str:
    """Go ignores case, spaces, hyphens and underscores in the name, and knows a few more names."""
    written = token["property"].removeprefix("{").removesuffix("}")
    negated = token[0].startswith(r"\P") != written.startswith("^")
    name = re.sub("[-_ ]", "", written.removeprefix("^"))
    unclosed = token["property"].startswith("{") and not token[0].endswith("}")
    if unclosed or not (name.isascii() and name.isalpha()):
        raise BadSyntaxError(f"the regexp does not parse: invalid character class range: {token[0][:40]}")
    name = _CATEGORIES.get(name.capitalize(), name.capitalize())
    if name == "Ascii":
        members = "[:^ascii:]" if negated else "[:ascii:]"
    elif name in _MISSING_PROPERTIES:
        members, inverted = _MISSING_PROPERTIES[name]
        if negated != inverted:
            members = _all_but(members) if in_class else "^" + members
    else:
        return rf"\{'P' if negated else 'p'}{{{name}}}"
    # The empty class on each side keeps a neighbouring hyphen from making a range.
    return rf"\P{{Any}}{members}\P{{Any}}" if in_class else f"[{members}]"


@functools.cache
def _all_but(members: str) -> str:
    """The complement of a class as ranges, since one class cannot hold the negation of another."""
    every_character = "".join(map(chr, range(0xD800))) + "".join(map(chr, range(0xE000, sys.maxunicode + 1)))
    runs = re2.findall(f"[^{members}]+", every_character)
    return "".join(rf"\x{{{ord(run[0]):x}}}-\x{{{ord(run[-1]):x}}}" for run in runs)
