"""Families of requests in which something is large or is repeated. Each gives a description and a request."""

from function.expressions.library import FUNCTIONS as CEL_FUNCTIONS
from function.gotemplate.library import FUNCTIONS as GO_FUNCTIONS
from tests.compose.harness import OURS, convert, entry, obj, patch, request, step_input

EMOJI = "\U0001f600"
_TEXTS = {
    "short": "a",
    "medium": "x" * 250,
    "mediumWide": EMOJI + "x" * 250,
    "long": "x" * 20_000,
    "wide": EMOJI + "x" * 20_000,
    "words": "aB c/d.e,1\n" * 2000,
    "wideWords": (EMOJI + "a" + "x" * 200) * 100,
    "digits": "1" * 4000,
    "json": "[" + '{"a":[]},' * 1000 + "1]",
    "base64": "8J+YgHh4" + "eHh4" * 5000,
}
_LISTS = {
    "numbers": list(range(1000)),
    "strings": [f"s{n}" for n in range(1000)],
    "maps": [{"a": n} for n in range(300)],
    "texts": [_TEXTS["wide"], _TEXTS["long"]],
}
_MAPS = {"keys": {f"k{n}": n for n in range(1000)}, "holder": {"a": _TEXTS["wide"]}, "longKey": {_TEXTS["wide"]: 1}}
_VALUES = _TEXTS | _LISTS | _MAPS
_BY_KIND = {"string": _TEXTS, "list": _LISTS, "map": _MAPS, "any": _VALUES}


def family(*, full_size):
    """One of full size gets the real limit, since a quadratic cost shows only there. It is too slow to trace memory."""

    def mark(build):
        build.full_size = full_size
        return build

    return mark


def thing(name="r", spec=None, **fields):
    return {"name": name, "template": obj(spec=spec or {}), **fields}


def go_template(text):
    header = {"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate"}
    return header | {"source": "Inline", "inline": {"template": text}}


def _spec_for(source):
    return {name: value for name, value in _VALUES.items() if f".{name}" in source}


@family(full_size=False)
def cel_calls(rng):
    """One function, called in a loop on large arguments."""

    def argument(kinds):
        kind = rng.choice(kinds)
        if kind in _BY_KIND:
            return f"xr.spec.{rng.choice(list(_BY_KIND[kind]))}"
        return {"int": rng.choice(["1", "900"]), "bytes": "bytes(xr.spec.long)"}.get(kind)

    while True:
        (form, name), function = rng.choice(sorted(CEL_FUNCTIONS.items()))
        arguments = [argument(kinds) for kinds in rng.choice(function.overloads).parameters]
        if arguments and all(arguments) and (name[0].isalpha() or name in ("_+_", "_==_", "_<_", "@in")):
            break
    if not name[0].isalpha():
        call = f" {name.strip('_@')} ".join(arguments)
    elif form == "method":
        call = f"{arguments[0]}.{name}({', '.join(arguments[1:])})"
    else:
        call = f"{name}({', '.join(arguments)})"
    source = rng.choice(["${lists.range(9000).map(i, %s).size()}", "${lists.range(9000).map(i, %s)}"]) % call
    return source, request(thing(spec={"a": source}), header=OURS, spec=_spec_for(call))


@family(full_size=False)
def go_calls(rng):
    name, function = rng.choice(sorted(GO_FUNCTIONS.items()))
    kinds = [*function.parameters, *[function.rest] * (2 if function.rest else 0)]
    arguments = [f"$s.{rng.choice(list(_BY_KIND[k]))}" if k in _BY_KIND else rng.choice(["1", "900"]) for k in kinds]
    call = " ".join([name, *arguments])
    use = rng.choice(["{{ $kept = list $kept (%s) }}", "{{ %s }}"]) % call
    start = "{{ $s := .observed.composite.resource.spec }}{{ $kept := list }}"
    return use, request(input=go_template(f"{start}{{{{ range 9000 }}}}{use}{{{{ end }}}}"), spec=_spec_for(call))


_PIECES = (
    *("${", "}", "$${", "${1}", "//", "'", '"', "r'", "'''", "\\", "{", "(", ")", "[", " ", "\n", "a", ".a", EMOJI),
    *("{{", "}}", "{{1}}", "{{- ", " -}}", "{{/*", "{{$a := 1}}", "{{$}}", "{{if 1}}", "{{end}}", "|", "`"),
    *("---\n", "- ", "a: ", "a: b\n", "&a ", "*a ", "? ", "#", "<<: ", "%"),
)


@family(full_size=False)
def repeated_text(rng):
    """A few tokens over and over, wherever text is parsed."""
    start, piece = rng.choice(["", "${", "{{", *_PIECES]), "".join(rng.choices(_PIECES, k=rng.randint(1, 2)))
    text, where = start + piece * (60_000 // len(piece)), rng.choice(["template", "Go template", "format"])
    if where == "Go template":
        built = request(input=go_template(text))
    elif where == "template":
        built = request(thing(spec={"a": text}), header=OURS)
    else:
        formats = patch("spec.a", "spec.a", {"type": "string", "string": {"type": "Format", "fmt": text}})
        built = request(thing(patches=[formats]), header=OURS, spec={"a": 1})
    return f"{start!r} and many of {piece!r} in a {where}", built


_WAITS = "${resources.r.status.id}"
_SECRET = obj("Secret", "v1", stringData={"a": "${xr.spec.n}"})
_TO_ENVIRONMENT = {"type": "ToEnvironmentFieldPath"}
# Each gives the place of a list or map, and its nth item.
PARTS = {
    "fields": lambda n: ("spec", {f"f{n}": "${xr.spec.a}"}),
    "constant fields": lambda n: ("spec", {f"c{n}": n}),
    "waiting fields": lambda n: ("spec", {f"w{n}": _WAITS}),
    "computed keys": lambda n: ("spec", {f"${{xr.spec.a}}-{n}": 1}),
    "fields from required": lambda n: ("spec", {f"q{n}": f"${{required.q{n}.spec}}"}),
    "fields from the environment": lambda n: ("spec", {f"e{n}": f"${{environment.?e{n}}}"}),
    "fields from variables": lambda n: ("spec", {f"v{n}": f"${{variables.v{n}}}"}),
    "patches": lambda n: ("patches", patch("spec.a", f"spec.p{n}")),
    "appending patches": lambda n: ("patches", patch("spec.list", "spec.l", merge="ForceMergeObjectsAppendArrays")),
    "patches that lack a source": lambda n: ("patches", patch("spec.none", f"spec.n{n}", required=True)),
    "waiting patches": lambda n: (
        "patches",
        {"type": "FromExpression", "expression": _WAITS[2:-1], "toFieldPath": f"spec.x{n}"},
    ),
    "patches to the environment": lambda n: ("patches", patch("status.none", f"e{n}", **_TO_ENVIRONMENT)),
    "a failing patch": lambda n: ("patches", patch("spec.a", "spec.a", *[convert("int64")] * (n == 0))),
    "readiness checks": lambda n: ("readinessChecks", {"type": "NonEmpty", "fieldPath": "kind"}),
    "connection details": lambda n: ("connectionDetails", {"name": f"d{n}", "type": "FromValue", "value": "secret"}),
    "dependencies": lambda n: ("dependsOn", f"t{n}"),
    "resources": lambda n: ("resources", thing(f"t{n}")),
    "waiting resources": lambda n: ("resources", thing(f"w{n}", {"a": _WAITS})),
    "dependants": lambda n: ("resources", thing(f"d{n}", dependsOn=["r"])),
    "protected resources": lambda n: ("resources", thing(f"p{n}", protect=True)),
    "loops": lambda n: ("resources", thing(f"l{n}", forEach={"items": "['a']"})),
    "waiting loops": lambda n: ("resources", thing(f"m{n}", forEach={"items": _WAITS[2:-1]})),
    "Secrets": lambda n: ("resources", {"name": f"s{n}", "template": _SECRET}),
    "required": lambda n: ("required", {"name": f"q{n}", **obj(), "matchName": "${xr.spec.a}"}),
    "variables": lambda n: ("variables", {"name": f"v{n}", "expression": "xr.spec.a"}),
    "defaults": lambda n: ("defaults", {"template": {"spec": {f"d{n}": 1}}}),
    "waiting defaults": lambda n: ("defaults", {"template": {"spec": {f"x{n}": _WAITS}}}),
    "warnings": lambda n: ("validations", {"expression": "false", "message": "${xr.spec.a}", "action": "Warn"}),
    "waiting validations": lambda n: ("validations", {"expression": "xr.status.a", "action": "Warn"}),
    "status fields": lambda n: ("status", {f"s{n}": _WAITS}),
    "live resources": lambda n: ("observed", {f"{prefix}{n}": obj(metadata={"name": "a"}) for prefix in "twdo"}),
    "live secrets": lambda n: ("observed", {f"c{n}": entry(details={"a": f"password{n}"})}),
    "earlier resources": lambda n: ("desired", {f"e{n}": obj()}),
}
_NEEDS = {"fields from required": "required", "fields from variables": "variables", "dependencies": "resources"}


def with_parts(names, count):
    """A step whose resource `r` is live, with `count` of each of the parts."""
    maps, lists = {"spec": {}, "status": {}, "observed": {"r": obj()}, "desired": {}}, {}
    for name in dict.fromkeys([*names, *(_NEEDS[name] for name in names if name in _NEEDS)]):
        for place, item in map(PARTS[name], range(count)):
            if place in maps:
                maps[place] |= item
            else:
                lists.setdefault(place, []).append(item)
    own = {key: lists.pop(key) for key in ("patches", "readinessChecks", "connectionDetails") if key in lists}
    first = thing("r", maps["spec"], dependsOn=lists.pop("dependsOn", []), **own)
    step = step_input(first, *lists.pop("resources", ()), header=OURS, status=maps["status"] or None, **lists)
    spec = {"a": "text", "n": 1, "list": [1]}
    return request(input=step, spec=spec, observed=maps["observed"], desired=maps["desired"])


@family(full_size=True)
def many_parts(rng):
    """What is quadratic is mostly two lists, one of which is read for each item of the other."""
    names = rng.sample(sorted(PARTS), 4)
    resources = sum(PARTS[name](0)[0] == "resources" for name in {*names, *map(_NEEDS.get, names)} - {None})
    return ", ".join(names), with_parts(names, 4900 // max(1, resources))


@family(full_size=True)
def other_steps(rng):
    """Many resources, for the steps that have no templates, and from a Go template."""
    count, kind = 2000, rng.choice(["auto-ready", "references", "selectors", "documents"])
    live = {f"r{n}": obj(status={"conditions": [{"type": f"c{n}"}] * rng.choice([1, 5])}) for n in range(count)}
    if kind == "auto-ready":
        step = {"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"}
    elif kind == "documents":
        name = "metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: r{{ . }}}}"
        step = go_template(
            f"{{{{ range {count} }}}}\n---\napiVersion: example.org/v1\nkind: Bucket\n{name} \n{{{{ end }}}}"
        )
    else:
        selector = {"type": "Selector", "selector": {"matchLabels": [{"key": "a", "type": "Value", "value": "b"}]}}
        sources = [{"ref": {"name": f"e{n}"}} if kind == "references" else selector for n in range(count)]
        header = {"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "kind": "Input"}
        step = header | {"spec": {"environmentConfigs": sources}}
    return kind, request(input=step, observed=live, desired=live, env=_MAPS["keys"])


FAMILIES = [*[cel_calls, go_calls, repeated_text] * 8, many_parts, many_parts, other_steps]
