"""What every gRPC client must do about restarts, large requests and proxies."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from inarow.v1.engine_pb2 import JudgeGamesResponse
from tests.clients.drivers import WEB_DRIVERS, drivers, endings, run_calls
from tests.clients.network import deaf_server, http_proxy, name_server
from tests.clients.python.scripted import AWAY, BUSY
from tests.clients.workers import wait_for_busy_workers
from tests.servers import running_server

each_client = pytest.mark.parametrize("driver", drivers(without=WEB_DRIVERS))

OK = ("OK", "")
UNARY = {"method": "DescribeRules", "request": {}}
ENDLESS_SEARCH = {
    "method": "BestMove",
    "request": {
        "position": {"rules": {"game": "GAME_KIND_GOMOKU"}, "moves": "h8 i9"},
        "depth": 100,
        "timeLimit": "3600s",
    },
}
OLD_IP, NEW_IP = "127.0.0.2", "127.0.0.3"


def at(target):
    return SimpleNamespace(grpc_address=target)


@pytest.fixture(scope="module")
def new_replica():
    try:
        socket.create_server((NEW_IP, 0)).close()
    except OSError:
        pytest.skip("this machine has one loopback address")
    with running_server("--grpc-address", f"{NEW_IP}:0", "--workers", 1) as server:
        yield server


@pytest.mark.slow
@each_client
def test_a_rolling_restart_loses_no_call(driver, new_replica, tmp_path, monkeypatch):
    port = new_replica.grpc_address.rpartition(":")[2]
    flags = ["--grpc-address", f"{OLD_IP}:{port}", "--workers", 1, "--max-time-limit", 3600]
    hosts = tmp_path / "hosts"
    hosts.write_text(f"{OLD_IP} inarow.test\n")
    with name_server(OLD_IP) as names, ThreadPoolExecutor() as pool, ExitStack() as old_replica:
        old = old_replica.enter_context(running_server(*flags))
        target = f"dns://{names.address}/inarow.test:{port}"
        if driver == "java":
            # Java asks only the system's resolver, which nss_wrapper gives another hosts file.
            # Its package leaves it out of the loader's cache, where find_library would look.
            library = next(Path("/usr/lib").glob("*/libnss_wrapper.so"), None)
            assert library, "install nss_wrapper (Debian's libnss-wrapper)"
            monkeypatch.setenv("LD_PRELOAD", str(library))
            monkeypatch.setenv("NSS_WRAPPER_HOSTS", str(hosts))
            target = f"inarow.test:{port}"

        # The search ends when the old replica stops, and the other calls follow at once.
        before = new_replica.metric("inarow_calls_total")
        results = pool.submit(run_calls, driver, at(target), [ENDLESS_SEARCH, *[UNARY] * 20])
        wait_for_busy_workers(old, 1)
        names.ip = NEW_IP
        (tmp_path / "new").write_text(f"{NEW_IP} inarow.test\n")
        (tmp_path / "new").replace(hosts)
        old_replica.close()

        assert endings(results.result()) == [OK] * 21
        assert new_replica.metric("inarow_calls_total") > before


@pytest.mark.external
def test_java_keeps_dialling_a_server_that_is_away():
    with deaf_server() as away:
        assert (
            endings(run_calls("java", at(away.address), [UNARY] * 2)) == [("UNAVAILABLE", "")] * 2
        )
    # In the 6 s of those retries, gRPC's own growing pauses would allow four.
    assert away.connections > 5


@each_client
def test_the_largest_batch_is_retried(driver, fake):
    fake.script = [[AWAY], [BUSY], [JudgeGamesResponse()]]
    batch = {"method": "JudgeGames", "request": {"games": ["4" * 416] * 10_000}}
    assert endings(run_calls(driver, fake, [batch])) == [OK]
    assert [request.ByteSize() for request in fake.requests] == [4_190_000] * 3


@pytest.fixture
def proxy(hosting_server, monkeypatch):
    with http_proxy(hosting_server.grpc_address) as proxy:
        for name in ("grpc_proxy", "no_grpc_proxy", "no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://{proxy.address}")
        host, port = proxy.server_address
        monkeypatch.setenv(
            "JAVA_TOOL_OPTIONS", f"-Dhttps.proxyHost={host} -Dhttps.proxyPort={port}"
        )
        yield proxy


@each_client
@pytest.mark.parametrize("host", ["127.0.0.1", "dns:///localhost"])
def test_loopback_ignores_a_proxy(driver, host, hosting_server, proxy):
    target = hosting_server.grpc_address.replace("127.0.0.1", host)
    assert endings(run_calls(driver, at(target), [UNARY])) == [OK]
    assert proxy.asked_for == []


@each_client
def test_another_host_is_reached_through_the_proxy(driver, proxy):
    assert endings(run_calls(driver, at("inarow.test:50051"), [UNARY])) == [OK]
    assert proxy.asked_for == ["inarow.test:50051"]
