"""What is fuzzed. A target takes any bytes, and raises if a property does not hold for them."""

import json
import math
from contextlib import suppress

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.message import DecodeError
from google.protobuf.struct_pb2 import Struct

from function.fn import FunctionRunner
from function.gotemplate.errors import TemplateError
from function.gotemplate.template import Template
from function.step.kind import Host
from function.values.errors import BadSyntaxError, BadValueError, LimitError
from function.values.fieldpath import parse_path
from function.values.go import json as gojson
from function.values.go.fmt import compile_sprintf
from function.values.go.quantity import parse_quantity
from function.values.go.regexp import Regexp
from function.values.go.strconv import format_float, parse_float
from function.values.go.strings import from_bytes, to_bytes
from function.values.limits import NESTING, RESPONSE_BYTES, STRING_BYTES
from function.values.proto.encode import Encoder
from function.values.proto.structs import from_struct
from function.values.work import Budget
from function.values.yaml.blocks import UnusualError, read_blocks
from function.values.yaml.reader import GoBuilder
from tests.compose.harness import NAME, obj, patch, request, string, template
from tests.fuzz.draw import Draw


def paths(data):
    try:
        path = parse_path(data.decode(errors="replace"))
    except BadSyntaxError as error:
        assert str(error).isprintable()
        return
    assert len(path.segments) <= NESTING
    assert str(path).isprintable()
    if all(type(segment) is int or segment.isalnum() for segment in path.segments) and len(data) < 1000:
        assert parse_path(str(path)).segments == path.segments


def formats(data):
    fmt, _, rest = data.partition(b"\0")
    draw = Draw(rest)
    values = draw.some(lambda: gojson.whole_as_int(draw.value()) if draw.below(2) else draw.value())
    for strict, refusals in ((False, ()), (True, (BadSyntaxError, BadValueError))):
        with Budget(), suppress(LimitError, *refusals):
            printed = compile_sprintf(fmt.decode(errors="replace"), len(values), strict=strict)(values)
            assert len(to_bytes(printed)) <= STRING_BYTES


def quantities(data):
    text = from_bytes(data)
    with suppress(BadValueError):
        number = parse_quantity(text)
        assert math.isnan(number) or (number <= 0 if text.startswith("-") else number >= 0)
    with suppress(BadValueError):
        number = parse_float(text)
        assert math.isnan(number) or parse_float(format_float(number)) == number


def regexps(data):
    pattern, _, subject = map(from_bytes, data.partition(b"\0"))
    with Budget(), suppress(BadSyntaxError, LimitError):
        regexp = Regexp(pattern)
        groups = regexp.find(subject)
        assert regexp.matches(subject) == (groups is not None)
        assert all(to_bytes(group) in to_bytes(subject) for group in groups or ())


def json_text(data):
    try:
        value = gojson.loads(from_bytes(data))
    except (BadValueError, LimitError):
        return
    written = gojson.dumps(value)
    assert gojson.loads(written) == json.loads(written.encode(), parse_int=float) == value


def encoder(data):
    draw = Draw(data)
    # The padding moves each length across the points where it takes another byte.
    shared = draw.mapping() | {"k" * draw.below(256) * 2: ["é" * draw.below(256) * draw.pick(1, 40)]}
    first, changed = Encoder(), shared | draw.mapping() | {"again": shared}
    for mapping, wire in ((shared, first.struct(shared)), (changed, Encoder(first.entries).struct(changed))):
        expected = Struct()
        expected.update(mapping)
        # As text, because NaN is not equal to itself.
        assert len({json.dumps(from_struct(each), sort_keys=True) for each in (Struct.FromString(wire), expected)}) == 1


def go_templates(data):
    source, world = data.decode(errors="replace"), Host(lambda count: bytes(count), lambda: 0)
    try:
        with Budget(20_000):
            compiled = Template(source)
            output = compiled.render({"a": {"b": [1, "x", None]}, "s": "é 1"}, world)
    except TemplateError as error:
        assert 0 <= error.offset <= len(source)
        return
    except LimitError:
        return
    traced, recording = compiled.trace({"a": {"b": [1, "x", None]}, "s": "é 1"}, world)
    assert traced == output
    assert to_bytes("".join(piece.text for piece in recording.pieces)) == to_bytes(output)


def yaml_blocks(data):
    text = from_bytes(data) + "\n"
    with suppress(UnusualError):
        quick = read_blocks(text)
        assert repr(quick) == repr(GoBuilder().first(text))


def _answer(wire):
    answer = FunctionRunner().answer_wire(wire)
    if answer.crash:
        raise answer.crash
    assert len(answer.wire) <= RESPONSE_BYTES
    return answer


def handler(data):
    assert _answer(Draw(data).request().SerializeToString()).response.meta.ttl.seconds


def wire(data):
    answer = _answer(data)
    try:
        assert answer.response.meta.ttl.seconds
    except DecodeError:
        # What earlier steps made is passed on unread, so damage may go out only if it came in.
        with suppress(DecodeError):
            fnv1.RunFunctionRequest.FromString(data)
            raise AssertionError("a sound request got a damaged response") from None


_DRAWN = [bytes((step * index + index // 7) % 256 for index in range(200)) for step in (0, 1, 3, 5, 12, 29)]
_GO_TEMPLATES = [
    b"a {{- /* c */ -}} {{ $x := .a.b }}{{ range $i, $v := $x }}{{ if not $v }}{{ break }}{{ end }}{{ $i }}{{ end }}",
    b'{{ define "t" }}{{ . | toYaml | nindent 2 }}{{ end }}{{ template "t" .a }}{{ include "t" $ | fromYaml }}',
    b"{{ with .n }}{{ else with (index .a `b` 0) }}{{ printf \"%5v\\x41\" . 'a' 0x1p4 1+2i -0_7 nil }}{{ end }}",
    b'{{ block "b" .s }}{{ regexReplaceAll "(.)" . "$1" | snakecase }}{{ (semver "1.2.3").Major }}{{ end }}',
]
_REQUEST = request(
    template(patch("spec.a[0]", "spec.b", string("Format", fmt="%v")), patch("status", type="ToCompositeFieldPath")),
    spec={"a": [1, {"b": None}]},
    observed={NAME: obj(status={"conditions": [{"type": "Ready", "status": "True"}]})},
    desired={"earlier": obj()},
    env={"a": True},
).SerializeToString(deterministic=True)

TARGETS = {
    "paths": (paths, [b"spec.a[0].b", b"a['b.c'][*]", b"a..b", b"a[4294967296"]),
    "formats": (formats, [b"%s-%05d\0\2", b"%[2]*.[1]*f %#v %+q %x\0\3\1\1\1\1\3\7", b"%#.3g%U%!\0\1\0\1\3"]),
    "quantities": (quantities, [b"1.5Gi", b"-500m", b"12345678901234567890e-7", b"0x1_0.8p-2", b"1e999999999"]),
    "regexps": (regexps, [b"^(a+)(?P<b>\\pL)?\0aab", b"(?i)[[:alpha:]\\P{Cn}-]\\B\\Qa\\E{1,2}\0\xc3\xa9\xffa", b"("]),
    "json": (json_text, [b'{"a":[1e21,null,true,"\\ud83d\\ude00\\ud800<"]}', b"[" * 300, b'"\xff"', b"-0.1e-7"]),
    "go-templates": (go_templates, _GO_TEMPLATES),
    "yaml-blocks": (yaml_blocks, [b"a:\n- b: 'c' # d\n  e: |-\n    f\n\n-\n  - - 1.5\n\"g h\":\n  i:j: [k, {l: no}]"]),
    "encoder": (encoder, _DRAWN),
    "handler": (handler, _DRAWN),
    "wire": (wire, [_REQUEST, _REQUEST[:-9], b""]),
}
"""Each target with its seeds."""
