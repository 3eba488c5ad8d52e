"""The quick reader gives libyaml's answer, or none."""

import json
import random

from function.values.yaml.blocks import UnusualError, read_blocks
from function.values.yaml.reader import GoBuilder

LEADS = ["", "", "", " ", "  ", "  ", "    ", "- ", "- ", "  - ", "- - ", "-   ", "-"]
KEYS = ["a: ", "b: ", "c:", "", "", "no: ", "name: ", "'k': ", '"k" : ', "a b: ", "a:b: ", "<<: ", "1: ", "? "]
VALUES = [
    *("", "", "", "x", "x y", "1", "-1", "yes", "~", "'q'", '"q"', "''", "'a''b'", '"a\\n"', "x # c", "x#c", "# c"),
    *("|", "|-", ">", "{}", "[]", "[a, b]", "{a: 1}", "[a", "a]", '"a', "a:", "a :b", "a ::", "&a x", "*a", "é", "x  "),
    *("-", "-x", "x:y", "null", "Off", "nope", "1x", "\u2500", "\u2060x", "\u2003"),
]
JSON_SCALARS = [
    *("0", "-0", "-0.0", "1.50", "1e3", "1E-2", "1e999", "18446744073709551616", "true", "null", "NaN", "-Infinity"),
    *(
        '""',
        '"<<"',
        '"a: #b"',
        '" é  "',
        r'"\/"',
        r'"\\/"',
        r'"\b\f\n\r\t\"\u0000\u2028"',
        r'"\ud83d\ude00"',
        r'"\x41"',
    ),
    *(json.dumps("é" * count) for count in (128, 200)),
]


def count_agreeing(texts):
    answered = 0
    for text in texts:
        try:
            quick = read_blocks(text)
        except UnusualError:
            continue
        answered += 1
        assert repr(quick) == repr(GoBuilder().first(text)), text
    return answered


def test_it_agrees_with_libyaml_whenever_it_answers():
    rng = random.Random(0)

    def document():
        lines = (rng.choice(LEADS) + rng.choice(KEYS) + rng.choice(VALUES) for _ in range(rng.randint(1, 4)))
        return rng.choice(("", "top:\n", "top:\n  a: |\n    x\n")) + "\n".join(lines) + "\n"

    assert count_agreeing(document() for _ in range(20_000)) > 1000


def test_it_agrees_on_json_within_a_line():
    rng = random.Random(0)

    def value(depth):
        if not depth or rng.random() < 0.4:
            return rng.choice(JSON_SCALARS)
        comma, colon = rng.choice((",", ", ", " ,")), rng.choice((":", ":", ": ", " " * 1100 + ":"))
        items = [value(depth - 1) for _ in range(rng.randrange(3))]
        if rng.random() < 0.5:
            return f"[{comma.join(items)}]"
        return "{" + comma.join(rng.choice(JSON_SCALARS[10:]) + colon + item for item in items) + "}"

    assert count_agreeing(f"a: {value(2)}{rng.choice(('', '', ' ', ' # c', 'x'))}\n" for _ in range(3000)) > 1000


def test_it_agrees_on_the_margin_of_a_literal_block():
    rng = random.Random(0)

    def document():
        lines = (" " * rng.randrange(6) + rng.choice(("", "", "x", "# c", "b: 1")) for _ in range(rng.randrange(5)))
        start = rng.choice(("a:", "- a:", "t:\n  a:")) + rng.choice((" |", " |-"))
        return "\n".join((start, *lines)) + "\n"

    assert count_agreeing(document() for _ in range(5000)) > 1000
