"""Starts real `inarow serve` processes on free loopback ports."""

import json
import os
import signal
import subprocess
import sys
import threading
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass, field

from prometheus_client.parser import text_string_to_metric_families

PATIENCE = 120
INAROW = [sys.executable, "-m", "inarow_service"]


@dataclass
class Server:
    """`web_url` and `metrics_url` have no path, and are None for a port that is off."""

    process: subprocess.Popen
    grpc_address: str = ""
    web_url: str | None = None
    metrics_url: str | None = None
    log_lines: list[str] = field(default_factory=list)

    def metric(self, name, **labels):
        """The sum of the samples called `name` that have these labels."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.metrics_url}/metrics", timeout=PATIENCE) as response:
            families = text_string_to_metric_families(response.read().decode())
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


def server_environment(env=None):
    """Free ports, and none of the developer's own settings. Flags override these."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("INAROW_", "OTEL_")) or name == "INAROW_CPU_BUILD"
    }
    ports = {f"INAROW_{port}_ADDRESS": "127.0.0.1:0" for port in ("GRPC", "WEB", "METRICS")}
    return kept | ports | (env or {})


@contextmanager
def running_server(*flags, env=None):
    """Yields a Server that is ready. On the way out it is stopped, and `log_lines` is complete."""
    process = subprocess.Popen(
        [*INAROW, "serve", *map(str, flags)],
        env=server_environment(env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    server = Server(process)
    settled = threading.Event()
    reader = threading.Thread(target=_read_log, args=(server, settled), daemon=True)
    reader.start()
    try:
        settled.wait(PATIENCE)
        if not server.grpc_address:
            raise RuntimeError("the server did not start:\n" + "\n".join(server.log_lines))
        yield server
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(PATIENCE)
        finally:
            process.kill()
            reader.join()
            process.stdout.close()


def _read_log(server, settled):
    for line in server.process.stdout:
        server.log_lines.append(line.rstrip("\n"))
        if not settled.is_set() and line.startswith("{"):
            entry = json.loads(line)
            if entry.get("event") == "ready":
                server.web_url = entry.get("web_url")
                server.metrics_url = entry.get("metrics_url")
                server.grpc_address = entry["grpc_address"]
                settled.set()
    settled.set()
