"""Schemas, and the values that an API server accepts, refuses or changes under each. A real one confirms them."""

from function.schema.keywords import EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, OPEN, RULES

TEXT, INT, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}


def struct(**properties):
    return {"type": "object", "properties": properties}


def listing(items):
    return {"type": "array", "items": items, "maxItems": 9}


def text(name):
    return TEXT | {"format": name}


def ruled(schema, rule):
    return schema | {RULES: [{"rule": rule}]}


PAIR, A, B = struct(a=INT, b=INT), {"required": ["a"]}, {"required": ["b"]}
POD = {"apiVersion": "v1", "kind": "Pod"}
UUID = "123e4567-e89b-42d3-a456-426614174000"

# The schema, values that are stored as they are, and values that are refused.
CHECKS = [
    (TEXT, ["", "1"], [1, True, [], {}]),
    (INT, [0, 1.0, 2**63 - 1], [1.5, "1", True, 2**64]),
    (NUMBER, [1, 1.5], ["1", False]),
    ({"type": "boolean"}, [False], [0, "true"]),
    ({INT_OR_STRING: True}, [1, "50%"], [True, 1.5, [], {}]),
    ({OPEN: True}, [1, "a", {"a": [{"b": None}]}], []),
    (TEXT | {"nullable": True}, [None], [1]),
    (TEXT | {"enum": ["a"]}, ["a"], ["A", ""]),
    (TEXT | {"enum": ["a", None], "nullable": True}, ["a"], [None]),
    ({OPEN: True, "enum": [1]}, [1, 1.0], [True, "1"]),
    (INT | {"minimum": 1, "maximum": 3}, [1, 3], [0, 4]),
    (NUMBER | {"minimum": 1, "exclusiveMinimum": True, "maximum": 3, "exclusiveMaximum": True}, [1.5], [1, 3]),
    (INT | {"multipleOf": 5}, [0, 10], [7]),
    (NUMBER | {"multipleOf": 0.1}, [0.3], [0.35]),
    (INT | {"format": "int32"}, [2**31 - 1], []),
    (TEXT | {"minLength": 2, "maxLength": 2}, ["éé"], ["é", "abc"]),
    (TEXT | {"pattern": r"b\d$"}, ["ab1"], ["b1\n", "b٣"]),
    (TEXT | {"pattern": "^[[:alpha:]]+$"}, ["ab"], ["a1"]),
    (text("date-time"), ["2024-02-29T10:00:00Z", "2024-01-01t10:00:00.5+01:00"], ["tomorrow", "2023-02-29T10:00:00Z"]),
    (text("date"), ["2024-02-29"], ["20240229", "2024-13-01", ""]),
    (text("duration"), ["1h30m", "3 days", "0"], ["soon", "5"]),
    (text("uuid"), [UUID, UUID.replace("-", "")], [UUID[1:]]),
    (text("uuid4"), [UUID], [UUID.replace("-4", "-1")]),
    (text("byte"), ["YQ=="], ["YQ", "!"]),
    (text("email"), ["a@example.org", "A <a@example.org>"], ["a", "a@"]),
    (text("hostname"), ["example.org", "a", "a-b.example.org"], ["-a", "a b", "a..b", "a_b"]),
    (text("uri"), ["https://example.org/a", "/a"], ["example.org", ""]),
    (text("ipv4"), ["192.0.2.1", "192.0.2.01"], ["192.0.2", "192.0.2.256", "::1"]),
    (text("ipv6"), ["2001:db8::1"], ["192.0.2.1", ":::"]),
    (text("cidr"), ["192.0.2.1/24", "2001:db8::/32"], ["192.0.2.0", "192.0.2.0/33"]),
    (text("mac"), ["00:00:5e:00:53:01"], ["00:00:5e"]),
    (text("made-up"), ["a"], []),
    (listing(INT) | {"minItems": 1, "maxItems": 2}, [[1, 1]], [[], [1, 2, 3], ["a"], [None], {}]),
    (listing(INT) | {LIST_TYPE: "set"}, [[1, 2]], [[1, 1]]),
    (listing(PAIR | A) | {LIST_TYPE: "map", LIST_KEYS: ["a"]}, [[{"a": 1}, {"a": 2}]], [[{"a": 1}, {"a": 1, "b": 1}]]),
    (listing(PAIR) | {OPEN: True}, [[{"c": 1}]], [[{"a": "x"}]]),
    (PAIR | A, [{"a": 1}], [{}, {"a": None}, []]),
    (PAIR | {"minProperties": 1, "maxProperties": 1}, [{"a": 1}], [{}, {"a": 1, "b": 1}]),
    ({"type": "object", "additionalProperties": TEXT}, [{"a": "b"}], [{"a": 1}]),
    (PAIR | {"allOf": [A, B]}, [{"a": 1, "b": 1}], [{"a": 1}]),
    (PAIR | {"anyOf": [A, B]}, [{"b": 1}], [{}]),
    (PAIR | {"oneOf": [A, B]}, [{"b": 1}], [{}, {"a": 1, "b": 1}]),
    (PAIR | {"not": A}, [{"b": 1}], [{"a": 1}]),
    ({"type": "object", EMBEDDED: True, OPEN: True}, [POD], [{"kind": "Pod"}, POD | {"metadata": {"name": 1}}]),
    (ruled(PAIR, "self.a < self.b"), [{"a": 1, "b": 2}], [{"a": 2, "b": 1}, {"a": 1}]),
    (ruled(PAIR, "!has(self.a) || has(self.b)"), [{}], [{"a": 1}]),
    (ruled(struct(**{"a-b": INT}), "self.a__dash__b > 0"), [{"a-b": 1}], [{"a-b": 0}]),
    (ruled(NUMBER, "self / 2.0 == 0.5"), [1], [2]),
    (ruled(text("duration"), "self < duration('1h')"), ["5m"], ["2h"]),
    (ruled(listing(INT), "self.all(n, n > 0)"), [[], [1]], [[1, 0]]),
    (ruled(INT, "self > oldSelf"), [1], []),
]
# The schema, a value, and what is stored.
CHANGES = [
    (PAIR, {"a": 1, "b": None, "c": 1}, {"a": 1}),
    ({"type": "object"}, {"a": 1}, {}),
    (listing(PAIR), [{"c": 1}], [{}]),
    (struct(a=PAIR) | {OPEN: True}, {"a": {"c": 1}, "c": 1}, {"a": {}, "c": 1}),
    (struct(a=INT | {"default": 1}) | A, {}, {"a": 1}),
    (struct(a=INT | {"default": 1}), {"a": None}, {"a": 1}),
    (struct(a=INT | {"default": 1, "nullable": True}), {"a": None}, {"a": None}),
    (struct(a=struct(b=INT | {"default": 1})), {}, {}),
    (struct(a=struct(b=INT | {"default": 1}) | {"default": {}}), {}, {"a": {"b": 1}}),
    (listing(INT | {"default": 1}), [None, 2], [1, 2]),
    ({"type": "object", "additionalProperties": INT | {"default": 1}}, {"a": None}, {"a": 1}),
    ({"type": "object", "additionalProperties": INT}, {"a": None}, {}),
    ({"type": "object", "additionalProperties": True}, {"a": {"b": 1}, "c": 1}, {"a": {}, "c": 1}),
    (PAIR | {EMBEDDED: True}, POD | {"metadata": {"name": "a", "c": 1}, "c": 1}, POD | {"metadata": {"name": "a"}}),
]
REFUSED = "refused"
CASES = [
    *((schema, value, value) for schema, accepted, _ in CHECKS for value in accepted),
    *((schema, value, REFUSED) for schema, _, refused in CHECKS for value in refused),
    *CHANGES,
]
