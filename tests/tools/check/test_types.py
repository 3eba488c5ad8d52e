"""What `check` finds in expressions, and the correct ones that only look like those."""

import json

import pytest

from tests.tools.check.test_rules import SCHEMAS, findings

FIELDS = """
              cpu: {type: number, default: 1}
              public: {type: boolean, default: false}
              target: {x-kubernetes-int-or-string: true, default: 80}
              tags: {type: object, default: {}, additionalProperties: {type: string}}
              backup: {type: object, required: [days], properties: {days: {type: integer}}}
              users:
                type: array
                default: []
                items: {type: object, required: [name], properties: {name: {type: string}, role: {type: string}}}
"""
RICHER = SCHEMAS.replace("region: {type: string}\n", "region: {type: string}" + FIELDS)
THING = "{apiVersion: example.org/v1, kind: Thing}"


def assert_as_marked(step_input, schemas=RICHER):
    found, expected = findings(step_input, schemas=schemas)
    assert found == expected


def resource(*lines, kind="Thing", name="a", more=""):
    fields = "".join(f"      {line}\n" for line in lines)
    return f"- name: {name}\n{more}  template:\n    apiVersion: example.org/v1\n    kind: {kind}\n    spec:\n{fields}"


def marked(text, rule):
    return json.dumps(text) + (f" # {rule}" if rule else "")


INSIDE = {
    "type-mismatch": [
        "xr.spec.region + 1",
        "size(xr.spec.region) + 'a'",
        "xr.spec.region.split('-')[0] * 2",
        "xr.spec.ports.map(p, p.lowerAscii())",
        "xr.spec.ports.join(',')",
        "xr.spec.tags.transformList(k, v, v + 1)",
        "xr.spec.users.all(i, u, u.name + i == 'a')",
        "xr.spec.users.filter(u, u.name)",
        "xr.spec.region.map(x, x)",
        "xr.spec.?note + 'a'",
        "xr.spec.?note.orValue('a') + 1",
        "xr.spec.?note.optMap(n, n + 1)",
        "xr.spec.?note == xr.spec.region",
        "xr.spec.region.orValue('a')",
        "xr.spec.region ? 1 : 2",
        "xr.spec.public && xr.spec.port",
        "cel.bind(p, xr.spec.port, p + 'a')",
        "{'a': 1, 'b': 'c'}.a + 'd'",
        "string(environment.a) + 1",
        "quantity(xr.spec.region) > quantity('1')",
    ],
    "unknown-path": [
        "xr.spec.users.map(u, u.nmae)",
        "xr.spec.users.exists(i, u, has(u.nmae))",
        "xr.spec.?users.orValue([]).filter(u, true).map(u, u.nmae)",
        "xr.spec.users.sortBy(u, u.name)[0].nmae",
        "xr.spec.users[xr.spec.port].nmae",
        "xr.spec.users.first().nmae",
    ],
    "optional-field": [
        "xr.spec.note",
        "xr.spec.backup.days",
        "has(xr.spec.backup.days)",
        "xr.spec.users.map(u, u.role)",
        "has(xr.spec.backup) ? xr.spec.note : ''",
    ],
    "integer-division": ["xr.spec.cpu / 2", "xr.spec.cpu * 3 / xr.spec.port", "xr.spec.?cpu.orValue(1) / 2"],
    "": [
        "xr.spec.target + 1",
        "xr.spec.extra.a + 1",
        "dyn(xr.spec.region) + 1",
        "type(xr.spec.port) == string ? xr.spec.port + 'a' : 'b'",
        "(xr.spec.public ? 1 : 'a') + 1",
        "{'a': 1, 'b': 'c'}.b + 'd'",
        "xr.spec.users.map(xr, xr.name)",
        "(xr.spec.users + [{'other': 1}]).filter(u, has(u.other))",
        "merge(xr.spec.tags, {'a': 1}).a + 1",
        "has(xr.spec.note) ? xr.spec.note : ''",
        "!('note' in xr.spec) || xr.spec.note == ''",
        "xr.spec.?backup.days.orValue(1)",
        "xr.spec.users.filter(u, has(u.role)).map(u, u.role)",
        "xr.status.id + xr.metadata.namespace + xr.spec.tags.team + xr.spec.crossplane.compositionRef.name",
        "xr.spec.cpu / 2.0 + double(xr.spec.cpu) / 2 + xr.spec.cpu * 1.0 / 2",
        "xr.spec.port / 2 + int(xr.spec.cpu) / 2 + environment.a * 2 / 2",
        "type(timestamp(0)) == google.protobuf.Timestamp",
        "math.greatest(1, 2) + 1",
    ],
}


@pytest.mark.parametrize(("source", "rule"), [(each, rule) for rule in INSIDE for each in INSIDE[rule]])
def test_inside_an_expression(source, rule):
    assert_as_marked("resources:\n" + resource(f"a: {marked('${' + source + '}', rule)}"))


@pytest.mark.parametrize(
    ("field", "text", "rule"),
    [
        ("label", "${xr.spec.users.map(u, u.name)}", "type-mismatch"),
        ("label", "${xr.spec.port + 1}", "type-mismatch"),
        ("label", "ports: ${xr.spec.ports}", "type-mismatch"),
        ("label", "${xr.spec.ports}\n", "type-mismatch"),
        ("hosts", "${xr.spec.ports.map(p, p + 1)}", "type-mismatch"),
        ("gigabytes", "${xr.spec.port}\n", "trailing-newline"),
        ("label", "${xr.spec.port}\n", ""),
        ("hosts", "${xr.spec.users.map(u, u.?role)}\n", ""),
        ("hosts", "${environment.hosts}\n", ""),
        ("hosts", "${[]}", ""),
        ("label", "${duration('1h')}", ""),
        ("label", "${xr.spec.public ? null : 'a'}", ""),
        ("gigabytes", "${xr.spec.target}", ""),
    ],
)
def test_a_result_must_fit_its_field(field, text, rule):
    assert_as_marked("resources:\n" + resource("tier: ssd", f"{field}: {marked(text, rule)}", kind="Disk"))


def test_an_enum_is_not_tried_in_full_once_an_expression_has_picked_from_it():
    schemas = RICHER.replace("enum: [small, large]", "enum: [ssd, tape]")
    for text, rule in (("${xr.spec.size}", "type-mismatch"), ("${when(xr.spec.size != 'tape', xr.spec.size)}", "")):
        assert_as_marked("resources:\n" + resource(f"tier: {marked(text, rule)}", kind="Disk"), schemas)


def transformed(source, *transforms):
    listed = ", ".join(f"{{type: cel, cel: {json.dumps(each)}}}" for each in transforms)
    patch = f"{{fromFieldPath: {source}, toFieldPath: spec.a, transforms: [{listed}]}}"
    return f"resources:\n- name: a\n  base: {THING}\n  patches:\n  - {patch}"


PLAIN = "resources:\n" + resource("a: b")
NOTE = "a: ${xr.spec.note}"
STEPS = [
    "condition: xr.spec.region # type-mismatch\n" + PLAIN,
    "validations: [{expression: size(xr.spec.users)}] # type-mismatch\n" + PLAIN,
    "statusConditions: [{type: A, status: xr.spec.port}] # type-mismatch\n" + PLAIN,
    "statusConditions: [{type: A, status: xr.spec.region}]\n" + PLAIN,
    "resources:\n" + resource("$if: xr.spec.?note # type-mismatch"),
    "resources:\n" + resource("a: b", more="  forEach: {items: '${xr.spec.port}'} # type-mismatch\n"),
    "resources:\n" + resource("a: ${item + 'a'} # type-mismatch", more="  forEach: {items: [1, 2]}\n"),
    "resources:\n" + resource("a: ${item.value + 1} # type-mismatch", more="  forEach: {items: '${xr.spec.tags}'}\n"),
    "resources:\n" + resource("a: ${item + 'a'}", more="  forEach: {items: '${[timestamp(0)]}'}\n"),
    "variables: [{name: v, expression: xr.spec.port + 1}]\nresources:\n"
    + resource("a: ${variables.v + 'a'} # type-mismatch"),
    transformed("spec.port", "value + 'a'") + " # type-mismatch",
    transformed("spec.port", "string(value)", "value + 1") + " # type-mismatch",
    transformed("spec.port", "timestamp(value)", "value + 'a'"),
    transformed("spec.note", "xr.spec.note + value"),
    "resources:\n" + resource("$if: has(xr.spec.note)", NOTE) + resource(NOTE + " # optional-field", name="b"),
    "resources:\n" + resource(NOTE, more="  condition: xr.spec.?note.hasValue()\n"),
    "validations: [{expression: has(xr.spec.note)}]\nresources:\n" + resource(NOTE),
    "variables: [{name: v, expression: has(xr.spec.note)}]\nresources:\n" + resource("$if: variables.v", NOTE),
    "variables: [{name: v, expression: xr.spec.note}] # optional-field\nresources:\n" + resource("a: ${variables.v}"),
    "variables: [{name: v, expression: xr.spec.note}]\nresources:\n"
    + resource("$if: has(xr.spec.note)", "a: ${variables.v}"),
]


@pytest.mark.parametrize("step_input", STEPS, ids=range(len(STEPS)))
def test_in_a_step(step_input):
    assert_as_marked(step_input)


def test_a_rule_of_the_xrd_may_require_an_optional_field():
    rule = "x-kubernetes-validations: [{rule: has(self.note)}]\n            required: [region"
    assert_as_marked("resources:\n" + resource(NOTE), RICHER.replace("required: [region", rule))


@pytest.mark.parametrize(
    ("egg", "more", "cycles"),
    [
        (["a: ${resources.hen.status.id}"], "", 1),
        (["a: id-${variables.hen}"], "", 1),
        (["a: ${connections.hen.id}"], "", 1),
        (["a: ${resources.egg.status.id}"], "", 1),
        (["a: b"], "  dependsOn: [hen]\n", 1),
        (["a: ${resources.?hen.status.id}"], "", 0),
        (["a: '${has(resources.hen) ? resources.hen.status.id : 1}'"], "", 0),
        (["a: ${xr.spec.public && variables.hen == 'a'}"], "", 0),
        (["$if: xr.spec.public", "a: ${resources.hen.status.id}"], "", 0),
        (["a: b"], "  readinessChecks: [{type: Expression, expression: resources.hen.status.ok}]\n", 0),
    ],
)
def test_resources_that_wait_for_each_other(egg, more, cycles):
    step_input = "variables: [{name: hen, expression: resources.hen.status.id}]\nresources:\n"
    step_input += resource("a: ${resources.egg.status.id}", name="hen") + resource(*egg, name="egg", more=more)
    assert [rule for _, rule in findings(step_input, schemas=RICHER)[0]] == ["reference-cycle"] * cycles


def test_variables_that_double_a_type_each_stay_small():
    doubling = "".join(
        f"- {{name: v{n + 1}, expression: \"{{'a': variables.v{n}, 'b': variables.v{n}}}\"}}\n" for n in range(60)
    )
    assert_as_marked(
        f"variables:\n- {{name: v0, expression: '1'}}\n{doubling}resources:\n" + resource("a: ${variables.v60}")
    )


@pytest.mark.parametrize(
    ("match", "own", "cycles"), [("{}", "b: 1", 1), ("{name: other}", "b: 1", 0), ("{}", "peer: none", 0)]
)
def test_a_default_that_makes_a_resource_wait_for_itself(match, own, cycles):
    step_input = f"defaults:\n- match: {match}\n  template: {{spec: {{peer: '${{resources.a.status.id}}'}}}}\n"
    step_input += "resources:\n" + resource(own) + resource("b: 1", name="other")
    assert [rule for _, rule in findings(step_input, schemas=RICHER)[0]] == ["reference-cycle"] * cycles
