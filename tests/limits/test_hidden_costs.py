"""Small requests that cost more than their values and their length suggest. Counting ends each, not the backstop."""

import pytest

from tests.compose.harness import OURS, entry, obj, request
from tests.fuzz.scaling import EMOJI, go_template, thing


def ours(*templates, **fields):
    return request(*templates, header=OURS, **fields)


def expression(source, **fields):
    return ours(thing(spec={"a": f"${{{source}}}"}), **fields)


def in_loop(call, **spec):
    return expression(f"cel.bind(s, xr.spec, lists.range(90000).map(i, {call})).size()", spec=spec)


def go(text, /, **spec):
    return request(input=go_template("{{ $s := .observed.composite.resource.spec }}" + text), spec=spec)


def in_go_loop(call, before="", **spec):
    return go(f"{before}{{{{ $k := 1 }}}}{{{{ range 1000000 }}}}{{{{ $k = list $k ({call}) }}}}{{{{ end }}}}", **spec)


def with_long_keys(call):
    """`$a` and `$b` are equal and not the same. They are the keys of `$m` and `$n`."""
    texts = '{{ $a := repeat 2000000 "a" }}{{ $b := repeat 2000000 "a" }}'
    return in_go_loop(call, texts + "{{ $m := dict $a 1 }}{{ $n := dict $b 1 }}")


def under(keys, value):
    for key in keys:
        value = {key: value}
    return value


def waiting_under(keys):
    fields = under(keys, {f"f{n}": "${xr.status.a}" for n in range(10)})
    live = {f"r-{n}": obj() for n in range(1000)}
    return ours(thing(spec=fields, forEach={"items": "lists.range(1000)"}), observed=live)


def failing(count, message, **fields):
    return ours(thing(), validations=[{"expression": "false", "message": message}] * count, **fields)


WIDE = EMOJI + "x" * 10_000
LONG_KEY = "k" * 40_000
LISTS = ("[" * 100 + "]" * 100 + ",") * 100
SMALL_MAPS = ", ".join(["{1: {1: {1: {1: {1: {1: {1: 1}}}}}}}"] * 10)
NEARLY = {"text": "a" * 2400, "part": "a" * 1200 + "baaaa"}
REFUSED = {
    "messages of validations": lambda: failing(7500, "${xr.spec.a}", spec={"a": WIDE[:2000]}),
    "messages that are spelt out": lambda: failing(1500, "${xr.spec.a}", spec={"a": EMOJI + "\U000e0001" * 2000}),
    "messages of conditions": lambda: ours(
        thing(),
        statusConditions=[{"type": f"T{n}", "status": "true", "message": "${xr.spec.a}"} for n in range(5000)],
        spec={"a": EMOJI * 2000},
    ),
    "waiting fields under a long key": lambda: waiting_under([EMOJI + LONG_KEY]),
    "waiting fields under many keys": lambda: waiting_under("k" * 200),
    "loops over what may grow": lambda: expression(
        "cel.bind(l, xr.status.l, lists.range(200000).map(i, l.map(j, j))).size()", xr=obj(status={"l": []})
    ),
    "absences under a computed key": lambda: in_loop("s.m[s.k].x || true", k="k" * 4000, m={"k" * 4000: {}}),
    "searches": lambda: in_loop("s.text.replace(s.part, '')", **NEARLY),
    "searches for secrets": lambda: failing(
        1,
        "${xr.spec.a}" * 3000,
        spec={"a": "a" * 1020},
        observed={"r": entry(details={f"k{n}": "a" * (400 + n) + "ba" for n in range(100)})},
    ),
    **{
        f"searches by {name}": lambda name=name: in_go_loop(f"{name} $s.text", **NEARLY)
        for name in ("contains $s.part", "splitList $s.part", 'replace $s.part ""')
    },
    **{
        f"long keys in {call}": lambda call=call: with_long_keys(call)
        for call in ("deepEqual $m $n", "merge $m $n", "dig $b 1 $m", "index $m $b", "dict $a 1 $b 1")
    },
    "long keys in order": lambda: in_go_loop(
        "keys $m", '{{ $a := repeat 2000000 "a" }}{{ $m := dict (print $a 1) 1 (print $a 2) 1 }}'
    ),
    "small maps": lambda: expression(f"lists.range(9000).map(i, [{SMALL_MAPS}]).size()"),
    "much text beside many values": lambda: expression(
        f"[lists.range(4700).map(i, xr.spec.a + string(i)), lists.range(2000).map(i, [{SMALL_MAPS}])].size()",
        spec={"a": EMOJI + "x" * 5000},
    ),
    "wide pieces": lambda: in_loop("s.a.split(',')", a="," + WIDE),
    "wide bytes": lambda: in_loop("bytes(s.a)", a=EMOJI * 10_000),
    "wide pieces in a Go template": lambda: in_go_loop('splitList "," $s.a', a="," + WIDE),
    "wide escapes": lambda: in_go_loop("fromJson $s.a", a='["\\ud83d\\ude00' + "x" * 10_000 + '"]'),
    "copies of wide text": lambda: in_go_loop("values (deepCopy $s.m)", m={"a": WIDE}),
    "copies of the XR": lambda: in_go_loop("values (getCompositeResource $).spec", a=WIDE),
    "random bytes": lambda: in_go_loop("randBytes 3000000"),
    "lists in JSON output": lambda: go('{"a":[{{ repeat 190 $s.a }}1]}', a=LISTS),
    "lists in YAML output": lambda: go("{{ repeat 20000 $s.a }}", a="- " * 98 + "a\n"),
    "lists for fromYaml": lambda: expression(
        "fromYaml('[' + lists.range(190).map(i, xr.spec.a).join() + '1]')", spec={"a": LISTS}
    ),
}


@pytest.mark.parametrize("shape", REFUSED)
def test_it_is_too_much_work(ask, shape):
    assert "too much work" in ask(REFUSED[shape]()).fatal


def test_a_message_is_cut_short_as_it_is_built(ask):
    told = ask(failing(1, "${xr.spec.a}" * 1500, spec={"a": EMOJI + "x" * 50_000})).fatal
    assert told.endswith(": " + EMOJI + "x" * 1999)


def test_thousands_of_mistakes_may_share_a_long_place(ask):
    fields = under([EMOJI + "k" * 4000] * 12, ["${"] * 8000)
    assert ask(ours(thing(spec=fields))).fatal.startswith("invalid input: ")


def test_finding_the_place_of_bad_output_does_not_record_what_was_read(ask):
    reads = " ".join(f"$s.a{n}" for n in range(1000))
    outcome = ask(go(f"{{{{ $a := list {reads} | len }}}}{{{{ range 300000 }}}}{{{{ $a }}}}{{{{ end }}}}", a=1))
    assert "this document is a string" in outcome.fatal


def test_each_item_of_a_loop_may_search_a_config_file(ask):
    search = f"lists.range(600).exists(i, xr.spec.text.contains('{'x' * 57}'))"
    assert not ask(expression(search, spec={"text": "a line of a config file\n" * 1200})).fatal
