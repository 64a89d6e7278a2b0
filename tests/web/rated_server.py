"""A server that hosts matches, with the OpenID provider of provider/ beside it."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.servers import running_server

CLIENT_ID = "playground"


@contextmanager
def running_rated_server(folder):
    """Yields the Server, with the provider's address as `provider_url`."""
    command = ["node", Path(__file__).parent / "provider/main.js", CLIENT_ID]
    # The provider ends when its input does.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:
        issuer = node.stdout.readline().strip()
        assert issuer, "the provider did not start: run `make test-playground`"
        flags = ("--oidc-issuer", issuer, "--oidc-audience", CLIENT_ID, "--move-time", 600)
        with running_server("--store", folder / "matches.db", *flags) as server:
            print(f"{server.web_url}/", file=node.stdin, flush=True)
            assert node.stdout.readline() == "ready\n"
            server.provider_url = issuer
            yield server
