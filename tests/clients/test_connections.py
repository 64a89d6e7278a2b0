"""What every client must do about TLS, tokens, overload and an absent server."""

import socket
from contextlib import closing
from types import SimpleNamespace

import pytest

from inarow.v1.game_pb2 import Position
from inarow_client import Client
from tests.certificates import issue
from tests.clients.drivers import drivers, endings, run_calls
from tests.clients.workers import wait_for_busy_workers
from tests.servers import running_server

UNARY = {"method": "DescribeRules", "request": {}}
STREAM = {"method": "Analyze", "request": {"position": {}, "depth": 2}}
LONG_SEARCH = {
    "position": {"rules": {"game": "GAME_KIND_GOMOKU"}, "moves": "h8 i9"},
    "depth": 100,
    "timeLimit": "60s",
}


@pytest.fixture(scope="module")
def secrets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    issue(folder, "server", issue(folder, "ca"))
    issue(folder, "other-ca")
    (folder / "tokens").write_text("sesame\n")
    return folder


@pytest.fixture(scope="module")
def guarded(secrets):
    tls = ["--tls-cert", secrets / "server.crt", "--tls-key", secrets / "server.key"]
    with running_server(*tls, "--token-file", secrets / "tokens") as server:
        yield server


# A page cannot be handed a certificate authority.
@pytest.mark.parametrize("driver", drivers(without=["browser"]))
@pytest.mark.parametrize(
    ("token", "authority", "ending"),
    [
        ("sesame\n", "ca.crt", ("OK", "")),
        ("", "ca.crt", ("UNAUTHENTICATED", "TOKEN_MISSING")),
        pytest.param("sesame", "other-ca.crt", ("UNAVAILABLE", ""), marks=pytest.mark.slow),
    ],
)
def test_tls_and_a_bearer_token(driver, guarded, secrets, token, authority, ending):
    calls = [UNARY] if ending[0] == "UNAVAILABLE" else [UNARY, STREAM]
    results = run_calls(driver, guarded, calls, token=token, authority=secrets / authority)
    assert endings(results) == [ending] * len(calls)


@pytest.mark.external
def test_a_page_sends_its_token_only_from_an_allowed_origin(secrets, origin):
    with running_server("--token-file", secrets / "tokens", "--cors-origin", origin) as server:
        for page, ending in [
            (origin, ("OK", "")),
            (origin.replace("127.0.0.1", "localhost"), ("UNAVAILABLE", "")),
        ]:
            results = run_calls("browser", server, [STREAM], origin=page, token="sesame")
            assert endings(results) == [ending]


@pytest.fixture(scope="module")
def queueless(origin):
    flags = ["--workers", 1, "--max-queue", 0, "--max-time-limit", 3600, "--cors-origin", origin]
    with running_server(*flags) as server:
        yield server


@pytest.fixture
def busy(queueless):
    """A server with no queue, whose one worker is taken."""
    wait_for_busy_workers(queueless, 0)
    with Client(queueless.grpc_address) as client:
        position = Position(rules={"game": "GAME_KIND_GOMOKU"}, moves="h8 i9")
        with closing(client.analyze(position, depth=100, time_limit=3600)) as search:
            next(search)
            wait_for_busy_workers(queueless, 1)
            yield queueless


@pytest.mark.slow
@pytest.mark.parametrize("driver", drivers())
def test_a_busy_server_is_tried_five_times(driver, busy, origin):
    before = busy.metric("inarow_search_rejections_total")
    calls = [{"method": method, "request": LONG_SEARCH} for method in ("BestMove", "Analyze")]
    results = run_calls(driver, busy, calls, origin=origin)
    assert endings(results) == [("RESOURCE_EXHAUSTED", "QUEUE_FULL")] * 2
    assert busy.metric("inarow_search_rejections_total") - before == 10


@pytest.mark.slow
@pytest.mark.parametrize("driver", drivers(without=["browser"]))
def test_an_absent_server_is_unavailable(driver):
    # A port that is bound but not listening refuses connections, and nobody else can take it.
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        absent = SimpleNamespace(grpc_address=address, web_url=f"http://{address}")
        assert endings(run_calls(driver, absent, [UNARY])) == [("UNAVAILABLE", "")]
