"""`make xpkg` with buildah, on a stand-in for the base image, so that nothing is pulled."""

import ast
import json
import os
import shlex
import ssl
import subprocess
import sys
from pathlib import Path

import pytest

from tests.paths import ROOT
from tests.testbed.parts import conda_program, part, system_program

BASE = "localhost/stand-in"
# What works where containers cannot be nested.
BUILD_FLAGS = "--isolation chroot --pull=never --ulimit nofile=4096:4096 --ulimit nproc=4096:4096"


def run(*command, **options):
    """The command's output, as bytes."""
    done = subprocess.run([str(word) for word in command], cwd=ROOT, capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


def build_xpkg(folder):
    """The path of the package. All that buildah stores stays in `folder`."""
    rootfs, cli = part("base/rootfs.tar"), part("cli/crossplane")
    storage = ["--storage-driver=vfs", f"--root={folder}/store", f"--runroot={folder}/run"]
    buildah = ["env", f"HOME={folder}", conda_program("buildah"), *storage]
    make = system_program("make")
    if os.geteuid() != 0:
        pytest.skip("building and running the image takes root")
    policy = folder / ".config/containers/policy.json"
    policy.parent.mkdir(parents=True)
    policy.write_text(json.dumps({"default": [{"type": "insecureAcceptAnything"}]}))
    try:
        container = run(*buildah, "from", "scratch").decode().strip()
        run(*buildah, "add", container, rootfs, "/")
        run(*buildah, "config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", container)
        run(*buildah, "commit", "--rm", container, BASE)
        run(
            make,
            "xpkg",
            f"BUILDER={shlex.join(map(str, buildah))}",
            f"BUILD_FLAGS={BUILD_FLAGS} --build-arg BUILD_IMAGE={BASE} {package_index_flags(folder)}",
            f"CROSSPLANE={cli}",
            f"DIST={folder}",
        )
    finally:
        run("rm", "-rf", "--one-file-system", folder / "store")
    (package,) = folder.glob("*.xpkg")
    return package


def package_index_flags(folder):
    """Mounts that lend the build this environment's package index and trusted authorities, and leave no trace."""
    lines = run(sys.executable, "-m", "pip", "config", "list").decode().splitlines()
    # The environment's settings overrule those in files.
    lines.sort(key=lambda line: line.startswith(":env:"))
    settings = {key.rpartition(".")[2]: ast.literal_eval(value) for key, value in (s.split("=", 1) for s in lines)}
    lent = {key: settings[key] for key in ("index-url", "trusted-host") if key in settings}
    mounts = {"/etc/pip.conf": folder / "pip.conf"}
    if authorities := settings.get("cert") or ssl.get_default_verify_paths().cafile:
        lent["cert"] = "/etc/pip-ca.crt"
        mounts[lent["cert"]] = Path(authorities).resolve()
    (folder / "pip.conf").write_text("[global]\n" + "".join(f"{key} = {value}\n" for key, value in lent.items()))
    return " ".join(f"--volume {source}:{target}:ro" for target, source in mounts.items())
