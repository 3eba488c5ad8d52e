"""What a legacy Composition becomes, and what is said about it."""

import json
import os
import shutil
import subprocess

import pytest

from function.tools.legacy.convert import as_pipeline, is_legacy
from function.tools.report.problems import UnusableError
from function.values.go.fmt import compile_sprintf
from tests.tools.migrate.legacy import BASE, HEAD, PLAIN, bucket, converted, legacy, read

COPY = {"fromFieldPath": "spec.a", "toFieldPath": "spec.b"}


def combine(fmt, count):
    variables = [{"fromFieldPath": f"spec.v{n}"} for n in range(count)]
    settings = {"strategy": "string", "variables": variables, "string": {"fmt": fmt}}
    return {"type": "CombineFromComposite", "toFieldPath": "spec.b", "combine": settings}


def converted_patch(patch):
    step, notes = converted(legacy(bucket(patches=[patch])))
    return step["resources"][0]["patches"][0], notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PLAIN, True),
        (f"{HEAD}  mode: Resources", True),
        (f"{PLAIN}  mode: Pipeline", False),
        (f"{HEAD}  pipeline: [{{step: a}}]", False),
        (PLAIN.replace("apiextensions.crossplane.io", "other.org"), False),
        ("just text", False),
    ],
)
def test_what_is_legacy(text, expected):
    assert is_legacy(read(text)) is expected


def test_parts_point_into_the_original_and_that_is_unchanged():
    original = read(PLAIN)
    document, notes = as_pipeline(original)
    assert str(document.at("spec", "pipeline", 0, "input", "resources", 0, "base").location) == "c.yaml:8:5"
    assert str(document.at("spec", "pipeline", 0, "functionRef").location) == "c.yaml:6:3"
    assert (notes, original.value) == ([], read(PLAIN).value)


@pytest.mark.parametrize(
    ("options", "policy"),
    [
        ({}, "ForceMergeObjects"),
        ({"keepMapValues": True}, "MergeObjects"),
        ({"keepMapValues": False, "appendSlice": True}, "ForceMergeObjectsAppendArrays"),
        ({"keepMapValues": True, "appendSlice": True}, "MergeObjectsAppendArrays"),
    ],
)
def test_merge_options_become_a_policy(options, policy):
    patch, (note,) = converted_patch(COPY | {"policy": {"mergeOptions": options}})
    assert patch["policy"] == {"toFieldPath": policy}
    assert note.startswith("mergeOptions:") and "live object" in note


def test_a_combine_patch_never_merged():
    patch, _ = converted_patch(combine("%s", 1) | {"policy": {"mergeOptions": {"keepMapValues": True}}})
    assert patch["policy"] == {"toFieldPath": "Replace"}


@pytest.mark.parametrize(
    ("fmt", "count"),
    [("%s-%s", 1), ("fixed", 1), ("%s", 3), ("100%", 1), ("%-4s|%%|%s|%d", 2), ("%[2]s %[3]s", 2), ("%z-%s", 2)],
)
def test_a_format_that_does_not_fit_prints_what_go_printed(fmt, count):
    patch, (note,) = converted_patch(combine(fmt, count))
    values = ["a", "b", "c"][:count]
    ours = compile_sprintf(patch["combine"]["string"]["fmt"], count, strict=True)
    assert ours(values) == compile_sprintf(fmt, count, strict=False)(values)
    assert note.startswith("fmt:")


@pytest.mark.parametrize(
    ("patch", "said"),
    [
        ({"type": "ToCompositeFieldPath", "fromFieldPath": "metadata.labels[a]"}, "takes only the status"),
        (COPY | {"type": "ToCompositeFieldPath"}, "takes only the status"),
        (COPY | {"type": "ToEnvironmentFieldPath"}, "now it reads the live one"),
        (COPY | {"toFieldPath": "metadata.generateName"}, "will name new resources"),
    ],
)
def test_a_patch_that_behaves_otherwise_is_kept_and_reported(patch, said):
    kept, (note,) = converted_patch(patch)
    assert kept == patch
    assert said in note


def test_fields_that_only_a_function_knows_do_not_come_to_life():
    patch, notes = converted_patch(COPY | {"condition": "false", "policy": {"toFieldPath": "MergeObjects"}, "tpye": 1})
    assert patch == COPY | {"policy": {}}
    assert [note.partition(":")[0].lstrip("- ") for note in notes] == ["condition", "toFieldPath", "tpye"]
    assert notes[2].endswith('Did you mean "type"?')


@pytest.mark.parametrize(
    ("written", "kept", "notes"),
    [
        (None, {"metadata": {}}, 0),
        ({"name": "a", "namespace": "b", "generateName": "c-"}, {}, 3),
        ({"labels": {"a": None}, "annotations": None, "lables": {}}, {"metadata": {"labels": {"a": ""}}}, 1),
    ],
)
def test_a_base_has_the_metadata_that_native_composition_used(written, kept, notes):
    step, said = converted(legacy(bucket(base=BASE | {"metadata": written})))
    assert (step["resources"][0]["base"], len(said)) == (BASE | kept, notes)


def test_a_condition_check_gets_its_defaults():
    step, _ = converted(legacy(bucket(readinessChecks=[{"type": "MatchCondition", "matchCondition": {}}])))
    assert step["resources"][0]["readinessChecks"][0]["matchCondition"] == {"type": "Ready", "status": "True"}


def test_every_template_and_patch_set_gets_a_name_of_its_own():
    templates = [{"base": BASE}, bucket(name="resource-0"), bucket(), bucket()]
    step, notes = converted(legacy(*templates, patchSets=[{"name": "a"}, {"name": "a"}]))
    assert [each["name"] for each in step["resources"]] == ["resource-0-2", "resource-0", "bucket", "bucket-2"]
    assert [each["name"] for each in step["patchSets"]] == ["a-unused", "a"]
    assert ["kubectl get" in note for note in notes] == [False, True, True]
    assert sum("kubectl annotate" in note for note in notes) == 1
    assert not any("--overwrite" in note for note in notes)


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_the_commands_annotate_only_that_templates_resources(tmp_path):
    name = 'it\'s $(a) "name"'
    _, (note,) = converted(legacy(bucket(), {"base": BASE}).replace("name: app", f"name: {json.dumps(name)}"))

    def revision(composition, number, mode):
        metadata = {"name": f"rev-{number}", "ownerReferences": [{"name": composition}]}
        return {"kind": "CompositionRevision", "metadata": metadata, "spec": {"revision": number, "mode": mode}}

    def xr(composition, *references, on="rev-2"):
        spec = {"compositionRef": {"name": composition}, "compositionRevisionRef": {"name": on}}
        return {"metadata": {"name": f"on-{on}"}, "spec": spec | {"resourceRefs": [{"name": "first"}, *references]}}

    def run(items):
        kubectl = 'kubectl() { if [ "$1" = get ]; then printf %s "$ITEMS"; else echo "$@"; fi; }'
        command = ["sh", "-c", f"{kubectl}; {note.splitlines()[1]}"]
        environment = os.environ | {"ITEMS": json.dumps({"items": items})}
        done = subprocess.run(command, env=environment, cwd=tmp_path, text=True, capture_output=True, check=True)
        return done.stdout.splitlines(), done.stderr.splitlines()

    revisions = [revision(name, 2, "Resources"), revision(name, 1, None), revision(name, 3, "Pipeline")]
    revisions += [revision("other", 4, "Resources")]
    xrs = [xr(name, BASE | {"name": "one"}), xr(name), xr("other", BASE | {"name": "no"}), {"spec": {}}]
    xrs += [xr(name, BASE | {"name": "two", "namespace": "shop"}), xr(name, {"kind": "Other", "name": "no"})]
    elsewhere = [xr(name, BASE | {"name": "no"}, on=other) for other in ("rev-1", "rev-3", None)]
    annotated, skipped = run(revisions + xrs + elsewhere)
    assert annotated == [
        f"annotate --namespace={namespace} -- bucket.s3.example.org {live} "
        "crossplane.io/composition-resource-name=resource-1"
        for namespace, live in (("", "one"), ("shop", "two"))
    ]
    assert skipped == [f"skipped the XR on-{other}" for other in ("rev-1", "rev-3", None)]
    assert run(elsewhere) == ([], skipped)


@pytest.mark.parametrize(("policy", "count"), [({}, 1), ({"resolve": "Always"}, 0)])
def test_pinned_environment_configs_are_reported(policy, count):
    environment = {"environmentConfigs": [{"ref": {"name": "a"}}], "policy": policy, "defaultData": {"any": 1}}
    step, notes = converted(legacy(environment=environment))
    assert (step["environment"], len(notes)) == (environment, count)


def test_what_crossplane_2_lacks_is_removed_and_reported():
    extras = {"publishConnectionDetailsWithStoreConfigRef": {"name": "vault"}, "pipeline": [{"step": "idle"}]}
    text = legacy(mode="Resources", writeConnectionSecretsToNamespace="a", **extras)
    spec = as_pipeline(read(text))[0].value["spec"]
    assert spec.keys() == {"compositeTypeRef", "mode", "pipeline", "writeConnectionSecretsToNamespace"}
    assert [note.partition(":")[0] for note in converted(text)[1]] == sorted(extras)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{HEAD}  mode: Resources", "no resources"),
        (f"{HEAD}  resources: {{a: b}}", "must be a list"),
        (f"{HEAD}  resources: [{{name: a}}]", "base.kind is missing"),
        (f"{PLAIN}  pipeline: [{{step: a}}]", "both resources and a pipeline"),
    ],
)
def test_what_cannot_be_converted_is_refused(text, said):
    with pytest.raises(UnusableError, match=said):
        as_pipeline(read(text))
