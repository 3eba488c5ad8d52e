"""Kubernetes' libraries, in a CRD's rules and in what only our expressions do with their values."""

import pytest

from function.expressions.model import EvaluationError
from function.schema.keywords import RULES
from function.schema.validation.admit import admit
from tests.expressions.evaluating import evaluate
from tests.expressions.kubernetes_rules import FAILING, TRUE
from tests.schema.admissions import INT, ruled


@pytest.mark.parametrize("rule", [*TRUE, *FAILING])
def test_a_rule_decides_as_in_an_api_server(rule):
    assert [each.kind for each in admit(1, ruled(INT, rule))[1]] == ([RULES] if rule in FAILING else [])


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("url('HTTPS://u@a/b c?d#e')", "https://u@a/b%20c?d#e"),
        ("ip('FD00:0::1')", "fd00::1"),
        ("cidr('10.0.0.1/8')", "10.0.0.1/8"),
        ("semver('1.2.3-a+b')", "1.2.3-a+b"),
        ("quantity('1.5Gi')", "1536Mi"),
        ("quantity('0.5Ki')", "512"),
        ("quantity('1Ki').add(1)", "1025"),
        ("quantity('0').sub(quantity('2048Mi'))", "-2Gi"),
        ("quantity('0.1').add(quantity('0.2'))", "300m"),
        ("quantity('12e5')", "1200e3"),
        ("quantity('1000E')", "1e21"),
        ("quantity('1k').sub(1000)", "0"),
    ],
)
def test_a_value_becomes_text(source, text):
    assert evaluate(f"cel.bind(x, {source}, [x, string(x), '%s'.format([x]), fromJson(toJson(x))])") == [text] * 4


def test_equal_values_are_one_item_of_a_set():
    assert evaluate("[quantity('1k'), quantity('1000'), '1k', semver('1.0.0+a'), semver('1.0.0')].distinct()") == [
        "1k",
        "1k",
        "1.0.0+a",
    ]


def test_a_variable_may_have_the_name_of_a_namespace():
    assert evaluate("[{'CIDR': 1}].map(net, net.CIDR) + [ip('::')].map(ip, ip.family())") == [1, 6]


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("url(s)", "isURL(x)"),
        ("quantity(s)", "isQuantity(x)"),
        ("cidr('::/0').containsIP(s)", "isIP(x)"),
        ("semver(s, true)", "isSemver(x)"),
        ("s.find(s + '(')", "does not parse"),
        ("ip('::') == s", "an IP never equals a string"),
        ("s in [ip('::')]", "a string never equals an IP"),
        ("quantity('1') < quantity('2')", "isLessThan"),
        ("quantity('1e999999999')", "exponent up to 100"),
        ("[s].sum()", "numbers or durations"),
        ("[s, 1].max()", "a mix of string and int"),
        ("[9223372036854775807, 1].sum()", "overflow"),
        ("format.uuid()", "validate(x)"),
    ],
)
def test_a_failure_advises_and_quotes_no_value(source, advice):
    with pytest.raises(EvaluationError) as raised:
        evaluate(source, s="hunter2")
    assert advice in str(raised.value)
    assert "hunter2" not in str(raised.value)
