"""What a page of history or of the leaderboard costs, as the store grows."""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from itertools import cycle

from benchmarks.matches.tables import random_game
from inarow_core import Position, Rules, Side
from inarow_service.matches.auth.credentials import digest, new_id
from inarow_service.matches.domain.machine import MatchMachine
from inarow_service.matches.domain.record import Seat
from inarow_service.matches.store import database_at
from inarow_service.matches.store.database import Database, Transaction
from inarow_service.matches.store.match_table import MatchTable
from tests.servers import running_server
from tests.service.matches.issuer import LoopbackIssuer, running_issuer
from tests.service.matches.players import GrpcApi, grpc_api

SIZES = 1000, 100_000
MATCHES_A_PLAYER = 10
# One player is in this share of all matches, so that a history grows with the store too.
REGULARS_SHARE = 0.1
MATCHES_A_COMMIT = 20
CALLS = 300
MACHINE = MatchMachine(invite_expiry=1, abandon_after=1)


async def fill(database: Database, issuer: str, numbers: range) -> None:
    """Stores each match's first and last version, since a list reads only the last."""
    table, seeded = MatchTable(database.dialect, max_open=10**6), random.Random(numbers.stop)
    games = cycle([Position.from_history(random_game(seeded, 21)[:20]).history for _ in range(50)])

    def store(count: int) -> Transaction[None]:
        for _ in range(count):
            players = seeded.sample(range(1, numbers.stop // MATCHES_A_PLAYER), 2)
            if seeded.random() < REGULARS_SHARE:
                players[0] = 0
            seats = [Seat(new_id(), digest(f"{issuer} {n}"), name=f"No. {n}") for n in players]
            now = database.now()
            match = MACHINE.start(
                new_id(), Rules(), *seats, now, opening=next(games), move_time=1, rated=True
            )
            match = yield from table.insert(match, [])
            # The lower number wins more often, which spreads the ratings.
            loser = Side.FIRST if seeded.random() < players[0] / sum(players) else Side.SECOND
            yield from table.update(match, MACHINE.resign(match, loser, now))

    await database.open()
    for _ in numbers[::MATCHES_A_COMMIT]:
        await database.run(store(MATCHES_A_COMMIT))
    await database.close()


async def page_costs(api: GrpcApi, method: str, id_token: str) -> list[float]:
    """The median milliseconds of the first page, and of the last full one."""
    tokens = [""]
    while token := (
        await api.call(method, id_token=id_token, page_token=tokens[-1])
    ).next_page_token:
        tokens.append(token)
    costs = []
    for token in (tokens[0], tokens[-2]):
        seconds = []
        for _ in range(CALLS):
            began = time.perf_counter()
            await api.call(method, id_token=id_token, page_token=token)
            seconds.append(time.perf_counter() - began)
        costs.append(1000 * statistics.median(seconds))
    return costs


async def measure(store: str, issuer: LoopbackIssuer) -> None:
    print("| Matches | History, first page | Last page | Leaderboard, first page | Last page |")
    print("|---:" * 5 + "|")
    settings = {f"INAROW_{name.upper()}": value for name, value in issuer.flags.items()}
    for stored, size in zip((0, *SIZES), SIZES, strict=False):
        await fill(database_at(store), issuer.url, range(stored, size))
        with running_server(env=settings | {"INAROW_STORE": store}) as server:
            async with grpc_api(server) as api:
                costs = await page_costs(api, "ListMatches", issuer.token("0"))
                costs += await page_costs(api, "ListLeaderboard", issuer.token("1"))
        print(f"| {size:,} |", " | ".join(f"{cost:.1f} ms" for cost in costs), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matches.lists", description=__doc__)
    parser.add_argument("--store", help="the URL of an empty PostgreSQL database; default: SQLite")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_issuer() as issuer:
        asyncio.run(measure(arguments.store or f"{folder}/matches.db", issuer))


if __name__ == "__main__":
    main()
