"""The package as users get it: built by `make xpkg`, pushed to a registry, pulled back, and run."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.testbed.container import Container
from tests.testbed.daemon import Daemon, free_port, listening
from tests.testbed.image import ROOT, build_xpkg, run
from tests.testbed.parts import conda_program, part

pytestmark = pytest.mark.online


@dataclass(frozen=True)
class Pulled:
    root: Path
    config: dict


@pytest.fixture(scope="module")
def pulled(tmp_path_factory):
    crane = conda_program("crane")
    package = build_xpkg(tmp_path_factory.mktemp("build"))
    folder, root = tmp_path_factory.mktemp("registry"), tmp_path_factory.mktemp("root")
    port = free_port()
    reference = f"127.0.0.1:{port}/acme/function-patchwork:v0.1.0"
    serve = [crane, "registry", "serve", "--address", f"127.0.0.1:{port}"]
    with Daemon("registry", serve, folder, ready=lambda: listening(port)):
        run(part("cli/crossplane"), "xpkg", "push", "--package-files", package, reference)
        config = json.loads(run(crane, "config", reference))["config"]
        run(crane, "export", reference, folder / "files.tar")
    run("tar", "-xf", folder / "files.tar", "-C", root)
    (folder / "files.tar").unlink()
    root.chmod(0o755)
    yield Pulled(root, config)
    run("rm", "-rf", "--one-file-system", root)


@pytest.fixture
def container(pulled, running, certificates, tmp_path):
    return running(Container(tmp_path, pulled.root, pulled.config, certificates))


def test_the_entry_point_composes_as_uid_2000_on_a_read_only_root(container):
    transforms = [{"type": "string", "string": {"type": "Regexp", "regexp": {"match": "^[a-z]+"}}}]
    template = {
        "name": "settings",
        "base": {"apiVersion": "v1", "kind": "ConfigMap"},
        "patches": [{"fromFieldPath": "spec.region", "toFieldPath": "data.area", "transforms": transforms}],
    }
    request = fnv1.RunFunctionRequest()
    request.input.update({"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources", "resources": [template]})
    request.observed.composite.resource.update(
        {"apiVersion": "example.org/v1", "kind": "App", "metadata": {"name": "shop"}, "spec": {"region": "eu-west-1"}}
    )

    response = container.run(request)

    assert not response.results
    assert response.desired.resources["settings"].resource["data"]["area"] == "eu"
    process = Path(f"/proc/{container.process.pid}")
    status = (process / "status").read_text()
    assert re.search(r"^Uid:(\s+2000){4}$", status, re.MULTILINE)
    assert re.search(r"^CapEff:\s+0+$", status, re.MULTILINE)
    assert os.statvfs(process / "root").f_flag & os.ST_RDONLY
    assert container.stop() == 0


def test_the_example_probes_pass_and_log_nothing(container):
    config = yaml.safe_load((ROOT / "example/deploy/runtime-config.yaml").read_text())
    (runtime,) = config["spec"]["deploymentTemplate"]["spec"]["template"]["spec"]["containers"]
    log = container.log

    container.connect(runtime["startupProbe"]["tcpSocket"]["port"])
    container.connect(runtime["readinessProbe"]["tcpSocket"]["port"])
    metrics = container.get(**runtime["livenessProbe"]["httpGet"])

    assert "grpc_server_started_total" in metrics
    assert container.log == log


def test_the_package_holds_the_function_and_its_input_alone(pulled):
    documents = [each for each in yaml.safe_load_all((pulled.root / "package.yaml").read_text()) if each]

    assert [each["kind"] for each in documents] == ["Function", "CustomResourceDefinition"]
    assert documents[0]["spec"]["capabilities"] == ["composition"]


def test_the_image_holds_the_locked_versions_compiled_and_no_build_tools(pulled):
    (packages,) = pulled.root.glob("opt/patchwork/lib/python*/site-packages")
    installed = {path.stem.lower() for path in packages.glob("*.dist-info")}
    pins = re.findall(r"^(\S+)==(\S+)$", (ROOT / ".deps/runtime.txt").read_text().lower(), re.MULTILINE)
    locked = {f"{re.sub(r'[-.]', '_', name)}-{version}" for name, version in pins}

    assert {name for name in installed if not name.startswith("function_patchwork-")} == locked
    sources = list(packages.rglob("*.py"))
    assert sources
    assert [path for path in sources if not any(path.parent.glob(f"__pycache__/{path.stem}.*.pyc"))] == []
    assert not (pulled.root / "installer").exists()
