"""Runs the programs that the deployment files are checked with."""

import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
PATIENCE = 120


def run(*command, check=True, timeout=PATIENCE, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=timeout, **options
    )
    assert not check or result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result


@contextmanager
def daemon(log, *command, **options):
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=subprocess.STDOUT, **options
        )
    try:
        yield process
    except Exception:
        print(log.read_text()[-4000:])
        raise
    finally:
        process.kill()
        process.wait()


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def wait_for(condition, what):
    """Returns the condition's first true value. A refused connection counts as not yet."""
    deadline = time.monotonic() + PATIENCE
    last_error = None
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except OSError as error:
            last_error = error
        time.sleep(0.25)
    raise TimeoutError(f"gave up waiting for {what}") from last_error
