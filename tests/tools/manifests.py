"""Small manifests, and a scripted function to put in a pipeline."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.tools.files.documents import Source
from function.tools.pipeline.objects.composite import RESOURCE_NAME
from function.tools.pipeline.remote.runtimes import DOCKER, RUNTIME, TARGET

API_VERSION = "example.org/v1"


def parsed(text):
    return [document.value for document in Source("text", text).documents()]


def xr(spec=None, kind="XApp", **metadata):
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": "shop", **metadata}, "spec": spec or {}}


def composition(*steps, **spec):
    return {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": "apps"},
        "spec": {"compositeTypeRef": {"apiVersion": API_VERSION, "kind": "XApp"}, "pipeline": list(steps), **spec},
    }


def ours(*templates, **fields):
    header = {"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources"}
    return step("function-patchwork", input=header | {"resources": list(templates), **fields})


def step(function, **fields):
    return {"step": function.removeprefix("function-"), "functionRef": {"name": function}, **fields}


def template(name, *patches, metadata=None, **fields):
    base = {"apiVersion": API_VERSION, "kind": "Thing"} | ({"metadata": metadata} if metadata else {})
    return {"name": name, "base": base, "patches": list(patches), **fields}


def patch(source, target, **fields):
    return {"fromFieldPath": source, "toFieldPath": target, **fields}


def thing(name, **metadata):
    return {"apiVersion": API_VERSION, "kind": "Thing", "metadata": {"name": name, **metadata}}


def live(name, ready="True", **metadata):
    status = {"conditions": [{"type": "Ready", "status": ready}]}
    return thing(f"live-{name}", annotations={RESOURCE_NAME: name}, **metadata) | {"status": status}


def xrd(schema=None, **spec):
    root = {"type": "object", "properties": {"spec": {"type": "object", "properties": schema or {}}}}
    return {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "CompositeResourceDefinition",
        "metadata": {"name": "xapps.example.org"},
        "spec": {
            "group": "example.org",
            "names": {"kind": "XApp", "plural": "xapps"},
            "claimNames": {"kind": "App", "plural": "apps"},
            "versions": [{"name": "v1", "served": True, "referenceable": True, "schema": {"openAPIV3Schema": root}}],
            **spec,
        },
    }


def secret(name, namespace, **fields):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": namespace}, **fields}


def function(name, address):
    return {
        "apiVersion": "pkg.crossplane.io/v1",
        "kind": "Function",
        "metadata": {"name": name, "annotations": {RUNTIME: "Development", TARGET: address}},
        "spec": {"package": f"example.org/acme/{name}:v1"},
    }


def packaged(name, /, **settings):
    """A Function that runs as a container. Each setting is a `runtime-docker-` annotation."""
    annotations = {DOCKER + key: value for key, value in settings.items()}
    return function(name, "") | {"metadata": {"name": name, "annotations": annotations}}


@contextmanager
def scripted(answer, version="v1", port=0):
    """Serves `answer(request, response)`, which edits a pass-through response. Yields the address and the requests."""
    requests = []

    def run(request, _):
        requests.append(request)
        response = fnv1.RunFunctionResponse(desired=request.desired, context=request.context)
        answer(request, response)
        return response

    method = grpc.unary_unary_rpc_method_handler(
        run, fnv1.RunFunctionRequest.FromString, fnv1.RunFunctionResponse.SerializeToString
    )
    service = f"apiextensions.fn.proto.{version}.FunctionRunnerService"
    server = grpc.server(
        ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler(service, {"RunFunction": method})]
    )
    port = server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    try:
        yield f"127.0.0.1:{port}", requests
    finally:
        server.stop(None).wait()
