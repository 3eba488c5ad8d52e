"""The quick reader gives libyaml's answer, or none."""

import json
import random

import pytest

from function.values.yaml.blocks import UnusualError, read_blocks, read_file
from function.values.yaml.reader import Builder, GoBuilder, YamlError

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


def answer_of(read, text):
    try:
        return repr(read(text))
    except YamlError as error:
        return str(error), error.line, error.column


def test_a_file_is_read_as_libyaml_reads_it():
    rng = random.Random(0)
    whole = ["---", "---", "--- ", "--- # c", "--- a", "...", "", "# c", "%YAML 1.1", "a: 1", "b: |\n  x", "- x"]

    def line():
        return rng.choice(whole) if rng.random() < 0.7 else rng.choice(LEADS) + rng.choice(KEYS) + rng.choice(VALUES)

    for _ in range(10_000):
        text = "\n".join(line() for _ in range(rng.randint(1, 5))) + rng.choice(("\n", "\n", "\n", ""))
        assert answer_of(read_file, text) == answer_of(Builder().build, text), text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a: 1\nb: 2\na: 3\n", "already set on line 1"),
        ("a:\nb: 2\n'a': 3\n", "already set on line 1"),
        ('a: 1\nb: {"c": 1, "c": 2}\n', "already set on line 2"),
        ("".join(f"{' ' * depth}a:\n" for depth in range(300)), "nested too deeply"),
    ],
)
def test_a_file_is_refused_what_a_template_may_write(text, reason):
    assert read_blocks(text)
    with pytest.raises(YamlError, match=reason):
        read_file(text)


def test_a_simple_file_needs_no_libyaml(monkeypatch):
    monkeypatch.delattr(Builder, "build")
    assert read_file("# c\n---\na:\n- b: 1\n---\n---\nc: x\n") == [{"a": [{"b": 1}]}, None, {"c": "x"}]
