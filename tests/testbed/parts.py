"""Finds the programs that `.ci/install-testbed` installs, and skips the test that lacks one."""

import fcntl
import os
import shutil
import socket
import struct
from dataclasses import dataclass
from pathlib import Path

import pytest

CACHE = Path(os.environ.get("PATCHWORK_TESTBED") or "~/.cache/patchwork-testbed").expanduser().absolute()

SIOCGIFFLAGS = 0x8913
IFF_UP = 1


@dataclass(frozen=True)
class Crossplane:
    """The two programs that are both called `crossplane`."""

    cli: Path
    core: Path


def part(name):
    """The path of a file or folder in the testbed's cache."""
    path = CACHE / name
    if not path.exists():
        pytest.skip(f"{path} is missing: run `bash .ci/install-testbed`")
    return path


def conda_program(name):
    """A pinned program from conda-forge, such as etcd, kube-apiserver or cue."""
    return part(f"conda/bin/{name}")


def system_program(name):
    """A program on PATH, such as git or openssl."""
    path = shutil.which(name)
    if path is None:
        pytest.skip(f"{name} is not on PATH: install it with your system's package manager")
    return Path(path)


def require_isolation():
    """For tests that start a program which listens on every interface."""
    if interfaces_up() != ["lo"]:
        pytest.skip(
            "Crossplane listens on every interface, so this test needs a Linux network namespace with only loopback: "
            "run `make test`, or put `tests/testbed/isolate` before the pytest command"
        )


def interfaces_up():
    names = [name for _, name in socket.if_nameindex()]
    if "lo" not in names:  # Not Linux, so the ioctl below means something else.
        return names
    # Some kernels put tunnel devices in every new namespace. They are down, and carry nothing.
    with socket.socket() as probe:
        replies = {name: fcntl.ioctl(probe, SIOCGIFFLAGS, struct.pack("40s", name.encode())) for name in names}
    return [name for name, reply in replies.items() if struct.unpack_from("H", reply, 16)[0] & IFF_UP]
