"""Stands in for `docker`. Each container is a real gRPC server, and its state a file in $DOCKER_STATE."""

import argparse
import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

STATE = Path(os.environ["DOCKER_STATE"])


def serve(container):
    from tests.tools.manifests import scripted, thing

    def answer(request, response):
        (STATE / "called").touch()
        if "hangs" in container["image"]:
            time.sleep(60)
        env = dict(pair.split("=", 1) for pair in container["env"])
        response.desired.resources["theirs"].resource.update(thing("theirs") | {"spec": env})

    with scripted(answer, port=container["port"]):
        time.sleep(60)


def start(file, container):
    if "crashes" not in container["image"]:
        with socket.create_server(("127.0.0.1", 0)) as free:
            container["port"] = free.getsockname()[1]
        command = [sys.executable, __file__, "serve", json.dumps(container)]
        container["pid"] = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid
    file.write_text(json.dumps(container))


def run(arguments):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--detach", action="store_true", required=True)
    parser.add_argument("--env", action="append", default=[])
    for flag in ("--name", "--pull", "--publish", "image"):
        parser.add_argument(flag)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    container = vars(parser.parse_args(arguments))
    if "absent" in container["image"]:
        sys.exit("Error response from daemon: manifest unknown")
    start(STATE / f"{container['name']}.json", container)


def main(verb, *arguments):
    if verb == "serve":
        return serve(json.loads(arguments[0]))
    with (STATE / "calls").open("a") as calls:
        print(json.dumps([verb, *arguments]), file=calls)
    if verb == "run":
        return run(arguments)
    file = STATE / f"{arguments[0 if verb == 'port' else -1]}.json"
    if not file.exists():
        sys.exit("Error: No such container")
    container = json.loads(file.read_text())
    is_running = "pid" in container
    if verb == "container":
        print(json.dumps(is_running))
    elif verb == "port" and is_running:
        print(f"127.0.0.1:{container['port']}")
    elif verb == "logs":
        print("exec format error", file=sys.stderr)
    elif verb == "start" and not is_running:
        start(file, container)
    elif verb in ("stop", "rm"):
        if is_running:
            os.kill(container.pop("pid"), signal.SIGKILL)
        file.write_text(json.dumps(container))
        if verb == "rm":
            file.unlink()
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
