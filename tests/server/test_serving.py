"""`patchwork serve`, over real gRPC."""

import json
import subprocess

import grpc
import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from crossplane.function.proto.v1beta1 import run_function_pb2 as fnv1beta1
from crossplane.function.proto.v1beta1 import run_function_pb2_grpc as rpcv1beta1
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from tests.compose.harness import NAME, Outcome, obj, patch, request, template
from tests.testbed.daemon import Daemon, free_port, listening
from tests.testbed.function import PATCHWORK, Function

SERVICES = [f"apiextensions.fn.proto.{version}.FunctionRunnerService" for version in ("v1", "v1beta1")]
SIMPLE = request(template(patch("spec.a")), spec={"a": 1})


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Function(tmp_path_factory.mktemp("serve"), env={"MAX_RECV_MESSAGE_SIZE": "1"}) as function:
        yield function


def connect(address):
    return grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])


def test_both_protocol_versions_give_one_answer(server):
    tagged = request(template(patch("spec.a")), spec={"a": 1})
    tagged.meta.tag = "tag"
    response = server.run(tagged)
    assert (Outcome(response).spec, response.meta.tag, response.meta.ttl.seconds) == ({"a": 1}, "tag", 60)
    with connect(server.address) as channel:
        stub = rpcv1beta1.FunctionRunnerServiceStub(channel)
        older = stub.RunFunction(fnv1beta1.RunFunctionRequest.FromString(tagged.SerializeToString()))
    assert fnv1.RunFunctionResponse.FromString(older.SerializeToString()) == response


def test_reflection_describes_both_versions(server):
    with connect(server.address) as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        assert set(SERVICES) <= set(database.get_services())
        for service in SERVICES:
            assert database.FindFileContainingSymbol(service).service[0].method[0].name == "RunFunction"


def test_200_levels_of_nesting_work(server):
    deep = json.loads('{"a":' * 200 + "1" + "}" * 200)
    written = template(patch("status", type="ToCompositeFieldPath"), spec=deep)
    out = Outcome(server.run(request(written, observed={NAME: obj(status=deep)})))
    assert out.spec == out.status == deep


def test_deeper_nesting_names_the_limit(server):
    deep = request(template())
    struct = deep.input
    for _ in range(1000):
        struct = struct.fields["metadata"].struct_value
    struct.SetInParent()
    assert "nested too deeply" in Outcome(server.run(deep)).fatal


def test_a_request_past_the_limit_names_the_flag(server):
    assert "--max-recv-message-size" in Outcome(server.run(request(template(), spec={"a": "x" * 2**20}))).fatal


def test_a_damaged_request_is_a_fatal_result(server):
    with connect(server.address) as channel:
        wire = channel.unary_unary(f"/{SERVICES[0]}/RunFunction")(b"\xff")
    assert "damaged" in Outcome(fnv1.RunFunctionResponse.FromString(wire)).fatal


def test_a_call_is_logged_only_with_debug(server, serve):
    debugging = serve("--debug")
    for function in (server, debugging):
        function.run(SIMPLE)
    assert "Ran function" in debugging.log
    assert "Ran function" not in server.log


def test_mutual_tls_needs_a_client_certificate(serve, certificates):
    function = serve(env={"TLS_SERVER_CERTS_DIR": str(certificates.server)})
    assert Outcome(function.run(SIMPLE, certificates.credentials(certificates.client))).spec == {"a": 1}
    with pytest.raises(grpc.RpcError):
        function.run(SIMPLE, certificates.credentials(None))


def test_flags_work_with_no_subcommand_and_sigterm_stops_it_cleanly(running, tmp_path):
    port = free_port()
    command = [PATCHWORK, "--insecure", "--network=tcp4", f"--address=127.0.0.1:{port}", "--metrics-address="]
    daemon = running(Daemon("patchwork", command, tmp_path, ready=lambda: listening(port)))
    with connect(f"127.0.0.1:{port}") as channel:
        wire = channel.unary_unary(f"/{SERVICES[0]}/RunFunction")(SIMPLE.SerializeToString())
    assert Outcome(fnv1.RunFunctionResponse.FromString(wire)).spec == {"a": 1}
    assert daemon.stop() == 0


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "no certificates. Give --tls-certs-dir"),
        (["--tls-certs-dir", "absent"], "cannot read absent/"),
        (["--insecure"], "it is in use"),
    ],
)
def test_a_bad_start_says_what_to_do(server, tmp_path, monkeypatch, flags, said):
    monkeypatch.delenv("TLS_SERVER_CERTS_DIR", raising=False)
    command = [PATCHWORK, "serve", "--address", server.address, "--metrics-address", "", *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert said in done.stderr
    assert "Traceback" not in done.stderr
