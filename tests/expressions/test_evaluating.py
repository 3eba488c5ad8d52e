import copy
import json

import pytest

from function.expressions.model import EvaluationError, MissingError
from function.values.document import ABSENT
from tests.expressions.evaluating import awaited, evaluate

XR = {"secret": "hunter2(", "n": 3, "none": None, "tags": {"b": "2", "a": "1"}, "zones": [{"id": 1}, {"id": 2}]}


@pytest.mark.parametrize("wrap", [copy.deepcopy, awaited], ids=["plain", "lazy"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("xr", XR),
        ("[xr.zones[1].id, xr.zones[1u].id, xr.zones[1.0].id]", [2, 2, 2]),
        ("xr.tags.map(k, k + xr.tags[k])", ["a1", "b2"]),
        ("xr.zones.filter(z, z.id > 1) + xr.zones.slice(0, 1)", [{"id": 2}, {"id": 1}]),
        ("xr.zones.sortBy(z, -z.id)[0]", {"id": 2}),
        ("[size(xr.tags), 'a' in xr.tags, 1 in xr.tags, {'id': 1.0} in xr.zones]", [2, True, False, True]),
        ("[type(xr) == map, type(xr.zones) == list, xr.tags == {'a': '1', 'b': '2'}]", [True] * 3),
        ("[has(xr.none), has(xr.none.a), has(xr.?nope.a)]", [True, False, False]),
        ("[xr.?none, xr.none.?a, xr.zones[?2], xr.zones[?-1]]", [None]),
        ("merge(xr, {'tags': {'a': null}}).tags", {"b": "2", "a": None}),
        ("(xr.zones + xr.zones).distinct()", XR["zones"]),
        ("toJson(xr.zones) + toYaml(xr.tags)", '[{"id":1},{"id":2}]a: "1"\nb: "2"\n'),
        ("'%s'.format([xr.zones])", "[{id: 1}, {id: 2}]"),
    ],
)
def test_plain_and_lazy_values_read_alike(source, expected, wrap):
    assert json.dumps(evaluate(source, xr=wrap(XR))) == json.dumps(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[-7 / 2, -7 % 2, 7 % -2]", [-3, -1, 1]),
        ("[true == 1, [true] == [1], 1u == 1.0, null == false]", [False, False, True, False]),
        ("{true: 'a', 1: 'b', 'c': 'c'}", {"true": "a", "1": "b", "c": "c"}),
        ("{'a': 0, 10: 0, 9u: 0, true: 0}.map(k, k)", [True, 9, 10, "a"]),
        ("[1, true, 1.0, 1u, '1', b'1', [1], [1.0], {1: 1}, {1u: 1}].distinct().size()", 6),
        ("[0.0 / 0.0, 0.0 / 0.0].distinct().size()", 2),
        ("[0, 1].exists(x, 1 / x == 1)", True),
        ("[1, 2].map(x, cel.bind(y, x * 2, [5].map(x, x + y)))", [[7], [9]]),
        ("cel.bind(x, 1 / 0, 2)", 2),
        ("timestamp('0001-01-01T01:00:00.000000001+01:00')", "0001-01-01T00:00:00.000000001Z"),
        ("[duration('-1.5s'), duration('0'), duration('1h1ms')]", ["-1.5s", "0s", "3600.001s"]),
        ("type(duration('1s')) == google.protobuf.Duration", True),
        ("['abc'.split(''), 'abc'.split('', 2), ''.split(','), ''.split('')]", [[*"abc"], ["a", "bc"], [""], []]),
        ("regex.replace('baaé', 'a*', '-')", "-b-é-"),
        ("regex.replace('aaa', '^a', '-')", "-aa"),
        (r"regex.replace('héé', r'\B', '-')", "hé-é-"),
        ("regex.replace('banana', 'a', 'x', 2)", "bxnxna"),
        ("cidrSubnet('fd00:fd12:3456:7890::/56', 16, 162)", "fd00:fd12:3456:7800:a200::/72"),
        ("cidrSubnet('10.1.2.3/24', 4, 15)", "10.1.2.240/28"),
        ("cidrHost('fd00::/64', 34)", "fd00::22"),
        ("fromJson('[1.0, 1.5, 1e30]')", [1, 1.5, 1e30]),
        ("fromYaml('[1.0, 010, off, 18446744073709551615, &a x, *a]')", [1, 8, False, 2.0**64, "x", "x"]),
        ("[fromYaml(''), toYaml('a'), toYaml(null)]", [None, "a\n", "null\n"]),
    ],
)
def test_a_result(source, expected):
    assert json.dumps(evaluate(source)) == json.dumps(expected)


def test_an_empty_optional_is_absent():
    assert evaluate("xr.?nope", xr=XR) is ABSENT


@pytest.mark.parametrize("wrap", [lambda value: value, awaited], ids=["plain", "lazy"])
def test_nothing_given_is_changed_or_shared(wrap):
    given = copy.deepcopy(XR)
    result = evaluate("[xr, merge(xr, {'tags': {'c': 1}}), xr.zones.reverse()]", xr=wrap(given))
    result[0]["tags"].clear()
    result[2][0].clear()
    assert given == XR


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("xr.tags.nope.deeper", "xr.tags.nope is not there"),
        ("xr.tags['a.b']", "xr.tags[a.b] is not there"),
        ("xr.zones[2]", "xr.zones[2] is not there"),
        ("xr.tags[xr.secret]", "xr.tags[xr.secret] is not there"),
        ("xr.none.a", "xr.none.a is not there: xr.none is null"),
        ("xr.zones.map(z, z.name)", "z.name is not there"),
    ],
)
def test_what_is_missing_is_named_as_written(source, message):
    with pytest.raises(MissingError) as raised:
        evaluate(source, xr=XR)
    assert (type(raised.value), str(raised.value)) == (MissingError, message)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1u * 1.5", "double(x) * 1.5"),
        ("xr.secret + xr.n", "string(x)"),
        ("xr.?secret + 'a'", "orValue"),
        ("xr.?secret == xr.secret", "orValue"),
        ("xr.secret != xr.?absent", "orValue"),
        ("[xr.?n] == [xr.n]", "orValue"),
        ("xr.?secret in xr.zones", "orValue"),
        ("xr.secret in [xr.?secret]", "orValue"),
        ("sets.contains(xr.zones, [xr.?secret])", "orValue"),
        ("xr.secret.orValue('a')", "a.?b"),
        ("xr.secret.a", "xr.secret is a string"),
        ("xr.zones[xr.secret]", "whole number"),
        ("xr.secret ? 1 : 2", "needs a bool"),
        ("xr.secret.map(x, x)", "cannot loop over xr.secret"),
        ("9223372036854775807 + 1", "overflow"),
        ("0u - 1u", "overflow"),
        ("int(xr.secret)", "not an integer"),
        ("uint(xr.secret)", "not an unsigned integer"),
        ("timestamp(xr.secret)", "RFC 3339"),
        ("duration(xr.secret)", "1h30m"),
        ("timestamp(0).getHours(xr.secret)", "time zone"),
        ("'a'.matches(xr.secret)", "computed regexp"),
        (r"regex.replace('a', 'a', r'\1' + xr.secret)", "group numbers"),
        ("('%' + xr.secret).format([1])", "clause 1"),
        ("base64.decode(xr.secret)", "base64"),
        ("fromJson(xr.secret)", "not valid JSON"),
        ("fromYaml('!!int ' + xr.secret)", "line 1, column 1"),
        (r"fromYaml('a\n---\nb')", "one document"),
        ("cidrHost(xr.secret, 1)", "CIDR"),
        ("cidrHost('10.0.0.0/24', 256)", "no address"),
        ("cidrSubnet('10.0.0.0/24', 9, 0)", "newBits"),
        ("cidrSubnet('10.0.0.0/24', 2, 4)", "more new bits"),
        ("{xr.secret: 1, xr.secret: 2}", "repeats"),
        ("{1: 1, '1': 2}", "same text"),
        ("[1, xr.secret].sort()", "mix of int and string"),
        ("[int]", "cannot hold a type"),
        ("{'a': 1.0 / 0.0}", "infinity"),
    ],
)
def test_an_error_gives_advice_and_no_value(source, message):
    with pytest.raises(EvaluationError) as raised:
        evaluate(source, xr=XR)
    assert message in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_merge_sees_through_optionals():
    source = "merge({'a': {'x': 1}, 'b': xr.?map, 'c': 3}, {'a': xr.?map, 'b': {'z': 0}, 'c': xr.?absent})"
    assert evaluate(source, xr={"map": {"y": 2}}) == {"a": {"x": 1, "y": 2}, "b": {"y": 2, "z": 0}, "c": 3}


def test_a_double_makes_arithmetic_fractional_and_two_ints_stay_whole():
    assert repr(evaluate("[1 + 0.5, 1.5 - 1, 2 * 1.0, 1.5 / 2, 3 / 2.0, 3 / 2]")) == "[1.5, 0.5, 2.0, 0.75, 1.5, 1]"


def test_a_list_becomes_a_map_unless_a_key_repeats():
    source = "settings.transformMapEntry(i, s, {s.name: s.value})"
    settings = [{"name": "colour", "value": "red"}, {"name": "shape", "value": "round"}]
    assert evaluate(source, settings=settings) == {"colour": "red", "shape": "round"}
    with pytest.raises(EvaluationError, match=r"give the same key$"):
        evaluate(source, settings=settings * 2)
