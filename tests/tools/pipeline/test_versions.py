"""A required resource that is given in another version than a step asks for."""

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.tools.files.documents import Source
from function.tools.files.writer import to_yaml
from function.tools.pipeline.objects.cluster import Cluster

GROUP = "apiextensions.crossplane.io"


def select(kind, *versions, **match):
    metadata = {"name": "site", "labels": {"a": "b"}}
    objects = [{"apiVersion": each, "kind": kind, "metadata": metadata, "data": each} for each in versions]
    cluster = Cluster.of(Source("e.yaml", to_yaml(objects)).documents())
    selector = fnv1.ResourceSelector(api_version=f"{GROUP}/v1beta1", kind=kind, **match or {"match_name": "site"})
    found = [(each.resource["apiVersion"], each.resource["data"]) for each in cluster.select(selector).items]
    return found, [each.message for each in cluster.version_warnings()]


@pytest.mark.parametrize("match", [{}, {"match_labels": {"labels": {"a": "b"}}}])
def test_an_environment_config_is_served_in_either_version_and_once(match):
    alpha, beta = f"{GROUP}/v1alpha1", f"{GROUP}/v1beta1"
    assert select("EnvironmentConfig", alpha, **match) == ([(beta, alpha)], [])
    assert select("EnvironmentConfig", alpha, beta, **match) == ([(beta, beta)], [])


@pytest.mark.parametrize(("kind", "version"), [("Usage", "v1alpha1"), ("EnvironmentConfig", "v9")])
def test_what_cannot_be_converted_names_the_version(kind, version):
    message = f"a step asks for this {kind} as {GROUP}/v1beta1, not {GROUP}/{version}. Give it as that."
    assert select(kind, f"{GROUP}/{version}") == ([], [message])


def test_another_group_is_another_kind():
    assert select("EnvironmentConfig", "example.org/v1beta1") == ([], [])
