"""Two searches at a time on two workers, against one at a time on one."""

import asyncio
import statistics

from benchmarks.server.workload import (
    closed_loop,
    depth_that_takes,
    openings,
    print_table,
    searches,
)
from inarow_core import Rules
from tests.servers import Server, running_server

SEARCH_SECONDS = 0.015
SEARCHES = 60
ROUNDS = 3


async def compare(one: Server, two: Server) -> None:
    depth = await depth_that_takes(one, SEARCH_SECONDS)
    requests = searches(openings(Rules(), SEARCHES), depth=depth)
    await closed_loop(two, requests[:10], 2)
    rounds = [
        [(await closed_loop(server, requests, count))[0] for count, server in ((1, one), (2, two))]
        for _ in range(ROUNDS)
    ]
    rates = list(map(statistics.median, zip(*rounds, strict=True)))
    print_table(
        ["Workers", f"Depth-{depth} searches/s", "Speed"],
        [[n, f"{rate:.1f}", f"{rate / rates[0]:.2f}x"] for n, rate in enumerate(rates, 1)],
    )


def main() -> None:
    with running_server("--workers=1") as one, running_server("--workers=2") as two:
        asyncio.run(compare(one, two))


if __name__ == "__main__":
    main()
