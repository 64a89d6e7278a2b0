import json
import ssl
from contextlib import closing

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from inarow_service.startup import StartupError
from inarow_service.transports.security import BearerTokens, load_tls
from tests.certificates import issue
from tests.servers import running_server
from tests.service.callers import CALLERS, GrpcCaller, JsonCaller, fetch, refusal

TOKEN = {"authorization": "Bearer old-secret"}


@pytest.fixture(scope="module")
def secrets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    authority = issue(folder, "ca")
    issue(folder, "server", authority)
    issue(folder, "client", authority)
    issue(folder, "stranger", issue(folder, "other-ca"))
    (folder / "tokens").write_text("old-secret\r\n\n new-secret \n")
    return folder


def tls_flags(secrets):
    return ["--tls-cert", secrets / "server.crt", "--tls-key", secrets / "server.key"]


@pytest.fixture(scope="module")
def guarded(secrets):
    flags = ["--tls-client-ca", secrets / "ca.crt", "--token-file", secrets / "tokens"]
    with running_server(*tls_flags(secrets), *flags, "--log-level=debug") as server:
        yield server
    events = [json.loads(line)["event"] for line in server.log_lines]
    assert events == ["ready", "stopping", "stopped"], server.log_lines
    assert "secret" not in "".join(server.log_lines)


def web_tls(secrets, identity):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(secrets / "ca.crt")
    if identity:
        context.load_cert_chain(secrets / f"{identity}.crt", secrets / f"{identity}.key")
    return context


def connect(protocol, server, secrets, identity="client"):
    if protocol != "grpc":
        return closing(CALLERS[protocol](server, web_tls(secrets, identity)))
    names = ["ca.crt", *([f"{identity}.key", f"{identity}.crt"] if identity else [])]
    credentials = grpc.ssl_channel_credentials(*((secrets / name).read_bytes() for name in names))
    return closing(GrpcCaller(server, credentials))


@pytest.mark.parametrize("protocol", CALLERS)
@pytest.mark.parametrize("authorization", ["Bearer old-secret", "bearer new-secret"])
def test_a_listed_token_and_a_signed_certificate_get_in(guarded, secrets, protocol, authorization):
    with connect(protocol, guarded, secrets) as caller:
        assert caller("Analyze", depth=1, headers={"authorization": authorization})[-1].final


@pytest.mark.parametrize("protocol", CALLERS)
@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ({}, "TOKEN_MISSING"),
        ({"authorization": "old-secret"}, "TOKEN_MISSING"),
        ({"authorization": "Bearer"}, "TOKEN_INVALID"),
        ({"authorization": "Bearer old-secre"}, "TOKEN_INVALID"),
    ],
)
def test_a_wrong_token_is_refused_before_the_request_is_read(
    guarded, secrets, protocol, headers, reason
):
    with connect(protocol, guarded, secrets) as caller:
        for method in ("GetState", "Analyze", "GetMatch"):
            error = refusal(caller, method, headers=headers, body=b"\xff")
            assert (error.code, error.reason) == ("UNAUTHENTICATED", reason)
            assert "secre" not in error.message


@pytest.mark.parametrize("identity", [None, "stranger"])
def test_a_wrong_certificate_is_refused(guarded, secrets, identity):
    calls = guarded.metric("inarow_calls_total")
    with connect("grpc", guarded, secrets, identity) as caller:
        assert refusal(caller, "GetState", headers=TOKEN).code == "UNAVAILABLE"
    with connect("json", guarded, secrets, identity) as caller, pytest.raises(OSError):
        caller("GetState", headers=TOKEN)
    assert guarded.metric("inarow_calls_total") == calls


def test_plaintext_is_refused(guarded):
    with closing(GrpcCaller(guarded)) as caller:
        assert refusal(caller, "GetState", headers=TOKEN).code == "UNAVAILABLE"
    with pytest.raises(OSError):
        JsonCaller(guarded)("GetState", headers=TOKEN)


def test_probes_and_the_playground_need_no_token(guarded, secrets):
    with connect("grpc", guarded, secrets) as caller:
        health = HealthStub(caller.channel).Check(HealthCheckRequest())
    assert health.status == HealthCheckResponse.SERVING
    assert fetch(f"{guarded.metrics_url}/readyz")[0] == 200
    assert fetch(f"{guarded.web_url}/", tls=web_tls(secrets, "client"))[0] == 200


@pytest.mark.slow
def test_tls_alone_asks_for_no_certificate(secrets):
    with running_server(*tls_flags(secrets)) as server:
        assert server.web_url.startswith("https://")
        for protocol in CALLERS:
            with connect(protocol, server, secrets, identity=None) as caller:
                assert caller("GetState").state.legal_moves


@pytest.mark.parametrize(
    "files",
    [
        {"tls_key": "client.key"},
        {"tls_key": "server.locked"},
        {"tls_cert": "tokens"},
        {"tls_client_ca": "tokens"},
    ],
)
def test_unusable_tls_files_are_named(secrets, files):
    names = {"tls_cert": "server.crt", "tls_key": "server.key"} | files
    paths = {field: secrets / name for field, name in names.items()}
    with pytest.raises(StartupError, match=next(iter(files)).replace("_", "-")):
        load_tls(paths["tls_cert"], paths["tls_key"], paths.get("tls_client_ca"))


@pytest.mark.parametrize("content", ["", " \n", "Bearer secret\n"])
def test_a_token_file_with_no_usable_token_is_refused(tmp_path, content):
    (tmp_path / "tokens").write_text(content)
    with pytest.raises(StartupError, match="--token-file"):
        BearerTokens(tmp_path / "tokens")
