"""`patchwork crd generate`: its sources, its files, and what it says about bad input."""

import json
import os

import pytest

from function.schema.keywords import OPEN
from tests.paths import ROOT
from tests.tools.crd.generate_sources import cue_kind, definitions, fields, model, run

EXAMPLE = ROOT / "example"
TOPIC = f"{EXAMPLE}/crd/topic.py:Topic"
HEAD = "from pydantic import BaseModel\nclass Gadget(BaseModel):\n"
NAMED = ("--group", "example.org", "--version", "v1")


def refusal(result):
    assert (result.exit_code, result.stdout, result.stderr.count("error:")) == (2, "", 1), result.stderr
    return result.stderr


def test_flags_win_over_class_attributes():
    (crd,) = definitions(
        run(TOPIC, "--kind", "Policy", "--plural", "policies", "--scope", "Cluster", "--group", "a.io")
    )
    assert (crd["metadata"]["name"], crd["spec"]["scope"]) == ("policies.a.io", "Cluster")


def test_a_model_with_a_spec_is_the_whole_object(tmp_path, monkeypatch):
    model(tmp_path, HEAD + " apiVersion: str = 'a.io/v2'\n metadata: dict\n spec: dict\n status: dict\nprint('noise')")
    monkeypatch.chdir(tmp_path)
    (crd,) = definitions(run("gadget:Gadget"))
    (version,) = crd["spec"]["versions"]
    assert (crd["spec"]["group"], version["name"], list(fields(crd))) == ("a.io", "v2", ["spec", "status"])
    assert version["schema"]["openAPIV3Schema"]["required"] == ["spec"]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("\nimport absent", NAMED, "gadget.py:2:1: error: cannot load the model: ModuleNotFoundError"),
        ("def (", NAMED, "SyntaxError"),
        ("raise SystemExit(0)", NAMED, "SystemExit"),
        ("import os; os._exit(3)", NAMED, "status 3"),
        ("import time; time.sleep(600)", ("--timeout", "0.2"), "did not finish in 0.2 seconds"),
        ("Gadget = 1", NAMED, "no pydantic model called Gadget"),
        (HEAD + " a: int", (), "Pass --group"),
        (HEAD + " a: int", (*NAMED, "--version", "V1"), "the version cannot be"),
        (HEAD + " a: int", (*NAMED, "--group", "short"), "--group-suffix"),
        (HEAD + " a: int", (*NAMED, "--group", "a.k8s.io"), "reserved"),
        (HEAD + " spec: dict\n status: dict", (*NAMED, "--xrd"), "unknown fields of status"),
        (HEAD + " spec: dict\n data: dict", (*NAMED, "--xrd"), "would drop data"),
    ],
)
def test_a_bad_model_is_one_message(tmp_path, text, flags, message):
    assert message in refusal(run(model(tmp_path, text), *flags))


def test_check_finds_missing_and_stale_files_and_writes_nothing(tmp_path):
    file, flags = tmp_path / "topic.example.org.json", (TOPIC, "-o", tmp_path, "--format", "json")
    assert (run(*flags, "--check").exit_code, file.exists()) == (1, False)
    assert run(*flags).exit_code == run(*flags, "--check").exit_code == 0
    assert json.loads(file.read_text())["kind"] == "CustomResourceDefinition"
    assert run(*flags, "--check", "--scope", "Cluster").exit_code == 1


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "topic.example.org.yaml").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space" in refusal(run(TOPIC, "-o", tmp_path))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_document_that_is_no_xrd_is_refused():
    assert "found no XRD" in refusal(run(EXAMPLE / "network/xr.yaml"))


@pytest.mark.parametrize(("name", "model_name"), [("topic.CUE", ""), ("topic.PY", ":Topic"), ("topic.Py", "")])
def test_an_extension_in_upper_case_is_named_as_the_cause(tmp_path, name, model_name):
    file = tmp_path / name
    file.write_bytes((EXAMPLE / "crd" / name.lower()).read_bytes())
    assert f"end in {file.suffix.lower()}, in lower case. Rename" in refusal(run(f"{file}{model_name}"))


def test_a_missing_cue_says_how_to_install_it():
    assert "go install" in refusal(run(EXAMPLE / "crd/topic.cue"))


def test_the_two_examples_agree():
    (cue,), (python,) = definitions(run(EXAMPLE / "crd/topic.cue", cue=True)), definitions(run(TOPIC))
    assert fields(cue)["spec"]["properties"]["days"] == fields(python)["spec"]["properties"]["days"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"spec": "{a: missing}"}, "kind.cue:4:"),
        ({"spec": '{a: string & !=""}'}, "strings.MinRunes"),
        ({"spec": "{a: [...int] & list.MinItems(1)}", "top": 'import "list"'}, "cue:"),
        ({"spec": "{a: #Port | *80}", "top": "#Port: int & >0"}, "int & #Port | *80"),
        ({"spec": "{a: bool, if a {b: int}}"}, "cue:"),
        ({"settings": 'group: "a.io", current: "v2"'}, "the versions are v1"),
        ({"settings": 'group: "a.io"'}, "current is missing"),
    ],
)
def test_bad_cue_is_one_message(tmp_path, source, message):
    assert message in refusal(run(cue_kind(tmp_path, **{"spec": "{a: int}", "top": ""} | source), cue=True))


def test_what_the_server_will_not_check_or_store_is_a_warning(tmp_path):
    result = run(cue_kind(tmp_path, more="versions: v2: schema: spec: added: int"), cue=True)
    assert "cannot tell" not in result.stderr
    for text in ("list.MaxItems", "spec.keyed: a CRD has no key", "spec.tree.children[*]", "which lacks spec.added"):
        assert text in result.stderr
    assert "v2: a write through this version erases spec.narrowed" in result.stderr
    assert [each["storage"] for each in definitions(result)[0]["spec"]["versions"]] == [True, False]


@pytest.mark.parametrize(
    ("top", "written", "default", "dropped"),
    [
        ('import "time"', "time.Duration", "1h", True),
        ('import "time"', "time.Duration()", "1h", True),
        ('import t "time"', "t.Duration", "1h", True),
        ('import "time"', "time.Time", "2024-01-01T00:00:00Z", False),
        ('import (\n\t"net"\n)', "net.IPv4", "10.0.0.1", True),
        ('import "encoding/json"', "json.Valid", "{}", True),
        ("#Port: int & >0", "int & #Port", 80, False),
    ],
)
def test_a_validator_keeps_its_default_and_warns_if_it_is_dropped(tmp_path, top, written, default, dropped):
    result = run(cue_kind(tmp_path, f"{{a: {written} | *{json.dumps(default)}}}", top), cue=True)
    assert fields(definitions(result)[0])["spec"]["properties"]["a"]["default"] == default
    assert (f"cue leaves {written.removesuffix('()')} out" in result.stderr) == dropped == bool(result.stderr)


def test_a_kind_without_an_api_resource_and_metadata_are_left_out(tmp_path):
    top, more = 'other: {kind: "Other"}\nnumber: 1', "versions: v1: schema: {metadata: a: int, notes: b: int}"
    (crd,) = definitions(run(cue_kind(tmp_path, "{a: int}", top, more=more), cue=True))
    assert fields(crd).keys() == {"spec", "status", "notes"}
    assert crd["spec"]["versions"][0]["subresources"] == {"status": {}}


def test_definitions_with_one_name_keep_their_own_fields(tmp_path):
    files = {
        "cue.mod/module.cue": 'module: "example.org/m"\nlanguage: version: "v0.12.0"',
        "other/types.cue": "package other\n#Spec: {theirs: int, ...}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    top = 'import "example.org/m/other"\n#Spec: {ours: int}\nSpec: {plain: int}'
    (crd,) = definitions(run(cue_kind(tmp_path, "{a: other.#Spec, b: #Spec, c: Spec}", top), cue=True))
    found = [(*each["properties"], OPEN in each) for each in fields(crd)["spec"]["properties"].values()]
    assert found == [("theirs", True), ("ours", False), ("plain", False)]


def test_a_union_of_named_lists_is_left_open(tmp_path):
    result = run(cue_kind(tmp_path, "{a: #A | #B}", "#A: [...{x?: int}]\n#B: [...{y: int}]"), cue=True)
    assert fields(definitions(result)[0])["spec"]["properties"]["a"]["items"][OPEN]
    assert "first list of a union" in result.stderr


ALIASED = """
from typing import Annotated
from typing_extensions import TypedDict
from pydantic import BaseModel, ConfigDict, Field, computed_field, dataclasses, model_validator, with_config

@dataclasses.dataclass(config=ConfigDict(populate_by_name=True))
class Data:
    max_size: int = Field(5, alias="maxSize")

@with_config(ConfigDict(populate_by_name=True))
class Typed(TypedDict):
    max_size: Annotated[int, Field(alias="maxSize")]

class Link(BaseModel):
    url: str

class Gadget(BaseModel):
    data: Data
    typed: Typed
    ready_count: int = Field(0, serialization_alias="readyCount")

    @computed_field(alias="homePage")
    def home(self) -> Link: ...

    @model_validator(mode="before")
    @classmethod
    def check(cls, value): ...
"""


def test_every_name_that_a_model_reads_or_writes_is_kept(tmp_path):
    (crd,) = definitions(run(model(tmp_path, ALIASED), *NAMED))
    spec = fields(crd)["spec"]["properties"]
    assert spec.keys() == {"data", "typed", "ready_count", "readyCount", "home", "homePage"}
    assert spec["homePage"]["properties"].keys() == {"url"}
    for name in ("data", "typed"):
        assert (spec[name]["properties"].keys(), spec[name].get("required")) == ({"maxSize", "max_size"}, None)


SECRETS = """
from pydantic import BaseModel, Secret, SecretBytes, SecretStr
class Login(BaseModel):
    password: SecretStr = SecretStr("hunter2")
class Gadget(BaseModel):
    text: SecretStr = SecretStr("hunter2")
    raw: SecretBytes = SecretBytes(b"hunter2")
    pin: Secret[int] = Secret(1234)
    many: dict[str, list[SecretStr]] = {"a": [SecretStr("hunter2")]}
    login: Login = Login()
"""


def test_a_default_that_holds_a_secret_is_left_out(tmp_path):
    (crd,) = definitions(run(model(tmp_path, SECRETS), *NAMED))
    spec = fields(crd)["spec"]
    assert (len(spec["properties"]), spec.get("required")) == (5, None)
    assert "default" not in json.dumps(spec)
