"""The tests that are written in each client's own language, against a real server."""

import re

import pytest

from tests.clients.drivers import java, run_program

pytestmark = pytest.mark.external


def test_typescript(hosting_server):
    compiled = ["build/test/retry.test.js", "build/test/matches.test.js"]
    command = ["node", "--test", "test/plain.test.js", *compiled]
    output = run_program(command, "typescript", env={"WEB_URL": hosting_server.web_url})
    assert re.search(r"\bpass [1-9]", output)


def test_go(hosting_server):
    command = ["go", "test", "-count=1", "-v", "./inarow"]
    output = run_program(command, "go", env={"GRPC_ADDRESS": hosting_server.grpc_address})
    assert "--- PASS" in output
    assert "--- SKIP" not in output


def test_java(hosting_server):
    command = java("org.junit.runner.JUnitCore", "io.inarow.client.ClientIT")
    output = run_program(command, "java", env={"GRPC_ADDRESS": hosting_server.grpc_address})
    assert re.search(r"OK \([1-9]", output)
