"""Waits for a server's searches to start or end."""

import time

from tests.clients.drivers import PATIENCE


def wait_for_busy_workers(server, count):
    deadline = time.monotonic() + PATIENCE
    while server.metric("inarow_workers_busy") != count:
        assert time.monotonic() < deadline
        time.sleep(0.05)
