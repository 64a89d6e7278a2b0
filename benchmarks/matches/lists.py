"""What a page of history or of the leaderboard costs in a small store and in a large one.

The two servers are called in turn, so that other work on the machine slows both alike.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack
from itertools import chain, count
from unittest.mock import patch

from benchmarks.matches.tables import random_game
from inarow_core import Position, Rules, Side
from inarow_service.matches.auth.credentials import digest, new_id
from inarow_service.matches.domain.elo import Standing, settle
from inarow_service.matches.domain.machine import MatchMachine
from inarow_service.matches.domain.record import Seat
from inarow_service.matches.store import database_at, schema
from inarow_service.matches.store.codec import encode, rules_key
from inarow_service.matches.store.database import Transaction
from tests.servers import running_server
from tests.service.matches.issuer import AUDIENCE, LoopbackIssuer, running_issuer
from tests.service.matches.players import GrpcApi, grpc_api
from tests.service.matches.postgres import running_postgres

SIZES = 1000, 100_000
MATCHES_A_PLAYER = 10
# Player 0 is in this share of all matches, so that a history grows with the store too.
REGULARS_SHARE = 0.1
ROWS_A_STATEMENT = 500
CALLS = 200

Rows = dict[str, list[tuple[object, ...]]]


def rated_matches(size: int, issuer: str) -> Rows:
    """By table. Each match has only its last version, which is all that a list reads."""
    seeded, machine, now = random.Random(size), MatchMachine(1, 1), int(time.time() * 1000)
    endings = [
        machine.resign(
            machine.start("", Rules(), Seat(), Seat(), now, opening=game.history), loser, now
        )
        for game in (Position.from_history(random_game(seeded, 21)[:20]) for _ in range(20))
        for loser in Side
    ]
    rows: Rows = defaultdict(list)
    standings: dict[str, Standing] = defaultdict(Standing)
    for number in range(size):
        players = seeded.sample(range(1, size // MATCHES_A_PLAYER), 2)
        if seeded.random() < REGULARS_SHARE:
            players[0] = 0
        first, second = (digest(f"{issuer} {player}") for player in players)
        # The lower number wins more often, which spreads the ratings.
        first_wins = seeded.random() > players[0] / sum(players)
        match = seeded.choice(endings[first_wins::2])._replace(
            id=new_id(),
            first=Seat(new_id(), first),
            second=Seat(new_id(), second),
            created_at=now - number,
            rated=True,
        )
        settled = settle(standings[first], standings[second], match.outcome)
        standings[first], standings[second] = settled
        rows["matches"].append((match.id, match.version, match.status.name, None, None, now))
        rows["changes"].append((match.id, match.version, encode(match)))
    rows["ratings"] = [(player, rules_key(Rules()), *it) for player, it in standings.items()]
    return rows


def insert(table: str, rows: list[tuple[object, ...]]) -> Transaction[None]:
    marks = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
    yield f"INSERT INTO inarow_{table} VALUES {marks}", list(chain(*rows))


async def fill(store: str, tables: Rows) -> float:
    """Writes a store of schema 1 and migrates it. Returns the seconds that the migration took."""
    with patch.object(schema, "MIGRATIONS", schema.MIGRATIONS[:1]):
        await (database := database_at(store)).open()
    for table, rows in tables.items():
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            await database.run(insert(table, rows[start : start + ROWS_A_STATEMENT]))
    await database.close()
    began = time.perf_counter()
    await (database := database_at(store)).open()
    await database.close()
    return time.perf_counter() - began


async def last_full_page(api: GrpcApi, method: str, id_token: str) -> str:
    tokens = [""]
    while True:
        page = await api.call(method, id_token=id_token, page_token=tokens[-1])
        if not page.next_page_token:
            return tokens[-2]
        tokens.append(page.next_page_token)


async def compare(apis: list[GrpcApi], method: str, id_token: str, tokens: list[str]) -> str:
    seconds: list[list[float]] = [[] for _ in apis]
    for _ in range(CALLS):
        for api, token, taken in zip(apis, tokens, seconds, strict=True):
            began = time.perf_counter()
            await api.call(method, id_token=id_token, page_token=token)
            taken.append(time.perf_counter() - began)
    return " | ".join(f"{1000 * statistics.median(taken):.1f} ms" for taken in seconds)


async def measure(new_store: Callable[[], str], issuer: LoopbackIssuer) -> None:
    print("| |", " | ".join(f"{size:,} matches" for size in SIZES), "|\n|---|---:|---:|")
    async with AsyncExitStack() as stack:
        apis, migrations = [], []
        for size in SIZES:
            migrations.append(await fill(store := new_store(), rated_matches(size, issuer.url)))
            flags = ("--oidc-issuer", issuer.url, "--oidc-audience", AUDIENCE)
            server = stack.enter_context(running_server(*flags, env={"INAROW_STORE": store}))
            apis.append(await stack.enter_async_context(grpc_api(server)))
        for method, player in (("ListMatches", "0"), ("ListLeaderboard", "1")):
            id_token = issuer.token(player)
            last = [await last_full_page(api, method, id_token) for api in apis]
            for page, tokens in (("first", [""] * len(apis)), ("last", last)):
                costs = await compare(apis, method, id_token, tokens)
                print(f"| `{method}`, {page} page | {costs} |", flush=True)
        print("| Migration from schema 1 |", " | ".join(f"{it:.1f} s" for it in migrations), "|")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matches.lists", description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="start one, in place of SQLite")
    postgres = parser.parse_args().postgres
    with ExitStack() as stack:
        folder, names = stack.enter_context(tempfile.TemporaryDirectory()), count()
        server = stack.enter_context(running_postgres()) if postgres else None
        new_store = server.new_database if server else lambda: f"{folder}/{next(names)}.db"
        asyncio.run(measure(new_store, stack.enter_context(running_issuer())))


if __name__ == "__main__":
    main()
