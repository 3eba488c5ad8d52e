"""What the recorded answers cannot show: places, limits, randomness, guards and secrets."""

import base64
import os
import subprocess
import sys

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.gotemplate.library import FUNCTIONS
from function.step.held_back import WAITING_KEY
from function.step.notices import Code
from tests.paths import ROOT
from tests.templating.harness import HEAD, answer, fatal, out, request
from tests.testbed.function import PATCHWORK

SECRET = {"credentials": {"db": {"credentialData": {"data": {"p": base64.b64encode(b'hunter"<22').decode()}}}}}
DRAWN = HEAD + "a: {{ randAlphaNum 20 | quote }}\nb: {{ randAlphaNum 20 | quote }}\nnow: {{ now | unixEpoch }}"


@pytest.mark.parametrize(
    ("rest", "spot", "words"),
    [
        ("a: {{ uper 1 }}", "uper", 'line 6, column 7: there is no function "uper"'),
        ("{{ if 1 }}\na: 1", "if 1", "this if has no end"),
        ("a: 1\nb: {{ upper 1 }}", "upper", "line 7, column 7: upper needs string as argument 1, and is given int"),
        ("a: {{ .input.kind.x }}", ".input", 'cannot read "x" from string'),
        (
            "{{ range 3 }}\né{{ . }}: 1\n{{ end }}\nb: c: d",
            ": d",
            "line 9, column 5: in what this writes: invalid YAML",
        ),
        ('a: {{ randAlpha 9 }}\nb: {{ "x: y" }}', '"x: y"', "invalid YAML"),
        ('{{ define "t" }}x: {{ . }}{{ end }}a: {{ include "t" 1 }}', "include", "invalid YAML"),
        ('{{ define "t" }}{{ "" }}x: {{ . }}{{ end }}a: {{ template "t" 1 }}', ": {{ . }}", "invalid YAML"),
        ("---\n# note\nkind: Other", "kind: Other", "this document has no resource name"),
        ('--- {{ "" -}}\nkind: Other', "--- ", 'only a comment may follow "---"'),
    ],
)
@pytest.mark.parametrize("tracing", [False, True])
def test_an_error_has_its_spot_in_the_template(rest, spot, words, tracing):
    notice = fatal(HEAD + rest, tracing=tracing)
    assert (notice.place, notice.offset) == (("inline", "template"), len(HEAD) + rest.index(spot))
    assert words in notice.message


def test_copies_of_the_request_change_neither_it_nor_each_other():
    copies = "{{ $s := .observed.composite.resource.spec }}{{ $a := deepCopy $s }}{{ $b := deepCopy $s }}"
    copies += "{{ $c := deepCopy $a }}{{ $_ := set $s.m `k` `s` }}{{ $_ := set (first $a.l) `k` `a` }}"
    copies += "{{ $d := deepCopy $a }}{{ $_ := set $a.m `k` `a` }}"
    spec = {"m": {"k": 1}, "l": [{"k": 1}]}
    found = out(answer(f"{HEAD}{copies}all: {{{{ list $s $a $b $c $d | toJson }}}}", spec=spec).response)["all"]
    assert [(each["m"]["k"], each["l"][0]["k"]) for each in found] == [("s", 1), ("a", "a"), (1, 1), (1, 1), (1, "a")]


def test_an_error_names_which_of_several_templates_it_is_in():
    notice = fatal(inline={"templates": [HEAD, "\n {{ fail `no` }}"]})
    assert (notice.message, notice.offset) == ("inline.templates[1]: line 2, column 5: fail was called: no", 5)


@pytest.mark.parametrize(
    "template",
    [
        "{{ until 1000000000 }}",
        "{{ range 1000000000 }}{{ end }}",
        '{{ repeat 1000000000 "ab" }}',
        '{{ indent 1000000 (repeat 1000 "\\n") }}',
        "{{ randAlpha 1000000000 }}",
        '{{ $s := "ab" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}',
        "{{ $l := list 1 }}{{ range 60 }}{{ $l = concat $l $l }}{{ end }}",
        "{{ $d := dict }}{{ set $d `k` $d }}",
        "{{ define `t` }}{{ if . }}{{ include `t` (sub . 1) }}{{ include `t` (sub . 1) }}{{ end }}{{ end }}"
        "{{ include `t` 60 }}",
        "{{ define `t` }}{{ template `t` }}{{ end }}{{ template `t` }}",
        "a0: &a0 [x]\n{{ range 40 }}a{{ add1 . }}: &a{{ add1 . }} [*a{{ . }}, *a{{ . }}]\n{{ end }}",
        '{{ repeat 1000000 "\\n---" }}',
        '{{ urlParse (repeat 1000000 "%41") }}',
        '{{ $wide := print (repeat 4000000 "a") "😀" }}{{ range 10 }}{{ $_ := print $wide . }}{{ end }}',
        "{{ " + "(" * 5000 + " }}",
    ],
    ids=lambda template: template[:30],
)
def test_what_grows_without_end_meets_a_limit(template):
    message = fatal(template).message
    assert "limit" in message or "expand" in message


def test_the_tools_repeat_a_reconcile_and_the_next_one_differs():
    first, again, second = (out(answer(DRAWN, reconcile=number).response) for number in (1, 1, 2))
    assert first == again
    assert len({first["a"], first["b"], second["a"], out(answer(DRAWN, name="other", reconcile=1).response)["a"]}) == 4
    assert second["now"] == first["now"] + 60


def test_random_functions_keep_to_their_forms():
    lines = "a: {{ randNumeric 300 | quote }}\nb: {{ uuidv4 }}\nc: {{ shuffle `abcdefghij` }}\nd: {{ randBytes 5 }}\n"
    lines += "e: [{{ range 60 }}{{ randInt 3 6 }}, {{ end }}]\nf: {{ now | dateModify `-90m` | ago }}"
    drawn = out(answer(HEAD + lines).response)
    assert (len(drawn["a"]), set(drawn["a"]), drawn["b"][14]) == (300, set("0123456789"), "4")
    assert drawn["c"] != "abcdefghij" == "".join(sorted(drawn["c"]))
    assert (len(base64.b64decode(drawn["d"])), set(drawn["e"]), drawn["f"]) == (5, {3, 4, 5}, "1h30m0s")


@pytest.mark.parametrize("name", [name for name, function in FUNCTIONS.items() if function.refused])
def test_a_refused_function_is_named(name):
    assert f"{name} is not supported" in fatal(f"{{{{ {name}{' 1' * len(FUNCTIONS[name].parameters)} }}}}").message


def test_guards():
    assert fatal(HEAD, live={"apiVersion": "v1", "kind": "Old"}).code is Code.KIND_CHANGE
    allowed = answer(HEAD, live={"apiVersion": "v1", "kind": "Old"}, guards={"kindChange": "Warn"})
    assert len(allowed.response.results) == len(allowed.response.desired.resources) == 1
    live = {"apiVersion": "v1", "kind": "Thing", "metadata": {"annotations": {"crossplane.io/external-name": "old"}}}
    renamed = HEAD + "    crossplane.io/external-name: new"
    assert not answer(renamed, live=live).notices
    assert fatal(renamed, live=live, guards={"externalNameChange": "Fail"}).code is Code.EXTERNAL_NAME_CHANGE
    assert fatal(HEAD, guards={"kindChange": "Wran"}).place == ("guards", "kindChange")


@pytest.mark.parametrize(
    "use", ["{{ fail $p }}", "a: *{{ $p }}", "{{ include $p . }}", "{{ regexFind (cat `(` $p) `` }}"]
)
def test_a_secret_stays_out_of_messages(use):
    credentials = {"db": {"credentialData": {"data": {"p": base64.b64encode(b"hunter22").decode()}}}}
    template = "{{ $p := (getCredentialData . `db`).p | toString }}" + use
    message = fatal(template, more={"credentials": credentials}).message
    assert "hunter22" not in message
    assert "hidden" in message


@pytest.mark.parametrize("change", ["quote", "toJson", "upper", "urlquery", "trunc 7"])
@pytest.mark.parametrize(
    "read", ["(getCredentialData . `db`).p | toString", ".credentials.db.credentialData.data.p | b64dec"]
)
def test_a_changed_secret_stays_out_of_messages(read, change):
    assert "hidden" in fatal(f"{{{{ {read} | {change} | fail }}}}", more=SECRET).message


@pytest.mark.parametrize(
    "template", ["{{ fail (cat `no` `region`) }}", "{{ $_ := getCredentialData . `db` }}{{ fail `no region` }}"]
)
def test_a_message_that_cannot_be_a_secret_is_shown(template):
    assert fatal(template, more=SECRET).message.endswith("no region")


def test_times_and_versions_marshal():
    lines = "a: {{ (toDate `2006` `2024`).MarshalJSON | toString }}\nb: {{ (semver `v1.2`).MarshalText | toString }}"
    written = out(answer(HEAD + lines + "\nc: {{ now.IsDST }} {{ (semver `2`).Value }}").response)
    assert [written[key] for key in "abc"] == ["2024-01-01T00:00:00Z", "1.2.0", "false 2.0.0"]


def test_a_traced_run_knows_what_wrote_each_field_and_which_arms_ran():
    rest = (
        "{{ $spec := (getCompositeResource .).spec }}{{ $size := $spec.size }}\n"
        "size: {{ add1 $size }}-{{ index $spec `gone` }}\n"
        "ports:{{ range $spec.rules }}\n- {{ .port }}{{ end }}\n{{ if $spec.big }}big: true{{ end }}"
    )
    run = answer(HEAD + rest, spec={"size": 1, "rules": [{"port": 1}, {"port": 2}]}, tracing=True).run
    origins = run.rendering.origins(run.composed["out"].document)

    def reads(*path):
        return [(read.path[4:], read.found) for piece in origins[path].pieces for read in piece.reads]

    assert (origins["size",].position.line, origins["ports", 1].position.line) == (7, 9)
    assert reads("size") == [(("size",), True), (("gone",), False)]
    assert reads("ports", 1) == [(("rules", 1, "port"), True)]
    offsets = [len(HEAD) + rest.index(word) for word in ("range", "if $")]
    assert run.rendering.recording.arms == {(offsets[0], True), (offsets[1], False)}


def test_the_server_draws_afresh_and_reads_only_below_its_folder(serve, tmp_path):
    folder = tmp_path / "templates" / "app"
    folder.mkdir(parents=True)
    (folder / "a.yaml").write_text(DRAWN)
    (folder / ".hidden").write_text("{{ broken")
    (tmp_path / "tls.key").write_text("key")
    (folder.parent / "linked").mkdir()
    (folder.parent / "linked" / "key").symlink_to(tmp_path / "tls.key")
    server = serve("--templates-dir", str(folder.parent), "--default-options", "missingkey=error")

    def from_files(path):
        return request(source="FileSystem", fileSystem={"dirPath": str(path)})

    assert out(server.run(from_files(folder)))["a"] != out(server.run(from_files("app")))["a"]
    for path in (tmp_path, "..", "linked"):
        assert "is not below --templates-dir" in server.run(from_files(path)).results[0].message
    assert "missingkey=error" in server.run(request(HEAD + "a: {{ .gone }}")).results[0].message
    assert out(server.run(request(HEAD + "a: {{ .gone }}", options=[])))["a"] == "<no value>"


def test_the_servers_defaults_are_for_an_input_that_says_nothing(serve, tmp_path):
    folder = tmp_path / "templates"
    folder.mkdir()
    (folder / "a.yaml").write_text(HEAD + "a: default")
    server = serve("--default-source", str(folder), "--ttl", "5m")
    response = server.run(request(source=""))
    assert (out(response)["a"], response.meta.ttl.seconds) == ("default", 300)
    response = server.run(request(HEAD + "a: own", ttl="0s"))
    assert (out(response)["a"], response.meta.ttl.seconds) == ("own", 0)
    auto_ready = {"input": {"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"}}
    assert server.run(request(more=auto_ready)).meta.ttl.seconds == 300
    assert "turned off" in server.run(request(source="FileSystem", fileSystem={"dirPath": "."})).results[0].message
    os.mkfifo(folder / "pipe")
    assert "is not a regular file" in server.run(request(source="")).results[0].message


def test_an_input_with_no_source_is_fatal_without_a_default():
    assert fatal(HEAD, source="").place == ("source",)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--templates-dir . --tls-certs-dir tls", "holds the TLS key"),
        ("--default-source . --tls-certs-dir tls", "holds the TLS key"),
        ("--ttl 5", "is not a duration"),
    ],
)
def test_the_server_refuses_bad_flags(tmp_path, flags, words):
    command = [PATCHWORK, "serve", "--address", "127.0.0.1:0", *flags.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=30, check=False)
    assert (done.returncode, words in done.stderr) == (2, True)


def test_files_are_refused_without_the_flag():
    assert "--templates-dir" in fatal(source="FileSystem", fileSystem={"dirPath": "/templates"}).message


def test_a_server_that_gets_no_template_does_not_load_them():
    script = (
        "import sys, function.cli.serve, function.server.listen, function.fn, tests.compose.harness as h\n"
        "assert not function.fn.FunctionRunner().answer(h.request(h.template())).notices\n"
        "print([name for name in sys.modules if name.startswith(('function.gotemplate', 'function.templating'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[]\n"


@pytest.mark.parametrize(("wait", "ready"), [({"held": True}, fnv1.READY_FALSE), ({}, fnv1.READY_UNSPECIFIED)])
def test_the_xr_stays_unready_only_while_an_earlier_step_holds_a_resource_back(wait, ready):
    earlier = {"desired": {"composite": {"ready": "READY_FALSE"}}, "context": {WAITING_KEY: {"a": [wait]}}}
    assert answer(HEAD, more=earlier).response.desired.composite.ready == ready
