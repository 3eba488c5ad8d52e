"""`toYaml` writes simple words in a quick way, which must give what the general one does."""

import random

from function.gotemplate.library import FUNCTIONS, yaml

PIECES = ["a", "no", "Y", "null", "True", "e1", "1", ":", "-", ".", "/", "_", " ", "#", "\n", "x" * 127]


def test_simple_words_are_written_as_any_other_string(monkeypatch):
    rng = random.Random(0)

    def word():
        return "".join(rng.choices(PIECES, k=rng.randrange(4)))

    values = [{word(): word(), word(): [{word(): word()}, word()], word(): 1} for _ in range(1000)]
    quick = list(map(FUNCTIONS["toYaml"].call, values))
    monkeypatch.setattr(yaml, "_is_word", lambda text: None)
    assert quick == list(map(FUNCTIONS["toYaml"].call, values))
