import subprocess
import sys

import pytest

from function.expressions.compile import compile_program
from function.expressions.model import CompileError


@pytest.mark.parametrize(
    ("source", "offset", "message"),
    [
        ("", 0, "empty"),
        ("1 +* 2", 3, "syntax error"),
        ("'é😀' +\n 'é' +* 2", 13, "syntax error"),
        ("'\udc80'", 1, "UTF-8"),
        ("1 + xrr.spec", 4, 'no variable "xrr" here. Did you mean "xr"?'),
        ("[1].map(x, x) + [x]", 17, 'no variable "x"'),
        ("1 + toJsno(1)", 4, 'Did you mean "toJson"?'),
        ("xr.a.startWith('a')", 5, 'Did you mean "startsWith"?'),
        ("math.abz(1)", 0, 'Did you mean "math.abs"?'),
        ("trim(xr.a)", 0, "Write string.trim()."),
        ("xr.toJson()", 3, "Write toJson(any)."),
        ("cidrHost('a')", 0, "cannot take 1 argument. Write cidrHost(string, int)."),
        ("xr.map(x)", 3, "cannot take 1 argument"),
        ("xr.map(1, 2)", 7, "plain name"),
        ("has(xr)", 3, "has(a.b)"),
        ("xr.a.matches('(')", 13, "regexp does not parse"),
        ("regex.extract(xr.a, '[')", 20, "regexp does not parse"),
        ("xr.?tier == 'prod'", 9, "orValue"),
        ("null != xr.?a.b", 5, "orValue"),
        ("xr.?tier in ['prod']", 9, "orValue"),
        ("Thing{a: 1}", 0, "no message types"),
        ("(" * 40 + "1" + ")" * 40, 0, "32 levels"),
        ("1" + " + 1" * 40, 0, "32 levels"),
        pytest.param(" " * 16_384 + "1", 16_384, "16,384 characters", id="long"),
    ],
)
def test_a_mistake_has_a_place_and_advice(source, offset, message):
    with pytest.raises(CompileError) as raised:
        compile_program(source, ["xr"])
    assert message in str(raised.value)
    assert raised.value.offset == offset


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("xr", [("xr", (), 0)]),
        ("xr.a.?b['c'][0][?1]", [("xr", ("a", "b", "c", 0, 1), 0)]),
        ("has(xr.a.b)", [("xr", ("a", "b"), 4)]),
        ("xr.a[item.k].b", [("xr", ("a",), 0), ("item", ("k",), 5)]),
        ("xr.a.map(item, item.b) + item.c", [("xr", ("a",), 0), ("item", ("c",), 25)]),
        ("cel.bind(xr, xr.a, xr.b)", [("xr", ("a",), 13)]),
        ("[1].map(xr, .xr.a)", [("xr", ("a",), 12)]),
        ("xr.?a.optMap(item, item.b)", [("xr", ("a",), 0)]),
        ("xr.a.size() + math.abs(1)", [("xr", ("a",), 0)]),
    ],
)
def test_references_have_their_longest_constant_path(source, expected):
    references = compile_program(source, ["xr", "item"]).references
    assert [(each.variable, each.path, each.offset) for each in references] == expected


def test_yaml_is_imported_only_when_used():
    script = "import sys, function.expressions.compile; print('yaml' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
