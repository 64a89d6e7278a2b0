import socket

import pytest

from tests.clients.python.scripted import ScriptedServer
from tests.servers import running_server


@pytest.fixture(scope="session")
def origin():
    """Where the browser driver serves its page: another port, so another origin."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture(scope="session")
def hosting_server(tmp_path_factory, origin):
    store = tmp_path_factory.mktemp("clients") / "matches.db"
    with running_server("--store", store, "--cors-origin", origin, "--move-time", 3600) as server:
        yield server


@pytest.fixture
def fake():
    fake = ScriptedServer()
    yield fake
    fake.stop()
