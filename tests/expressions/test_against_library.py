"""Generated expressions give the same here as in cel-expr-python's evaluator.

They hold no optional, which can kill that evaluator, and loop over no map, whose order it leaves open.
"""

import random

import pytest
from cel_expr_python import cel

from function.expressions.model import EvaluationError
from tests.expressions.evaluating import evaluate

LEAVES = {
    "I": ["0", "1", "2", "(-1)", "(-7)", "10", "9223372036854775807", "(-9223372036854775807)"],
    "U": ["0u", "1u", "3u", "18446744073709551615u"],
    "D": ["0.0", "1.0", "(-2.5)", "0.1", "1000.5"],
    "S": ["''", "'a'", "'ab'", "'é😀'", "'12'", "'-3'"],
    "B": ["true", "false"],
    "L": ["[1, 2, 3]", "[0]", "[5, -5]"],
}
FORMS = {
    "I": [
        "I + I",
        "I - I",
        "I * I",
        "I / I",
        "I % I",
        "-I",
        "size(S)",
        "size(L)",
        "L[I]",
        "int(U)",
        "int(S)",
        "B ? I : I",
    ],
    "U": ["U + U", "U - U", "U * U", "U / U", "U % U", "uint(I)"],
    "D": ["D + D", "D - D", "D * D", "D / 4.0", "double(I)", "-D"],
    "S": ["S + S", "string(I)", "string(U)", "B ? S : S", "{'a': S, 'ab': S}[S]", "string(bytes(S))"],
    "B": [
        *("B && B", "B || B", "!B", "I < I", "U >= U", "D <= D", "S < S", "L == L", "S != S", "dyn(I) == dyn(S)"),
        *("I in L", "S.contains(S)", "S.startsWith(S)", "S.endsWith(S)", "S.matches('^a+b?$')", "has({S: I}.a)"),
        *("L.all(x, I / x > 0)", "L.exists(x, x == I || B)", "L.exists_one(x, x > I)"),
    ],
    "L": ["L + L", "[I, I]", "L.map(x, x * I)", "L.filter(x, x < I)", "L.map(x, B, x - 1)"],
}


def generate(rng, sort, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice(LEAVES[sort])
    form = rng.choice(FORMS[sort])
    return "(" + "".join(generate(rng, each, depth - 1) if each in FORMS else each for each in form) + ")"


def theirs(environment, source):
    result = environment.compile(source).eval(data={})
    return "error" if result.type() == cel.Type.ERROR else repr(result.plain_value())


def ours(source):
    try:
        return repr(evaluate(source))
    except EvaluationError:
        return "error"


@pytest.mark.parametrize("seed", range(4))
def test_both_evaluators_agree(seed):
    rng, environment = random.Random(seed), cel.NewEnv()
    for _ in range(250):
        source = generate(rng, rng.choice(list(FORMS)), 3)
        assert ours(source) == theirs(environment, source), source
