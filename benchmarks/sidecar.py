"""The CPU and memory that a one-worker server takes, for the resource requests in deploy/.

The loads run in turn on one server, so each row's memory includes what earlier rows touched.
Linux only.
"""

import argparse
import json
import re
import subprocess
import time
from pathlib import Path

from tests.servers import INAROW, Server, running_server

LOADS = {
    "Idle": "",
    "Connect Four, depth 8, 100/s": "--depth 8 --rate 100",
    "Connect Four, hard, 100/s": "--level hard --rate 100",
    "Connect Four, perfect, 20/s": "--level perfect --rate 20",
    "Gomoku, normal, 20/s": "--game gomoku --level normal --rate 20",
    "Overloaded: perfect gomoku, 50/s": "--game gomoku --level perfect --rate 50",
}


def cores_used(server: Server, flags: str, seconds: float) -> float:
    before = server.metric("process_cpu_seconds_total")
    if flags:
        load = [*INAROW, "load", f"--grpc-address={server.grpc_address}", *flags.split()]
        timing = [f"--duration={seconds}", "--warmup=0", "--json=-"]
        finished = subprocess.run([*load, *timing], capture_output=True, check=True)
        (step,) = json.loads(finished.stdout)["steps"]
        if step["errors"] or step["unsent"]:
            raise SystemExit(f"{flags}: the load was not delivered: {step}")
    else:
        time.sleep(seconds)
    return float(server.metric("process_cpu_seconds_total") - before) / seconds


def peak_mebibytes(pid: int) -> int:
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return round(int(kibibytes) / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="for each load")
    seconds = parser.parse_args().seconds
    started = time.monotonic()
    with running_server("--workers=1", "--web-address=off") as server:
        print(f"Ready in {time.monotonic() - started:.1f} s.\n")
        print("| Load | CPU | Peak memory |\n|---|--:|--:|")
        for name, flags in LOADS.items():
            millicores = round(1000 * cores_used(server, flags, seconds))
            print(f"| {name} | {millicores}m | {peak_mebibytes(server.process.pid)} MiB |")


if __name__ == "__main__":
    main()
