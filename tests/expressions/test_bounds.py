import functools

import pytest

from function.expressions.compile import compile_program
from function.expressions.model import EvaluationError
from function.values.errors import LimitError
from function.values.work import Budget
from tests.expressions.evaluating import evaluate

BIG = "a" * 3_000_000


def doubled(first, step, last):
    return f"cel.bind(a, {first}, " + f"cel.bind(a, {step}, " * 25 + last + ")" * 26


@pytest.mark.parametrize(
    "source",
    [
        "lists.range(9223372036854775807)",
        "lists.range(1000).all(a, lists.range(1000).all(b, true)) || true",
        "lists.range(1000).all(a, lists.range(1000).all(b, 1 / 0 == 1))",
        "lists.range(1000).transformMap(i, a, lists.range(1000).transformMapEntry(j, b, {b: a})).size()",
        *(
            f"cel.bind(l, lists.range(1000), l.all(x, l.{use} != null))"
            for use in ("sum()", "max()", "isSorted()", "indexOf(-1)")
        ),
        doubled("[1]", "a + a", "size(a)"),
        *(doubled("[1]", "[a, a]", use) for use in ("a", "a == a", "a in [a]", "a.distinct()", "a.flatten(99)")),
        *(doubled("{}", "{1: a, 2: a}", use) for use in ("merge(a, a)", "toYaml(a)", "'%s'.format([a])")),
    ],
    ids=lambda source: source[-70:].rstrip(")"),
)
def test_work_is_bounded(source):
    expression = compile_program(source, [])
    with Budget(50_000), pytest.raises(LimitError, match="too much work"):
        expression.evaluate({})


@pytest.mark.parametrize(
    "source",
    [
        "s + s == '' || true",
        "bytes(s) + bytes(s)",
        "s.replace('a', s)",
        "[s, s].join()",
        "['', '', ''].join(s)",
        "'%s%s'.format([s, s])",
        "'%x'.format([s])",
        "regex.replace('aa', 'a', s)",
        "base64.encode(bytes(s + s.substring(2000000)))",
        "urlEncode(s.replace('a', ' '))",
        "url('/' + s.replace('a', ' '))",
        "toJson([s, s])",
        "toYaml([s, s])",
    ],
)
def test_strings_are_bounded(source):
    with pytest.raises(LimitError, match="4 MiB"):
        evaluate(source, s=BIG)


@pytest.mark.parametrize("source", ["v", "v == v", "[v].distinct()", "toJson(v)", "toYaml(v)", "'%s'.format([v])"])
@pytest.mark.parametrize("wrap", [lambda inner, _: [inner], lambda inner, _: {"a": inner}], ids=["lists", "maps"])
def test_nesting_works_to_200_levels_and_is_bounded(source, wrap):
    assert evaluate(source, v=functools.reduce(wrap, range(200), 1))
    with pytest.raises(LimitError, match="too deeply"):
        evaluate(source, v=functools.reduce(wrap, range(5000), 1))


@pytest.mark.parametrize(
    "text",
    ["[" * 100_000, "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))],
    ids=["deep", "aliases"],
)
def test_yaml_bombs_are_refused(text):
    with pytest.raises(EvaluationError, match="nests or expands too far"):
        evaluate("fromYaml(text)", text=text)


def test_ten_thousand_items_work():
    source = "lists.range(10000).map(x, {'id': x}).filter(x, x.id % 2 == 0).sortBy(x, -x.id).distinct()"
    assert evaluate(source) == [{"id": n} for n in range(9998, -1, -2)]
