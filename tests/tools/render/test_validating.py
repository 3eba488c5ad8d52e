"""`render --schemas`, and what `--xrd` warns of."""

import re

import pytest
from click.testing import CliRunner

from function.cli.check import command as check
from function.tools.files.writer import to_yaml
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.judging import judge
from tests.tools.manifests import composition, ours, parsed, patch, step, template, xr, xrd

CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.org
  names: {kind: Thing}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: size(self.metadata.name) > 0}]
        properties:
          spec:
            type: object
            required: [size, class]
            x-kubernetes-validations: [{rule: self.size < 100, message: too large}]
            properties: {size: {type: integer}, class: {type: string, default: ssd}, zone: {type: string}}
"""


def resource(body, *patches):
    return template("one", *patches) | {"base": parsed(body)[0]}


def thing(spec, *patches, version="v1"):
    return resource(f"{{apiVersion: example.org/{version}, kind: Thing, spec: {spec}}}", *patches)


def service(spec):
    return f"{{apiVersion: v1, kind: Service, spec: {spec}}}"


def wrapper(manifest, more=""):
    head = "apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object"
    return resource(f"{{{head}, spec: {{forProvider: {{manifest: {manifest}}}, {more}}}}}")


@pytest.fixture
def run(save, render, tmp_path):
    """Gives the status and, for each problem, its severity, the text of its line and its message."""

    def rendered(one, *flags, given=None, definition=None):
        save("crd.yaml", CRD)
        save("xrd.yaml", definition or xrd({"size": {"type": "string", "enum": ["big"]}}))
        result = render(save("xr.yaml", given or xr({"size": "big"})), save("c.yaml", composition(ours(one))), *flags)
        found = re.findall(r"^(\S+):(\d+):\d+: (\w+): (.*)", result.stderr, re.MULTILINE)
        lines = [(tmp_path / file).read_text().splitlines()[int(line) - 1].strip(" -") for file, line, *_ in found]
        return result.exit_code, [(each[2], line, each[3]) for each, line in zip(found, lines, strict=True)]

    return rendered


@pytest.mark.parametrize(
    ("one", "line", "message"),
    [
        (
            thing("{size: 1}", patch("spec.size", "spec.size")),
            "fromFieldPath: spec.size",
            "takes a number, not a string",
        ),
        (
            thing("{size: 1, zoen: a}"),
            "zoen: a",
            'would drop spec.zoen: spec has no field "zoen". Did you mean "zone"?',
        ),
        (thing("{zone: a}"), "zone: a", "Thing requires spec.size, and nothing sets it."),
        (thing("{size: 100}"), "size: 100", 'spec fails the rule "self.size < 100": "too large"'),
        (thing("{size: 1}", version="v2"), "apiVersion: example.org/v2", 'no version "v2"'),
        (
            wrapper(service("{ports: [{port: http}]}")),
            "port: http",
            "the wrapped Service refuses this: spec.ports[0].port",
        ),
        (wrapper(service("{ports: [{name: a}]}")), "name: a", "the wrapped Service requires spec.ports[0].port"),
        (resource(service("{type: Private}")), "type: Private", 'spec.type takes one of "ClusterIP"'),
        (resource("{apiVersion: v1, kind: Secret, data: {a: hunter2}}"), "a: hunter2", "data.a takes base64."),
        (resource("{apiVersion: v1, kind: ResourceQuota, spec: {hard: {a: 2GB}}}"), "a: 2GB", "takes a quantity"),
    ],
)
def test_a_fault_is_one_error_at_the_line_that_wrote_it(run, one, line, message):
    status, [problem] = run(one, "--schemas", "crd.yaml")
    assert (status, *problem[:2]) == (1, "error", line)
    assert problem[2].startswith('resource "one": ')
    assert message in problem[2]
    assert "hunter2" not in problem[2]


@pytest.mark.parametrize(
    "one",
    [
        thing("{size: 1, zone: null}"),
        resource("{apiVersion: example.org/v1, kind: Thing, status: {any: 1}}"),
        resource("{apiVersion: example.org/v1, kind: Other, spec: 1}"),
        wrapper(service("{ports: [{name: a}]}"), "managementPolicies: [Observe]"),
        wrapper(service("{ports: [{name: a}]}"), "references: [{patchesFrom: {}, toFieldPath: 'spec.ports[0].port'}]"),
        wrapper("text"),
    ],
)
def test_what_a_cluster_takes_is_no_fault(run, one):
    assert run(one, "--schemas", "crd.yaml") == (0, [])


def test_without_the_flag_a_built_in_kind_gets_only_a_note(run):
    status, [problem] = run(resource(service("{ports: [{port: http}]}")))
    assert (status, *problem[:2]) == (0, "note", "port: http")


def test_a_field_of_a_newer_kubernetes_only_warns(run):
    status, [problem] = run(resource(service("{somethingNew: 1}")), "--schemas", "crd.yaml")
    assert (status, problem[0]) == (0, "warning")
    assert "has no spec.somethingNew in Kubernetes 1." in problem[2]


def test_schemas_that_cannot_be_read_or_are_lacking_are_told(save, render):
    files = save("xr.yaml", xr()), save("c.yaml", composition(ours(template("one"))))
    unread, lacking = (render(*files, "--schemas", path) for path in ("none.yaml", "xr.yaml"))
    assert (unread.exit_code, lacking.exit_code) == (2, 0)
    assert "none.yaml: error: cannot read this" in unread.stderr
    assert "example.org/v1: Thing" in lacking.stderr


@pytest.mark.parametrize("kind", ["XApp", "App"])
def test_the_xrd_warns_of_what_it_would_refuse_or_drop(run, kind):
    given = xr({"size": "huge", "szie": 1, "publishConnectionDetailsTo": {"name": "a"}}, kind)
    status, problems = run(template("one"), "--xrd", "xrd.yaml", given=given)
    assert (status, [each[:2] for each in problems]) == (0, [("warning", "szie: 1"), ("warning", "size: huge")])


def test_the_xrd_warns_also_when_the_pipeline_fails(run):
    one = template("one", patch("spec.size", "spec.size", transforms=[{"type": "map", "map": {"big": 1}}]))
    status, problems = run(one, "--xrd", "xrd.yaml", given=xr({"size": "huge"}))
    assert (status, [each[0] for each in problems]) == (1, ["warning", "error"])


def test_the_xrd_warns_of_status_that_it_would_drop(save, render):
    writing = ours(template("one"), status={"url": "here"}, apiVersion="patchwork.fn.crossplane.io/v1beta1")
    result = render(save("xr.yaml", xr()), save("c.yaml", composition(writing)), "--xrd", save("xrd.yaml", xrd()))
    assert result.exit_code == 0, result.stderr
    assert re.match(r"c.yaml:\d+:\d+: warning: the XR's status: XApp would drop status.url", result.stderr)


def test_nothing_is_said_of_an_invented_value():
    [obj] = parsed(service("{ports: [{port: <db.status.port>}]}"))
    assert [each.path for each in judge(obj, Schemas())] == [("spec", "ports", 0, "port")]
    assert judge(obj, Schemas(), lambda value: str(value).startswith("<")) == []


def test_a_fault_in_a_go_template_is_at_its_line(save, render):
    text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {annotations: { {{ $key }}: one }}\ndata:\n  a: {{ 1 }}\n"
    key = "{{ $key := `gotemplating.fn.crossplane.io/composition-resource-name` }}\n"
    given = {"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate", "source": "Inline"}
    written = to_yaml([composition(step("function-go-templating", input=given | {"inline": {"template": key + text}}))])
    result = render(save("xr.yaml", xr()), save("c.yaml", written), "--schemas", save("crd.yaml", CRD))
    line = next(number for number, each in enumerate(written.splitlines(), 1) if each.strip() == "a: {{ 1 }}")
    assert result.exit_code == 1
    assert re.match(rf'c.yaml:{line}:\d+: error: resource "one": ConfigMap refuses this: data.a', result.stderr)


def test_render_and_check_read_a_clusters_schemas(api_server, save, render):
    one = resource("{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: 1}")
    file, flags = save("c.yaml", composition(ours(one))), ["--schemas", "cluster:test"]
    flags += ["--kubeconfig", str(api_server().kubeconfig)]
    for result in (render(save("xr.yaml", xr()), file, *flags), CliRunner().invoke(check, [file, *flags])):
        assert result.exit_code == 1
        assert "StorageClass refuses this: provisioner takes a string" in result.output
