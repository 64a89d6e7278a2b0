"""Drives a port with h2load, a C client cheap enough to share the server's cores."""

import shutil
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from google.protobuf import json_format
from google.protobuf.message import Message

from benchmarks.server.workload import percentile

# The flags, and whether the body is framed, for each protocol.
PROTOCOLS = {
    "gRPC": (["-H", "content-type: application/grpc", "-H", "te: trailers"], True),
    "Connect, binary": (["--h1", "-H", "content-type: application/proto"], False),
    "Connect, JSON": (["--h1", "-H", "content-type: application/json"], False),
    "gRPC-Web": (["--h1", "-H", "content-type: application/grpc-web+proto"], True),
}


@dataclass
class Run:
    """Times are in seconds."""

    latencies: list[float]
    seconds: float

    def __add__(self, other: "Run") -> "Run":
        return Run(self.latencies + other.latencies, self.seconds + other.seconds)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def milliseconds(self, percent: float) -> float:
        return 1000 * percentile(self.latencies, percent)


def body_of(request: Message, protocol: str) -> bytes:
    body = request.SerializeToString()
    if "JSON" in protocol:
        body = json_format.MessageToJson(request, indent=None).encode()
    _, framed = PROTOCOLS[protocol]
    return struct.pack(">BI", 0, len(body)) + body if framed else body


def h2load(
    url: str,
    request: Message,
    calls: int,
    *,
    protocol: str = "gRPC",
    in_flight: int = 1,
    rate: int | None = None,
    connections: int = 1,
    headers: dict[str, str] | None = None,
) -> Run:
    """h2load sees no gRPC status, so the caller checks the server's own count of successes."""
    if shutil.which("h2load") is None:
        raise SystemExit("This benchmark needs h2load, from Debian's nghttp2-client.")
    flags, _ = PROTOCOLS[protocol]
    with tempfile.TemporaryDirectory() as folder:
        data, log = Path(folder, "body"), Path(folder, "log")
        data.write_bytes(body_of(request, protocol))
        pace = [f"--rps={rate}"] if rate else []
        command = ["h2load", f"-n{calls}", f"-m{in_flight}", f"-d{data}", f"--log-file={log}"]
        command += [
            f"-c{connections}",
            *(f"-H{key}: {value}" for key, value in (headers or {}).items()),
        ]
        subprocess.run([*command, *flags, *pace, url], check=True, stdout=subprocess.DEVNULL)
        rows = [list(map(int, line.split())) for line in log.read_text().splitlines()]
    if [status for _, status, _ in rows] != [200] * calls:
        raise SystemExit(f"Some calls to {url} failed.")
    span = max(start + taken for start, _, taken in rows) - min(start for start, _, _ in rows)
    return Run([taken / 1e6 for _, _, taken in rows], span / 1e6)
