import json
import signal
import socket
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from typer.testing import CliRunner

from inarow_service.cli import build_app
from tests.servers import INAROW, PATIENCE, running_server, server_environment
from tests.service.callers import (
    CALLERS,
    ENDLESS,
    MUST_BLOCK,
    GrpcCaller,
    RefusedError,
    connection_to,
    fetch,
    path_of,
    wait_until,
    web_health,
)


def failed_start(*flags, env=None):
    """The one line that a server prints when it cannot start."""
    result = subprocess.run(
        [*INAROW, "serve", *flags],
        env=server_environment(env),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode == 1
    (line,) = (result.stdout + result.stderr).splitlines()
    return line


def probe(*flags, **env):
    return CliRunner().invoke(build_app("health"), ["health", "--timeout", "100", *flags], env=env)


def call_until_it_has_gone(server, caller):
    """Counts how calls end. Only a server that has gone may end one with no status of its own."""
    endings = Counter()
    with closing(caller):
        while server.process.returncode is None:
            try:
                assert caller("ValidateMove", move={"column": 4}).legal
                endings["OK"] += 1
            except RefusedError as error:
                endings[error.code] += 1
            except ConnectionError:
                endings["UNAVAILABLE"] += 1
    return endings


def test_sigterm_under_load_fails_no_accepted_call():
    flags = ["--workers=1", "--max-time-limit=3600", "--drain-delay=3600"]
    with ThreadPoolExecutor(16) as pool, running_server(*flags) as server:
        callers = [kind(server) for kind in CALLERS.values()]
        searches = [pool.submit(caller, "BestMove", **MUST_BLOCK) for caller in callers]
        analyses = [pool.submit(caller, "Analyze", **ENDLESS) for caller in callers]
        wait_until(lambda: server.metric("inarow_search_queue_length") == 7)
        kinds = [*CALLERS.values(), *[GrpcCaller] * 4]
        chatter = [pool.submit(call_until_it_has_gone, server, kind(server)) for kind in kinds]

        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: fetch(f"{server.metrics_url}/readyz")[0] == 503)
        assert fetch(f"{server.metrics_url}/healthz")[0] == 200
        assert [fetch(server.web_url + path)[0] for path in ("/healthz", "/readyz")] == [200, 503]
        assert web_health(server) == (200, {"status": "NOT_SERVING"})
        health = HealthStub(callers[0].channel).Check(HealthCheckRequest())
        assert health.status == HealthCheckResponse.NOT_SERVING
        assert probe("--grpc-address", server.grpc_address).exit_code == 1
        assert probe("--metrics-address", urlsplit(server.metrics_url).netloc).exit_code == 1
        assert all(caller("GetState").state.legal_moves for caller in callers)
        assert not any(call.done() for call in searches + analyses + chatter)

        # A second signal ends the drain delay.
        server.process.send_signal(signal.SIGTERM)
        for answer in (search.result(PATIENCE) for search in searches):
            assert answer.stats.timed_out
            assert answer.move.column == 1
        assert all(analysis.result(PATIENCE)[-1].final for analysis in analyses)
        assert server.process.wait(PATIENCE) == 0
        endings = sum((each.result(PATIENCE) for each in chatter), Counter())
        assert endings.keys() == {"OK", "UNAVAILABLE"}
    events = [json.loads(line)["event"] for line in server.log_lines]
    assert events == ["ready", "stopping", "stopped"]


@pytest.mark.parametrize("port", ["grpc", "web", "metrics"])
def test_a_second_server_on_the_same_port_is_refused(small_server, port):
    address = small_server.grpc_address
    if port != "grpc":
        address = urlsplit(getattr(small_server, f"{port}_url")).netloc
    assert failed_start(f"--{port}-address", address) == (
        f"inarow: --{port}-address: cannot listen on {address}: Address already in use"
    )


@pytest.mark.slow
def test_a_unix_socket_with_every_other_port_off(tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    with socket.socket(socket.AF_UNIX) as left_by_a_crash:
        left_by_a_crash.bind(str(path))
    variables = {
        "INAROW_GRPC_ADDRESS": f"unix:{path}",
        "INAROW_WEB_ADDRESS": "off",
        "INAROW_METRICS_ADDRESS": "off",
        "INAROW_MAX_TIME_LIMIT": "0.01",
        "INAROW_DRAIN_DELAY": "0.01",
        "INAROW_PORT": "tcp://10.0.0.1:50051",
    }
    with running_server(env=variables) as server, closing(GrpcCaller(server)) as caller:
        assert (server.web_url, server.metrics_url) == (None, None)
        assert "Address already in use" in failed_start("--grpc-address", f"unix:{path}")
        assert caller("BestMove", **ENDLESS).stats.timed_out
        assert probe(**variables).output == "ready\n"
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
    assert not path.exists()
    assert "no answer" in probe(**variables).output


@pytest.mark.slow
def test_a_damaged_book_stops_start_up(tmp_path):
    book = tmp_path / "damaged.book"
    book.write_bytes(b"not a book")
    assert str(book) in failed_start("--book", str(book))


def test_health_command(small_server):
    metrics_address = urlsplit(small_server.metrics_url).netloc
    assert probe("--grpc-address", small_server.grpc_address).exit_code == 0
    assert probe("--metrics-address", metrics_address).exit_code == 0
    assert probe(INAROW_TLS_CERT="any", INAROW_METRICS_ADDRESS=metrics_address).exit_code == 0
    assert probe(INAROW_TLS_CERT="any", INAROW_METRICS_ADDRESS="off").exit_code == 1
    assert "HOST:PORT" in probe("--grpc-address", "50051").output


@pytest.mark.slow
def test_old_connections_are_renewed_without_cutting_a_call():
    flags = ["--max-connection-age=1", "--max-time-limit=3600"]
    with running_server(*flags) as server, closing(GrpcCaller(server)) as caller:
        states = []
        caller.channel.subscribe(states.append)
        search = caller.start("BestMove", **ENDLESS)
        wait_until(lambda: server.metric("inarow_workers_busy") == 1)
        with connection_to(server.web_url) as connection:

            def told_to_reconnect():
                headers = {"content-type": "application/json"}
                connection.request("POST", path_of("GetState"), b"{}", headers)
                response = connection.getresponse()
                assert json.load(response)["state"]["ply"] == 0
                return response.will_close

            wait_until(told_to_reconnect)
        wait_until(lambda: states[-1] == grpc.ChannelConnectivity.IDLE)
        caller.channel.unsubscribe(states.append)
        assert caller("GetState").state.legal_moves
        assert not search.done()
        server.process.terminate()
        assert next(search).stats.timed_out
