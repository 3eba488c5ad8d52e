"""Patchwork answers as the functions that it replaces did. README.md says what the cases are."""

import gzip
import json
from pathlib import Path

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.json_format import MessageToDict, ParseDict

from function.fn import FunctionRunner
from function.kube.crossplane import CLAIM_LABELS, NAME_PREFIX, RESOURCE_NAME

FILES = sorted(Path(__file__).parent.glob("*.jsonl.gz"))
MEANT_TO_DIFFER = "environment-configs/crossplane1/"
ADDED_BY_CROSSPLANE = {"labels": (NAME_PREFIX, *CLAIM_LABELS), "annotations": (RESOURCE_NAME,)}


def authored(resource):
    """The resource without what Crossplane would write in any case."""
    metadata = resource.get("metadata") or {}
    if not isinstance(metadata, dict):
        return resource
    metadata = dict(metadata)
    for section, keys in ADDED_BY_CROSSPLANE.items():
        if isinstance(metadata.get(section), dict):
            metadata[section] = {key: value for key, value in metadata[section].items() if key not in keys}
    if isinstance(owners := metadata.get("ownerReferences"), list):
        metadata["ownerReferences"] = [
            each for each in owners if not (isinstance(each, dict) and each.get("controller"))
        ]
    for section in (*ADDED_BY_CROSSPLANE, "ownerReferences"):
        if not metadata.get(section):
            metadata.pop(section, None)
    return resource | {"metadata": metadata}


def comparable(response, recorded):
    severities = sorted(result["severity"] for result in response.get("results", []))
    if "SEVERITY_FATAL" in severities:
        return "fatal"
    resources = {}
    for name, entry in response.get("desired", {}).get("resources", {}).items():
        resource = authored(entry.get("resource", {}))
        theirs = recorded.get("desired", {}).get("resources", {}).get(name, {}).get("resource", {}).get("metadata")
        if isinstance(resource["metadata"], dict) and "generateName" not in (theirs or {}):
            resource["metadata"].pop("generateName", None)
        resources[name] = entry | {"resource": resource}
    whole = response | {"results": severities, "desired": response.get("desired", {}) | {"resources": resources}}
    # As text, so that true and 1 differ.
    return json.dumps(whole, sort_keys=True)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name.partition(".")[0])
def test_every_recorded_answer_agrees(file):
    runner, disagreeing = FunctionRunner(), []
    with gzip.open(file) as lines:
        cases = [case for case in map(json.loads, lines) if not case["name"].startswith(MEANT_TO_DIFFER)]
    for case in cases:
        answer = runner.answer(ParseDict(case["request"], fnv1.RunFunctionRequest()))
        recorded = MessageToDict(ParseDict(case["response"], fnv1.RunFunctionResponse()))
        if answer.crash or comparable(MessageToDict(answer.response), recorded) != comparable(recorded, recorded):
            disagreeing.append(case["name"])
    assert cases
    assert disagreeing == []
