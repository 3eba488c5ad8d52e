"""Inference against the evaluator, on random expressions over data that its schema allows."""

import random

import pytest

from function.expressions.compile import compile_program
from function.expressions.kinds import NONE, kind
from function.expressions.library import FUNCTIONS
from function.expressions.model import CompileError, EvaluationError
from function.expressions.parser import parse
from function.schema.validation.admit import admit
from function.tools.analysis import rules
from function.tools.analysis.inference.model import of_shape
from function.tools.analysis.inference.walk import Walk
from function.values.work import Budget

TEXT = {"type": "string"}
USER = {"type": "object", "properties": {"name": TEXT}}
FIELDS = {
    "text": (TEXT, ["a", "1", "10.0.0.0/8"]),
    "count": ({"type": "integer"}, [0, 1, 2]),
    "ratio": ({"type": "number"}, [1, 1.5]),
    "flag": ({"type": "boolean"}, [True, False]),
    "port": ({"x-kubernetes-int-or-string": True}, [1, "a"]),
    "maybe": (TEXT | {"nullable": True}, ["a", None]),
    "names": ({"type": "array", "items": TEXT}, [["a"], ["b", "a"]]),
    "users": ({"type": "array", "items": USER}, [[{"name": "a"}], [{}, {"name": "b"}]]),
    "tags": ({"type": "object", "additionalProperties": {"type": "integer"}}, [{"name": 1}, {"a": 2}]),
    "free": ({"x-kubernetes-preserve-unknown-fields": True}, [1, "a", [1], {"name": True}]),
}
SHAPE = {"type": "object", "properties": {name: shape for name, (shape, _) in FIELDS.items()}}
SAMPLES = {
    "null": ["null"],
    "bool": ["true"],
    "int": ["1", "8"],
    "uint": ["1u"],
    "double": ["1.5"],
    "string": [
        "'1'",
        "'1h'",
        "'1.2.3'",
        "'10.0.0.1'",
        "'10.0.0.0/8'",
        "'/a'",
        "'UTC'",
        "'MQ=='",
        "'2024-01-01T00:00:00Z'",
    ],
    "bytes": ["b'a'"],
    "list": ["[1]", "['a']", "[optional.of(1)]", "[]"],
    "map": ["{'name': 'a', 'b': 1}", "{1: 2}", "{}"],
    "optional": ["optional.of(1)", "optional.none()"],
    "timestamp": ["timestamp(1)"],
    "duration": ["duration('1s')"],
    "quantity": ["quantity('1')"],
    "semver": ["semver('1.2.3')"],
    "URL": ["url('https://example.org/?a=b')"],
    "IP": ["ip('10.0.0.1')"],
    "CIDR": ["cidr('10.0.0.0/8')"],
    "format": ["format.uuid()"],
    "any": ["1", "'a'"],
}
LEAVES = [f"xr.{mark}{name}" for name in FIELDS for mark in ("", "", "", "?")] + [each[0] for each in SAMPLES.values()]
LEAVES += [*SAMPLES["list"], *SAMPLES["map"], "optional.none()", "dyn(xr.?users)"]
# Each evaluates all of its operands.
EAGER = [
    *(f"(@ {sign} @)" for sign in ("+", "+", "-", "*", "/", "%", "<", "==", "in")),
    *("!(@)", "-(@)", "size(@)", "string(@)", "int(@)", "[@, @]", "[?@]", "{'name': @, 'b': @}", "merge(@, @)"),
    *("(@).name", "(@).?name", "(@)[0]", "has((@).name)", "(@).first()", "(@).value()", "(@).reverse()", "(@).max()"),
    *("(@).orValue(1)", "(@).orValue([])", "(@).map(x, x)", "(@).filter(x, true)", "(@).transformMap(k, v, [k, v])"),
    *("(@).transformList(k, v, k)", "(@ ? 1 : 'a')", "when(@, 1)", "optional.of(@)", "cel.bind(x, @, x + x)"),
]
LAZY = [
    "(xr.flag ? @ : @)",
    "(@).orValue(@)",
    "(@).or(@)",
    "when(xr.flag, @)",
    "(@).map(x, x + @)",
    "(@).optMap(x, [x])",
]


def written(chance, forms, depth):
    if not depth or chance.random() < 0.15:
        return chance.choice(LEAVES)
    first, *rest = chance.choice(forms).split("@")
    return first + "".join(written(chance, forms, depth - 1) + each for each in rest)


def inferred(source):
    reported = []
    walk = Walk((), {"xr": of_shape("App", SHAPE)}, {}, lambda rule, _: reported.append(rule))
    return walk.infer(parse(source)).type, rules.TYPE_MISMATCH in reported


def results(source, objects):
    """Those of the evaluations that succeed."""
    found = []
    with Budget():
        try:
            program = compile_program(source, ["xr"])
        except CompileError:
            return None
        for each in objects:
            try:
                found.append(program.evaluate_lazily({"xr": each}))
            except EvaluationError:
                continue
    return found


def covers(given, value):
    if not given.kinds:
        return True
    if kind(value) not in given.kinds:
        return False
    if kind(value) == "optional":
        return value is NONE or covers(given.item, value.value)
    if kind(value) == "map":
        return all(covers(given.fields.get(key, given.item), each) for key, each in value.items())
    return kind(value) != "list" or all(covers(given.item, each) for each in value)


@pytest.fixture(scope="module")
def objects():
    chance = random.Random(1)
    made = [{name: chance.choice(values) for name, (_, values) in FIELDS.items()} for _ in range(12)]
    assert not any(admit(each, SHAPE)[1] for each in made)
    return made


def test_an_expression_that_is_rejected_fails(objects):
    chance, rejected = random.Random(2), 0
    for _ in range(1500):
        source = written(chance, EAGER, chance.randint(1, 3))
        if (found := results(source, objects)) is not None and inferred(source)[1]:
            rejected += 1
            assert not found, source
    assert rejected > 500


def test_a_result_has_the_inferred_type(objects):
    chance, known = random.Random(3), 0
    for _ in range(2500):
        source = written(chance, EAGER + LAZY * 2, chance.randint(1, 3))
        if found := results(source, objects):
            given, _ = inferred(source)
            known += bool(given.kinds)
            assert all(covers(given, each) for each in found), source
    assert known > 500


def test_every_signature_says_what_its_function_gives():
    chance = random.Random(4)
    for (form, name), function in FUNCTIONS.items():
        for overload in function.overloads:
            succeeded = 0
            for _ in range(300):
                arguments = [chance.choice(SAMPLES[chance.choice(each)]) for each in overload.parameters]
                if not name[0].isalpha():
                    source = " ".join([*arguments[:-1], name.strip("_@"), arguments[-1]])
                elif form == "method":
                    source = f"({arguments[0]}).{name}({', '.join(arguments[1:])})"
                else:
                    source = f"{name}({', '.join(arguments)})"
                for value in results(source, [{}]) or ():
                    succeeded += 1
                    assert covers(inferred(source)[0], value), source
                if succeeded == 4:
                    break
            assert succeeded, (name, overload.parameters)
