import pytest

from tests.clients.python.either import CLIENTS


@pytest.fixture(params=CLIENTS)
async def connect(request):
    """Makes clients of one kind, and closes them after the test."""
    made = []

    def connect(*args, **kwargs):
        made.append(CLIENTS[request.param](*args, **kwargs))
        return made[-1]

    yield connect
    for client in made:
        await client.close()
