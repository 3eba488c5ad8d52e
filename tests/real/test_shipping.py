"""What surrounds the package: the lock, the workflow, and the deployment example."""

import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.testbed.image import ROOT, run
from tests.testbed.kubernetes import manifest
from tests.testbed.parts import conda_program, part


def example(name):
    return yaml.safe_load((ROOT / "example/deploy" / name).read_text())


def create_strictly(client, collection, obj):
    """Refuses the unknown fields that an API server would otherwise drop."""
    return client.request("POST", f"{collection}?fieldValidation=Strict", obj)


def test_the_lock_satisfies_the_dependencies():
    lines = (ROOT / ".deps/runtime.txt").read_text().splitlines()
    pins = [line.split("==") for line in lines if not line.startswith("#")]
    locked = {canonicalize_name(name): version for name, version in pins}
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]

    for wanted in map(Requirement, dependencies):
        version = locked.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"the lock does not satisfy {wanted}: run `make lock`"


def test_the_workflows_pass_actionlint():
    workflows = sorted(ROOT.glob(".github/workflows/*.yaml"))

    assert workflows
    assert run(conda_program("actionlint"), *workflows) == b""


def test_the_example_is_valid_against_crossplanes_crds(api_server):
    crds = part("core/crds")
    client = api_server().client
    function, config = example("function.yaml"), example("runtime-config.yaml")

    for plural, obj in {"functions": function, "deploymentruntimeconfigs": config}.items():
        crd = yaml.load((crds / f"pkg.crossplane.io_{plural}.yaml").read_bytes(), yaml.CSafeLoader)
        client.wait_condition(client.apply(crd), "Established")
        assert client.get(obj) is None
        create_strictly(client, f"/apis/{obj['apiVersion']}/{plural}", obj)

    assert client.get(function)["spec"]["runtimeConfigRef"]["name"] == config["metadata"]["name"]


def test_the_example_pod_meets_the_restricted_security_standard(api_server):
    client = api_server().client
    namespace = manifest("v1", "Namespace", "strict")
    namespace["metadata"]["labels"] = {"pod-security.kubernetes.io/enforce": "restricted"}
    client.apply(namespace)
    client.apply(manifest("v1", "ServiceAccount", "default", "strict"))
    spec = example("runtime-config.yaml")["spec"]["deploymentTemplate"]["spec"]["template"]["spec"]
    spec["containers"][0]["image"] = example("function.yaml")["spec"]["package"]

    pod = create_strictly(client, "/api/v1/namespaces/strict/pods", manifest("v1", "Pod", "function", spec=spec))

    assert pod["spec"]["containers"][0]["securityContext"]["readOnlyRootFilesystem"]
