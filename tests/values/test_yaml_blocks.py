"""The quick reader gives libyaml's answer, or none."""

import random

from function.values.yaml.blocks import UnusualError, read_blocks
from function.values.yaml.reader import GoBuilder

LEADS = ["", "", "", " ", "  ", "  ", "    ", "- ", "- ", "  - ", "- - ", "-   ", "-"]
KEYS = ["a: ", "b: ", "c:", "", "", "no: ", "name: ", "'k': ", '"k" : ', "a b: ", "a:b: ", "<<: ", "1: ", "? "]
VALUES = [
    *("", "", "", "x", "x y", "1", "-1", "yes", "~", "'q'", '"q"', "''", "'a''b'", '"a\\n"', "x # c", "x#c", "# c"),
    *("|", "|-", ">", "{}", "[]", "[a, b]", "{a: 1}", "[a", "a]", '"a', "a:", "a :b", "a ::", "&a x", "*a", "é", "x  "),
]


def test_it_agrees_with_libyaml_whenever_it_answers():
    rng, answered = random.Random(0), 0
    for _ in range(20_000):
        lines = (rng.choice(LEADS) + rng.choice(KEYS) + rng.choice(VALUES) for _ in range(rng.randint(1, 4)))
        text = rng.choice(("", "top:\n", "top:\n  a: |\n    x\n")) + "\n".join(lines) + "\n"
        try:
            quick = read_blocks(text)
        except UnusualError:
            continue
        answered += 1
        assert repr(quick) == repr(GoBuilder().first(text)), text
    assert answered > 1000
