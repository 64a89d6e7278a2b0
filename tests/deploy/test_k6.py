"""The k6 scenario, run against a real server."""

import json

import pytest

from tests.deploy.programs import DEPLOY, free_ports, run
from tests.servers import running_server

pytestmark = pytest.mark.external

THRESHOLD_CROSSED = 99


@pytest.fixture(scope="module")
def token_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("k6") / "token"
    path.write_text("a-token-for-the-k6-scenario\n")
    return path


@pytest.fixture(scope="module")
def server(token_file):
    with running_server("--token-file", token_file) as started:
        yield started


def k6(server, *flags, **variables):
    # More players than turns, so that a busy machine drops none.
    small = {"ADDRESS": server.grpc_address, "RATE": 15, "DURATION": "2s", "PLAYERS": 40}
    return run(
        *("k6", "run", "--no-usage-report", "--quiet", f"--address=127.0.0.1:{free_ports(1)[0]}"),
        *(f"--env={name}={value}" for name, value in (small | variables).items()),
        *flags,
        DEPLOY / "k6" / "play.js",
        check=False,
    )


def test_each_turn_is_validated_and_answered(server, token_file, tmp_path):
    before = server.metric("inarow_calls_total", method="BestMove", code="OK")
    summary = tmp_path / "summary.json"
    result = k6(
        server, f"--summary-export={summary}", TOKEN_FILE=token_file, DEPTH=2, MAX_P99_MS=60_000
    )
    assert result.returncode == 0, result.stdout + result.stderr
    moves = json.loads(summary.read_text())["root_group"]["checks"]["the AI moves"]
    assert moves["fails"] == 0
    answered = server.metric("inarow_calls_total", method="BestMove", code="OK") - before
    assert answered == moves["passes"] > 0


def test_games_go_on_to_the_end_and_a_slow_p99_fails_the_run(server, token_file, tmp_path):
    summary = tmp_path / "summary.json"
    result = k6(
        *(server, f"--summary-export={summary}"),
        **{"GAME": "tic-tac-toe", "TOPOLOGY": "klein", "PLAYERS": 1, "MAX_P99_MS": 0.001},
        TOKEN_FILE=token_file,
    )
    assert result.returncode == THRESHOLD_CROSSED, result.stdout + result.stderr
    assert "call:BestMove" in result.stderr
    assert json.loads(summary.read_text())["metrics"]["checks"]["fails"] == 0


def test_a_missing_token_stops_the_run(server):
    result = k6(server)
    assert result.returncode not in (0, THRESHOLD_CROSSED)
    assert "token" in result.stderr
