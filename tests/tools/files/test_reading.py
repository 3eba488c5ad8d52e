import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.tools.files.documents import Reader, Source
from function.tools.report.problems import UnusableError
from tests.tools.manifests import parsed

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 30)
)
ALIAS_TOWER = "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 400))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((word, True) for word in ("y", "Yes", "ON", "true")),
        *((word, False) for word in ("N", "no", "Off", "FALSE")),
        *((word, None) for word in ("", "~", "Null")),
        *((word, word) for word in ("2024-01-01", "2024-01-01T10:00:00Z", "22:22", "=", "yEs", "1.2.3", "1e999", "0x")),
        ("0644", 420),
        ("0o17", 15),
        ("089", 89.0),
        ("-0x1F", -31),
        ("0b101", 5),
        ("1_000", 1000),
        ("1e3", 1000.0),
        (".5", 0.5),
        ("123456789012345678901234", 1.2345678901234568e23),
        ("'yes'", "yes"),
        ("!!str 1", "1"),
        ("!!int '1'", 1),
        ("!!binary aGk=", "hi"),
        ("!Ref name", "name"),
    ],
)
def test_scalars_follow_kubernetes(text, value):
    [document] = parsed(f"key: {text}")
    assert (document["key"], type(document["key"])) == (value, type(value))


def test_keys_become_strings():
    assert parsed("{80: a, on: b, 1.5: c, 2024-01-01: d}") == [{"80": "a", "true": "b", "1.5": "c", "2024-01-01": "d"}]


def test_a_merge_overwrites_keys_above_it_and_its_first_map_wins():
    [document] = parsed("a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {p: 3, <<: [*a, *b], r: 3}")
    assert document["c"] == {"p": 1, "q": 1, "r": 3}


def test_an_alias_is_a_copy():
    [document] = parsed("a: &a {p: [1]}\nb: *a")
    document["a"]["p"].append(2)
    assert document["b"] == {"p": [1]}


@pytest.mark.parametrize(
    "content",
    [
        "name: café 😀\r\ntext: |\r\n  a\r\n  b\r\n",
        '\ufeff# comment\n---\nname: café 😀  # comment\ntext: "a\\nb\\n"\n---\n',
        '\ufeff\t{\r\n\t"name":\t"caf\\u00e9 \\ud83d\\ude00",\r\n\t"text"\r\n:"a\\nb\\n"}',
        '{name: café 😀, text: "a\\nb\\n"}',
        '[{"name": "café 😀", "text": "a\\nb\\n"}]',
        'kind: List\nitems:\n- {name: café 😀, text: "a\\nb\\n"}',
    ],
)
def test_ways_of_saving_one_document(save, content):
    assert [each.value for each in Reader().read(save("f", content))] == [{"name": "café 😀", "text": "a\nb\n"}]


def test_json_objects_may_follow_each_other():
    assert parsed('{"a": 1}\n{"a": 2}') == [{"a": 1}, {"a": 2}]


@given(
    st.dictionaries(
        st.text(),
        st.recursive(
            st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e300, 1e300) | st.text(),
            lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
            max_leaves=8,
        ),
        max_size=4,
    ),
    st.booleans(),
)
def test_any_json_reads_as_json_does(value, ascii_only):
    assert parsed(json.dumps(value, indent="\t", ensure_ascii=ascii_only)) == [value]


def test_a_folder_gives_its_manifests_in_order(save):
    for name in ("d/b.yml", "d/a.json", "d/.hidden.yaml", "d/notes.txt", "d/sub/c.yaml"):
        save(name, json.dumps({"file": name}))
    assert [each.value["file"] for each in Reader().read("d")] == ["d/a.json", "d/b.yml"]
    assert [each.value["file"] for each in Reader().read("d", recursive=True)][2:] == ["d/sub/c.yaml"]


@pytest.mark.parametrize(
    ("text", "path", "place"),
    [
        ("a: 1\n---\nb:\n  - x: 1\n    z: 2\n", ("b", 0, "z"), "f:5:5"),
        ("b:\n  - x: 1\n", ("b", 0, "absent", 3), "f:2:5"),
        ("a: &a\n  x: 1\nb:\n  <<: *a\n", ("b", "x"), "f:2:3"),
        ("a: &a\n  x: 1\nb: *a\n", ("b", "x"), "f:2:3"),
        ('{"é": 1,\n\t"b": [1, {"x": 2}]}', ("b", 1, "x"), "f:2:12"),
    ],
)
def test_a_path_has_a_location(text, path, place):
    assert str(Source("f", text).documents()[-1].at(*path).location) == place


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("a: 1\nb: 2\na: 3", 'f:3:1: error: the key "a" is already set on line 1'),
        ("a: 1\na: true", 'f:2:1: error: the key "a" is already set on line 1'),
        ("a: {b: [1]}\na: {b: [1]}\na: {b: [2]}", 'f:3:1: error: the key "a" is already set on line 1'),
        ("a: |\n  {{ .x }}\n b: 1", "f:3:2: error: invalid YAML"),
        ('a: "{{ .x | default "y" }}"', "f:1:22: error: this looks like a Helm template"),
        ("[a]: 1", "f:1:1: error: a key must be a string"),
        ('{"a": 1,\n "a": 3}', 'f:2:2: error: the key "a" is already set on line 1'),
        ("a:\n\tb: 1", "f:2:1: error: invalid YAML"),
        ('{"a": [1, 2}', "f:1:12: error: invalid YAML"),
        ("a: {{ .Values.name }}", "f:1:5: error: this looks like a Helm template"),
        ("a: *nowhere", "f:1:4: error: *nowhere needs an anchor"),
        ("a: &a [*a]", "f:1:8: error: *a needs an anchor"),
        ("<<: 1", "f:1:5: error: << takes a map"),
        ("a: .inf", "f:1:4: error: Kubernetes has no number .inf"),
        ("a: !!int x", 'f:1:4: error: "x" is not a valid !!int'),
        ("é: 1\nb: \x1b[2J", "f:2:4: error: the character U+001B"),
        ("a: 1\nb: café".encode("latin-1"), "f:2:7: error: this is not UTF-8"),
        pytest.param(BOMB, "f:7:10: error: aliases expand this file", id="alias bomb"),
        pytest.param(ALIAS_TOWER, "f:256:14: error: this is nested too deeply", id="alias tower"),
        pytest.param("[" * 200_000, "f:1:", id="deep flow"),
        pytest.param("[" * 300 + "]" * 300, "f:1:257: error: this is nested too deeply", id="deep JSON"),
        pytest.param("- " * 200_000, "f:1:513: error: this is nested too deeply", id="deep block"),
    ],
)
def test_a_bad_file_is_a_located_error(save, content, start):
    with pytest.raises(UnusableError) as raised:
        Reader().read(save("f", content))
    assert str(raised.value).startswith(start)


@pytest.mark.parametrize(
    ("text", "cause"), [("a:\n\tb: 1", "tabs"), ("a:\xa0b\xa0c: d: e", "U+00A0"), ("```", "fence")]
)
def test_a_syntax_error_names_its_usual_cause(text, cause):
    with pytest.raises(UnusableError) as raised:
        parsed(text)
    assert cause in str(raised.value)


@given(st.text("ab1:-[]{},&*<!|>?'\"#%\\ \t\n", max_size=30))
def test_any_text_is_read_or_refused_with_a_place(text):
    try:
        locations = [document.location for document in Source("f", text).documents()]
    except UnusableError as error:
        locations = [problem.location for problem in error.problems]
    assert all(location.line >= 1 for location in locations)


def test_a_key_may_be_written_twice_with_one_value():
    (document,) = Source("f", "a: x\nb: {c: 1, d: 2}\na: 'x'\nb: {d: 2, c: 1}\n").documents()
    assert document.value == {"a": "x", "b": {"c": 1, "d": 2}}
