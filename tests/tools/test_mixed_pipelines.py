"""render, explain, test and diff on Go templates, EnvironmentConfigs and auto-ready."""

import base64
import hashlib
import json
import re
import textwrap

import pytest

from tests.tools.mixed import FILES, TEMPLATED, line_of, live, run

RENDER, EXPLAIN = (f"{name} xr.yaml c.yaml -e e.yaml" for name in ("render", "explain"))
DIFF = "diff c.yaml n.yaml xr.yaml -e e.yaml"
DB = live("db", "Database", "status: {id: a}, spec: {writeConnectionSecretToRef: {name: db}}")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")


def tokens(result):
    return re.findall(r"token: (\w+)", result.stdout)


def test_random_values_are_stable_but_churn_and_differ_between_steps():
    first = tokens(run(RENDER, c=TEMPLATED))
    assert first == tokens(run(RENDER)) != tokens(run(f"{RENDER} -o o.yaml", o=DB))
    again = TEMPLATED[TEMPLATED.index("  - step: render") : TEMPLATED.index("  - step: ready")]
    again = again.replace("step: render", "step: again").replace('Annotation "db"', 'Annotation "other"')
    assert len(set(tokens(run(RENDER, c=TEMPLATED + again)))) == 2


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("$xr.spec.size", "$xr.spec.sise", 0, 'gets "<no value>" in spec.size: xr.spec.sise is absent'),
        ("randAlpha 12", 'printf "%d" "a"', 0, 'gets "%!" in spec.token'),
        ("randAlpha 12", 'fail "no"', 1, "error"),
        ("randAlpha 12", "randAlfa 12", 1, "randAlfa"),
        ("disks: 1", "disks: a: b", 1, "invalid YAML"),
    ],
)
def test_a_problem_points_to_its_line_in_the_composition(old, new, status, said):
    result = run(RENDER, c=TEMPLATED.replace(old, new))
    assert result.exit_code == status
    assert result.stderr.startswith(f"c.yaml:{line_of(TEMPLATED, old)}:")
    assert said in result.stderr


def test_templates_are_read_from_a_folder(tmp_path):
    written = TEMPLATED[: TEMPLATED.index("      source: Inline")]
    written += "      source: FileSystem\n      fileSystem: {dirPath: /templates}\n"
    (tmp_path / "templates").mkdir()
    text = 'apiVersion: v1\nkind: Pod\nmetadata: {annotations: { {{ setResourceNameAnnotation "a" }} }}\nx: {{ .y }}'
    (tmp_path / "templates/a.tmpl").write_text(text)
    assert "Pass the folder" in run(RENDER, c=written).stderr
    assert "a.tmpl, line 4, column 7" in run(f"{RENDER} --templates-dir .").stderr
    assert "a.tmpl, line 4, column 1" in run(f"{EXPLAIN} --templates-dir .").stdout
    outside = run(f"{RENDER} --templates-dir templates", c=written.replace("/templates", "../xr.yaml"))
    assert "is not below" in outside.stderr


def test_text_that_the_author_wrote_is_no_misprint():
    assert not run(RENDER, c=TEMPLATED.replace("disks: 1", "disks: <no value> 100%!")).stderr


def test_explain_gives_the_line_what_it_read_and_the_config():
    db, *_, environment = json.loads(run(f"{EXPLAIN} --format json", c=TEMPLATED).stdout)
    fields = {each["path"]: each for each in db["fields"]}
    assert fields["spec.disks"]["line"] == line_of(TEMPLATED, "disks: 1")
    assert fields["spec.size"]["inputs"] == [{"role": "from", "label": "xr.spec.size", "value": "small"}]
    assert [each["label"] for each in fields["spec.token"]["inputs"]] == ["randAlpha 12"]
    assert fields["spec.region"]["inputs"][0]["source"] == 'EnvironmentConfig "europe", e.yaml:3'
    region = next(each for each in environment["fields"] if each["path"] == "region")
    assert [each["value"] for each in region["overwrote"]] == ["us"]


@pytest.mark.parametrize(
    "edit",
    [
        "hash: h{{ READ",
        'hash: h{{ $d := dict }}{{ $_ := set $d "p" READ }}{{ $d.p',
        'hash: h{{ $d := dict }}{{ $_ := set $d "p" READ }}{{ with $d }}{{ .p | sha256sum }}{{ end }}{{ ""',
        "hash: h{{ $d := dict }}{{ $_ := merge $d .observed.resources.db.connectionDetails }}{{ $d.password",
        'hash: h{{ (getComposedConnectionDetails . "db").password | toString | b64enc',
    ],
)
def test_what_a_template_makes_of_a_secret_is_hidden(edit):
    read = ".observed.resources.db.connectionDetails.password"
    written = TEMPLATED.replace(f"hash: h{{{{ {read}", edit.replace("READ", read))
    secret = "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: team}, stringData: {password: hunter2x}}"
    encoded, flags = base64.b64encode(b"hunter2x"), "-o o.yaml -e s.yaml"
    shown = run(f"{EXPLAIN} {flags} --all --show-secrets", c=written, o=DB, s=secret).stdout
    digest = re.search(r'spec.hash = "h(\w+)"', shown)[1]
    assert digest != hashlib.sha256(b"<nil>").hexdigest()
    for output in (run(f"{EXPLAIN} {flags} --all").output, run(f"{EXPLAIN} {flags} --format json").output):
        assert not [each for each in (digest[:20], encoded.decode(), "hunter2x") if each in output]
        assert '"small"' in output


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_file_name_is_not_a_secret(tmp_path, form):
    written = TEMPLATED[: TEMPLATED.index("      source: Inline")]
    written += "      source: FileSystem\n      fileSystem: {dirPath: /templates}\n"
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/required.tmpl").write_text(textwrap.dedent(TEMPLATED.split("|\n")[1].split("  - step")[0]))
    secret = "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: team}, stringData: {sslmode: require}}"
    command = f"explain xr.yaml c.yaml -o o.yaml -e required.yaml --templates-dir . --format {form}"

    output = run(command, c=written, o=DB, required=f"{FILES['e.yaml']}---\n{secret}").stdout

    assert ", required.yaml:3" in output
    assert "required.tmpl, line" in output
    assert "(hidden)d." not in output


def test_explain_follows_a_template_into_the_status_and_the_environment():
    more = """\
          ---
          {apiVersion: example.org/v1, kind: App, status: {size: {{ $xr.spec.size }} }}
          ---
          apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
          kind: Context
          data: {apiextensions.crossplane.io/environment: {region: mars}}
"""
    written = TEMPLATED.replace("  - step: ready", more + "  - step: ready")
    *_, xr, environment = json.loads(run(f"{EXPLAIN} --format json", c=written).stdout)
    lines = {each["path"]: each["line"] for each in xr["fields"] + environment["fields"]}
    assert (lines["status.size"], lines["region"]) == (line_of(written, "status: {"), line_of(written, "mars"))


def test_coverage_counts_if_else_and_range():
    suite = "{composition: c.yaml, tests: [{name: a, xr: xr.yaml, required: e.yaml, expect: {absent: [user]}}]}"
    output = run("test t.yaml --coverage", c=TEMPLATED, t=suite).stdout
    assert "2/5 branches" in output
    assert re.search(rf"c.yaml:{line_of(TEMPLATED, 'range')}:\d+: this range never has an item", output)


def test_diff_finds_nothing_in_a_comment_despite_random_values():
    result = run(DIFF, c=TEMPLATED, n=TEMPLATED.replace("disks: 1", "disks: 1\n            # One is enough."))
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "No difference for 1 XR.")


@pytest.mark.parametrize(
    ("old", "new", "said", "is_loss"),
    [
        ("disks: 1", "disks: 3", "spec.disks: 1 → 3", False),
        ("kind: Database", "kind: Cluster", "KIND CHANGES", True),
        ('Annotation "db"', 'Annotation "main"', "db (Database) DELETED", True),
        ("hash: h", "digest: h", "user not fully compared", False),
        ('"status" "id"', '"status" "arn"', "user MAY BE DELETED", True),
        ("resource-name: user", "resource-name: login", "user MAY BE DELETED", True),
        ("resource-name: user", "resource-name: u{{ $xr.spec.size }}", "MAY BE DELETED", True),
    ],
)
def test_diff_shows_an_edit_or_says_that_it_could_not_be_tried(old, new, said, is_loss):
    result = run(f"{DIFF} --fail-on delete", c=TEMPLATED, n=TEMPLATED.replace(old, new))
    assert said in result.stdout
    assert result.exit_code == is_loss


def test_diff_tries_the_edit_once_the_data_is_given():
    observed = DB + live("user", "User")
    result = run(f"{DIFF} -o o.yaml", c=TEMPLATED, n=TEMPLATED.replace("hash: h", "digest: h"), o=observed)
    assert "spec.digest" in result.stdout
    assert "not fully compared" not in result.stdout


def test_a_failure_in_a_template_has_only_the_files_line():
    written = TEMPLATED[: TEMPLATED.index("      source: Inline")]
    written += '      source: Inline\n      inline: {templates: [null, "a: b\\n {{ fail `line 1, column 1: no` }}"]}\n'
    assert "error: inline.templates[1]: fail was called: line 1, column 1: no" in run(RENDER, c=written).stderr
