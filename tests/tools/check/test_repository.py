"""`check` on a whole repository: other tools' files, the Composition's own fields, Functions, scope and RBAC."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from function.cli.check import command
from function.input.resources import OUR_HEADER, Resource, Resources
from function.tools.files.writer import to_yaml
from tests.paths import ROOT
from tests.tools.manifests import composition, ours, parsed, patch, step, template, xrd

GOOD = composition(ours(template("a")))
BAD = composition(ours(template("a")), extra=1)
HELM = 'kind: Service\nmetadata:\n  {{- include "labels" . }}\n'
UPSTREAM = "example.org/crossplane-contrib/function-patch-and-transform:v0.9.0"
NAMESPACED = xrd(scope="Namespaced", claimNames=None) | {"apiVersion": "apiextensions.crossplane.io/v2"}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(files, *arguments):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        text = to_yaml(content) if isinstance(content, list) else content
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return CliRunner().invoke(command, ["--format=json", *(arguments or ".")], catch_exceptions=False)


def found(*documents, **files):
    """Each error and warning, with the key on its line."""
    result = check({"a.yaml": list(documents)} | {f"{name}.yaml": each for name, each in files.items()})
    lines = Path("a.yaml").read_text().splitlines()
    findings = [each for each in json.loads(result.stdout) if each["severity"] != "note"]
    assert result.exit_code == bool(findings)
    return [(each["rule"], lines[each["line"] - 1].strip(" -").partition(":")[0]) for each in findings]


def installed(name, package=UPSTREAM):
    return {"apiVersion": "pkg.crossplane.io/v1", "kind": "Function", "metadata": {"name": name}} | {
        "spec": {"package": package}
    }


def of_kind(api_version, kind, **fields):
    base = {"apiVersion": api_version, "kind": kind, **fields}
    return {"name": kind.lower(), "base": base, "readinessChecks": [{"type": "None"}]}


def go_template(api_version, kind, annotation="a: b"):
    text = f"apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  annotations:\n"
    text += f'    {{{{ setResourceNameAnnotation "a" }}}}\n    {annotation}\nspec:\n  replicas: 1\n'
    header = {"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate"}
    return step("templates", input=header | {"source": "Inline", "inline": {"template": text}})


@pytest.mark.parametrize("text", [HELM, "a: [", b"\xff", "# kind: Composition\na: 1\na: 2", '{"a": // b\n'])
def test_an_unrelated_unreadable_file_is_an_error_only_when_named(text):
    files = {"a.yaml": [GOOD], "site/b.yaml": text}
    result = check(files)
    assert (result.exit_code, "\n  site/b.yaml: line" in result.stderr) == (0, True)
    assert check(files, ".", "site/b.yaml").exit_code == 2


@pytest.mark.parametrize("document", [GOOD, xrd()])
def test_an_unreadable_composition_or_xrd_is_never_passed_over(document):
    assert check({"a.yaml": [GOOD], "b.yaml": to_yaml([document]) + "a: ["}).exit_code == 2


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("*draft*", "apis/a apis/old/b"),
        ("old", "apis/a apis/draft"),
        ("./apis/old/", "apis/a apis/draft"),
        ("**/apis/**/a.yaml", "apis/draft apis/old/b"),
        ("apis/old/**", "apis/a apis/draft"),
        ("ol", "apis/a apis/draft apis/old/b"),
        ("test_exclude*", "apis/a apis/draft apis/old/b"),
    ],
)
@pytest.mark.parametrize("path", [".", "apis", "{}"])
def test_exclude(glob, left, path):
    files = {f"apis/{name}.yaml": [BAD] for name in ("a", "draft", "old/b")}
    result = check(files, path.format(Path.cwd()), "--exclude", glob)
    assert [Path(each["file"]).absolute() for each in json.loads(result.stdout)] == [
        Path(f"{name}.yaml").absolute() for name in left.split()
    ]


def test_a_kustomize_patch_is_no_composition():
    part = GOOD | {"spec": {"writeConnectionSecretsToNamespace": "prod"}}
    assert check({"overlay/part.yaml": [part]}).exit_code == 1
    result = check({"overlay/kustomization.yaml": "patches: [{path: ./part.yaml}]"})
    assert (result.exit_code, "Kustomize patch" in result.stderr) == (0, True)


def test_the_compositions_own_fields():
    stray = ours(template("a")) | {"timeout": 1, "credentials": [{"name": "a", "source": "None", "secret": "b"}]}
    assert sorted(found(composition(stray, environment={"patches": [{}]}, secretNamespace="a"))) == [
        ("ignored-field", "environment"),
        *(("unknown-field", key) for key in ("secret", "secretNamespace", "timeout")),
    ]
    store = {"publishConnectionDetailsWithStoreConfigRef": {"name": "default"}}
    assert found(composition(ours(template("a")), resources=[], **store) | {"status": {}}) == []


@pytest.mark.parametrize(
    ("patches", "loses"),
    [
        ([patch("metadata.annotations", "metadata.annotations")], True),
        ([patch("spec.a", "metadata.labels.a"), patch("metadata.labels", "metadata.labels")], True),
        ([patch("metadata.labels", "metadata.labels")], False),
        ([patch("metadata.annotations", "metadata.annotations", policy={"toFieldPath": "MergeObjects"})], False),
        ([patch("metadata.annotations", "metadata.annotations", policy={"toFieldPath": "Replace"})], False),
        ([patch("metadata.annotations", "metadata.annotations"), patch("spec.a", "metadata.annotations.a")], False),
    ],
)
def test_a_copied_map_that_loses_keys(patches, loses):
    resource = template("a", *patches, metadata={"annotations": {"a": "b"}})
    assert found(composition(ours(resource))) == [("replaced-map", "fromFieldPath")] * loses


@pytest.mark.parametrize(("written", "bad"), [("true", True), ("80", True), ("'true'", False), ("1.2.3", False)])
def test_annotations_and_labels_are_strings_without_a_crd(written, bad):
    for key in ("annotations", "labels"):
        resource = template("a", metadata={key: parsed(f"a: {written}")[0]})
        assert found(composition(ours(resource))) == [("invalid-base", "a")] * bad
    assert found(composition(go_template("example.org/v1", "Thing", f"a: {written}"))) == [("invalid-base", "a")] * bad


def test_a_namespaced_xr_composes_no_cluster_scoped_kind():
    other = xrd(names={"kind": "Thing", "plural": "things"}, claimNames=None) | {
        "metadata": {"name": "things.example.org"}
    }
    thing = of_kind("example.org/v1", "Thing", spec={})
    namespace, wrong = ours(of_kind("v1", "Namespace")), [("wrong-scope", "kind")]
    assert found(composition(namespace), NAMESPACED) == found(composition(ours(thing)), NAMESPACED, other) == wrong
    assert found(composition(go_template("v1", "Namespace")), NAMESPACED) == wrong
    assert found(composition(namespace), xrd()) == found(GOOD, NAMESPACED) == []
    assert found(composition(namespace, step("function-wrapper")), NAMESPACED) == []


def test_a_function_ref_names_one_of_the_manifests():
    other = installed("other", "example.org/acme/other:v1")
    assert found(GOOD, other) == [("unknown-function", "name")]
    assert found(GOOD) == found(GOOD, other, installed("function-patchwork", "acme/function-patchwork:v1")) == []
    package = {"apiVersion": "meta.pkg.crossplane.io/v1", "kind": "Configuration"}
    package["spec"] = {"dependsOn": [{"function": "example.org/acme/function-kcl"}]}
    assert found(composition(step("acme-function-kcl")), other, package) == []
    assert found(GOOD, other, chart="{{- range .Values.all }}\napiVersion: pkg.crossplane.io/v1\n") == []


def test_every_addition_is_refused_by_function_patch_and_transform():
    upstream = {"apiVersion", "kind", "metadata", "resources", "patchSets", "environment", "writeConnectionSecretToRef"}
    upstream |= {"name", "base", "patches", "readinessChecks", "connectionDetails"}
    top, inner = ({each.alias for each in model.model_fields.values()} - upstream for model in (Resources, Resource))
    added = composition(ours(template("a", **dict.fromkeys(inner)), **dict.fromkeys(top)))
    expected = sorted(("wrong-function", key) for key in [*top, *inner])
    assert sorted(found(added, installed("function-patchwork"))) == expected
    assert found(added, installed("function-patchwork", "example.org/acme/function-patchwork:v1")) == []


def test_other_inputs_that_an_upstream_function_does_not_run():
    patcher = installed("function-patchwork")
    transforms = [{"type": "string", "string": {"fmt": "%s"}}, {"type": "cel", "cel": "value"}]
    loose = ours(template("a", patch("spec.a", "spec.a", transforms=transforms)), apiVersion=OUR_HEADER)
    assert sorted(key for _, key in found(composition(loose), patcher)) == ["apiVersion", "cel", "string"]
    assert found(composition(go_template("v1", "Secret")), installed("templates")) == [("wrong-function", "name")]
    assert found(GOOD, patcher) == []
    assert found(composition(ours(template("a", bsae={}))), patcher) == [("invalid-input", "bsae")]


def test_the_kinds_that_need_a_role_are_noted_until_the_manuals_role_grants_them():
    resources = [of_kind("networking.k8s.io/v1", "Ingress"), of_kind("v1", "Secret"), template("nested")]
    resources += [of_kind("s3.aws.upbound.io/v1", "Bucket"), of_kind("acme.io/v1", "Db", spec={"forProvider": {}})]
    required = [{"name": "home", "apiVersion": "v1", "kind": "Namespace", "matchName": "a"}]
    result = check({"a.yaml": [composition(ours(*resources, required=required))]})
    assert result.exit_code == 0
    assert "crossplane.md.\n  networking.k8s.io/v1: Ingress\n  v1: Namespace\npatchwork:" in result.stderr
    (role,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/guide/crossplane.md").read_text(), re.DOTALL)
    assert "ClusterRole" not in check({"role.yaml": role}).stderr
    assert "  v1: Namespace\n" in check({"a.yaml": [composition(go_template("v1", "Namespace"))]}).stderr


def test_a_template_with_no_name_is_reported_without_its_long_command():
    spec = {"compositeTypeRef": GOOD["spec"]["compositeTypeRef"], "resources": [{"base": template("a")["base"]}]}
    (finding,) = json.loads(check({"a.yaml": [GOOD | {"spec": spec}]}).stdout)
    assert finding["message"].endswith("annotate them: `patchwork migrate` prints the command.")


@pytest.mark.parametrize("odd", [None, 1, "a", [], [1, {"path": []}], {"name": [], "kind": [], "dependsOn": [{}, 1]}])
def test_malformed_manifests_are_no_crash(odd):
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "rules": [{"verbs": odd}, odd]}
    role["metadata"] = {"labels": {"rbac.crossplane.io/aggregate-to-crossplane": "true"}}
    package = {"apiVersion": "meta.pkg.crossplane.io/v1", "kind": "Configuration", "spec": odd}
    others = [installed(odd, odd), installed("function-patchwork"), role, package, {"apiVersion": odd, "kind": odd}]
    inputs = [ours(template("a", odd), odd, environment=odd), step("function-patchwork", input={"apiVersion": odd})]
    steps = [*inputs, ours(of_kind("a.io/v1", "A", spec=odd, metadata=odd))]
    files = {
        "a.yaml": [composition(each) for each in steps],
        "b.yaml": others,
        "kustomization.yaml": [{"patches": odd}],
    }
    assert check(files).exit_code == 1
