"""What one worker delivers at each strength, on openings, where searches cost the most."""

import math

import uvloop

from benchmarks.server.workload import closed_loop, openings, percentile, print_table, searches
from inarow_core import GameKind, Rules, Topology
from tests.servers import Server, running_server

SECONDS_PER_ROW = 1
FEWEST, MOST = 6, 2000
LEVELS = [
    {"level": f"AI_LEVEL_{name}", "seed": 1} for name in ("EASY", "NORMAL", "HARD", "PERFECT")
]
GAMES = {
    "Connect Four": (Rules(), [*({"depth": depth} for depth in (4, 8, 12, 16)), *LEVELS]),
    "Connect Four, Klein bottle": (Rules(topology=Topology.KLEIN), [{"depth": 8}, {"depth": 12}]),
    "Gomoku": (Rules(GameKind.GOMOKU), [{"depth": 4}, *LEVELS[:3]]),
}


async def measure(server: Server, rules: Rules, strength: dict[str, object]) -> list[str]:
    def requests(count: int, seed: int) -> list[bytes]:
        return searches(openings(rules, count, seed), **strength, time_limit={"seconds": 1})

    rough, _ = await closed_loop(server, requests(FEWEST // 2, seed=2), 1)
    count = min(max(math.ceil(rough * SECONDS_PER_ROW), FEWEST), MOST)
    rate, answers = await closed_loop(server, requests(count, seed=1), 1)
    times = [answer.stats.elapsed.ToNanoseconds() / 1e6 for answer in answers]
    return [
        f"{count:,}",
        f"{percentile(times, 50):.3g}",
        f"{max(times):.3g}",
        f"{rate:,.0f}",
        f"{sum(answer.stats.timed_out for answer in answers) / count:.0%}",
    ]


async def table(server: Server) -> None:
    rows = []
    for game, (rules, strengths) in GAMES.items():
        for strength in strengths:
            level = str(strength.get("level", "")).removeprefix("AI_LEVEL_").lower()
            name = level or f"depth {strength['depth']}"
            rows.append([game, name, *await measure(server, rules, strength)])
    header = ["Game", "Strength", "Calls", "Search p50, ms", "Longest, ms", "Calls/s", "Timed out"]
    print_table(header, rows)


def main() -> None:
    with running_server("--workers=1") as server:
        uvloop.run(table(server))


if __name__ == "__main__":
    main()
