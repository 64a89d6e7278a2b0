import json
from contextlib import closing

import pytest

from tests.servers import running_server
from tests.service.callers import CALLERS, GrpcCaller


@pytest.fixture(scope="session")
def small_server():
    """One worker and two places in the queue, so that three searches saturate it."""
    flags = "--workers 1 --max-queue 2 --max-time-limit 600 --cors-origin https://Game.example:443/"
    with running_server(*flags.split()) as server:
        yield server
    assert server.process.returncode == 0
    # Whatever the tests sent, none of it was logged, and nothing failed inside.
    events = [json.loads(line)["event"] for line in server.log_lines]
    assert events == ["ready", "stopping", "stopped"], server.log_lines


@pytest.fixture(params=CALLERS)
def any_port(request, small_server):
    with closing(CALLERS[request.param](small_server)) as caller:
        yield caller


@pytest.fixture
def grpc_port(small_server):
    with closing(GrpcCaller(small_server)) as caller:
        yield caller
