"""Schemas from OpenAPI files, from a cluster, and built in."""

import json
from copy import deepcopy

import pytest
import yaml

from function.schema.validation.admit import admit
from function.schema.validation.fields import of_object
from function.tools.cluster.client import Cluster
from function.tools.files.writer import to_yaml
from function.tools.samples.trees import parts, replaced
from function.tools.schemas.built_in import FILE
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.served import api_path
from function.tools.schemas.shapes import NoSuchPath, follow
from function.values.document import ABSENT
from tests.testbed.built_in_schemas import generate
from tests.testbed.kubernetes import ApiError

OBJECTS = yaml.safe_load("""
deployments:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}, matchExpressions: [{key: app, operator: Exists}]}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    template:
      metadata: {labels: {app: web}, creationTimestamp: null}
      spec:
        tolerations: [{operator: Exists, effect: ""}]
        volumes:
        - {name: a, emptyDir: {}}
        - {name: b, configMap: {name: b, items: [{key: a, path: a}]}}
        - {name: c, persistentVolumeClaim: {claimName: c}}
        containers:
        - name: web
          image: web
          args: null
          env:
          - {name: A, valueFrom: {secretKeyRef: {name: a, key: a}}}
          - {name: A, valueFrom: {configMapKeyRef: {name: a, key: a}}}
          ports: [{containerPort: 80, protocol: TCP}]
          resources: {limits: {cpu: 0.5, memory: 1Gi}, requests: {cpu: 100m}}
          volumeMounts: [{name: a, mountPath: /a}]
          livenessProbe: {httpGet: {port: http, httpHeaders: [{name: a, value: b}]}}
          readinessProbe: {tcpSocket: {port: 80}}
services: {apiVersion: v1, kind: Service, spec: {type: ClusterIP, ports: [{port: 80, targetPort: http}]}}
secrets: {apiVersion: v1, kind: Secret, data: {a: "YWJj\\nYQ==\\n", b: ""}, stringData: {c: d}}
cronjobs:
  apiVersion: batch/v1
  kind: CronJob
  spec:
    schedule: 0 0 * * *
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
ingresses:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}
roles: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [""], resources: [a], verbs: [get]}]}
rolebindings:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
  subjects: [{kind: ServiceAccount, name: a}]
poddisruptionbudgets: {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {minAvailable: 50%}}
horizontalpodautoscalers:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
""")
SPEC = {
    "type": "object",
    "required": ["size"],
    "properties": {"size": {"type": "integer"}, "class": {"type": "string", "default": "ssd"}},
    "x-kubernetes-validations": [{"rule": "self.size < 10"}],
}
VERSION = {"name": "v1", "served": True, "storage": True}
CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "disks.example.org"},
    "spec": {
        "group": "example.org",
        "scope": "Cluster",
        "names": {"kind": "Disk", "plural": "disks"},
        "versions": [VERSION | {"schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": SPEC}}}}],
    },
}


def faults(schemas, obj):
    schema = of_object(schemas.of(obj["apiVersion"], obj["kind"]))
    return [(each.kind, each.path) for each in admit(obj, schema)[1]]


def test_the_built_in_schemas_are_not_stale(api_server):
    assert FILE.read_text() == generate(api_server()), "run `make schemas`"


def test_built_in_schemas_refuse_only_what_the_api_server_does(api_server):
    client, schemas, refused = api_server().client, Schemas(), 0
    for plural, written in OBJECTS.items():
        obj = written | {"metadata": {"name": "a"}}
        url = f"{api_path(obj['apiVersion'])}/namespaces/default/{plural}?dryRun=All&fieldValidation=Strict"
        client.request("POST", url, obj)
        assert faults(schemas, obj) == []
        for path in [path for path, _ in parts(written) if path and path[0] not in ("apiVersion", "kind")]:
            for other in (ABSENT, None, "", "many", 1, 1.5, True, {}):
                if faults(schemas, changed := replaced(obj, path, other)):
                    refused += 1
                    with pytest.raises(ApiError):
                        client.request("POST", url, changed)
    assert refused > 500


@pytest.mark.parametrize(
    ("field", "is_lacking"),
    [("workloadRef", False), ("schedulingGroup", False), ("nodeselector", True), ("contaniers", True)],
)
def test_a_field_of_a_newer_kubernetes_is_told_from_a_slip(field, is_lacking):
    assert isinstance(follow(Schemas().of("v1", "Pod"), ("spec", field)), NoSuchPath) is is_lacking


def test_built_in_kinds_list_no_versions_since_a_cluster_may_have_others():
    schemas = Schemas()
    assert (schemas.of("autoscaling/v2beta2", "HorizontalPodAutoscaler"), schemas.of("v1", "Nothing")) == (None, None)
    assert schemas.versions("autoscaling", "HorizontalPodAutoscaler") == []


def test_a_cluster_and_its_openapi_files_judge_alike(api_server, tmp_path):
    server = api_server()
    server.client.wait_condition(server.client.apply(CRD), "Established")
    cluster = Cluster("test", str(server.kubeconfig))
    for number, version in enumerate(("example.org/v1", "storage.k8s.io/v1", "v1", "apiextensions.k8s.io/v1")):
        document = server.client.wait_until(version, lambda at=version: cluster.get(f"/openapi/v3{api_path(at)}"))
        (tmp_path / f"{number}.json").write_text(json.dumps(document))
    live = Schemas(paths=["cluster:test"], kubeconfig=str(server.kubeconfig))
    disk = {"apiVersion": "example.org/v1", "kind": "Disk", "metadata": {"name": "a"}}
    for schemas in (live, Schemas(paths=[str(tmp_path)])):
        assert faults(schemas, disk | {"spec": {"size": 1}}) == []
        assert faults(schemas, disk | {"spec": {"size": 11, "x": 1}}) == [
            ("pruned", ("spec", "x")),
            ("x-kubernetes-validations", ("spec",)),
        ]
        storage = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "provisioner": 1}
        assert faults(schemas, storage) == [("type", ("provisioner",))]
        assert faults(schemas, CRD) == []
        assert isinstance(follow(schemas.of("v1", "Pod"), ("spec", "workloadRef")), NoSuchPath)
        assert (schemas.of("example.org/v1", "Other"), schemas.of("../../v1", "Disk")) == (None, None)
        assert schemas.problems == []
    assert live.versions("example.org", "Disk") == ["v1"]


def test_a_context_that_is_not_there(tmp_path):
    [problem] = Schemas(paths=["cluster:prod"], kubeconfig=str(tmp_path / "none")).problems
    assert "there is no kubeconfig" in problem.message


def test_an_openapi_file_may_be_yaml_and_a_malformed_one_is_a_problem(tmp_path):
    types = [{"group": "example.org", "version": "v1", "kind": "Disk"}]
    disk = {"x-kubernetes-group-version-kind": types, "properties": {"spec": {"$ref": "#/components/schemas/Spec"}}}
    document = {"openapi": "3.0.0", "components": {"schemas": {"Disk": disk, "Spec": deepcopy(SPEC)}}}
    file = tmp_path / "api.yaml"
    file.write_text(to_yaml([document]))
    assert Schemas(paths=[str(file)]).of("example.org/v1", "Disk")["properties"]["spec"] == SPEC
    document["components"]["schemas"]["Spec"]["required"] = "size"
    file.write_text(to_yaml([document]))
    schemas = Schemas(paths=[str(file)])
    assert schemas.of("example.org/v1", "Disk") is None
    assert [each.message for each in schemas.problems] == [
        "components.schemas.Spec.required must be a list, not a string"
    ]
