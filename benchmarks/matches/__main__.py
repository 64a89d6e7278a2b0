"""SubmitMove beside ValidateMove, and then 100 and 1,000 watched matches. Needs Linux's /proc."""

import argparse
import asyncio
import gc
import os
import random
import statistics
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import uvloop

from benchmarks.matches.bare_grpc import BareChannel
from benchmarks.matches.tables import (
    ENGINE,
    MATCHES,
    Table,
    each,
    random_game,
    seat_players,
    validations,
)
from inarow.v1 import match_pb2
from tests.servers import running_server

ROUNDS = 3
GAMES_A_ROUND = {1: 10, 32: 96, 256: 256}  # by calls in flight
PACED_PLIES = 8
FLAT_OUT_PLIES = 8
MATCHES_A_CONNECTION = 50


@asynccontextmanager
async def new_server(url: str | None) -> AsyncIterator[tuple[str, int]]:
    """Yields its address and process id."""
    with tempfile.TemporaryDirectory() as folder:
        store = {"INAROW_STORE": url or f"{folder}/matches.db"}
        with running_server("--move-time", 3600, env=store) as server:
            yield server.grpc_address, server.process.pid


async def calls_a_second(
    channel: BareChannel, path: str, games: list[list[bytes]], in_flight: int
) -> float:
    async def play(requests: list[bytes]) -> None:
        for request in requests:
            await channel.call(path, request)

    began = time.perf_counter()
    await each(play, games, in_flight)
    return sum(map(len, games)) / (time.perf_counter() - began)


async def compare_calls(url: str | None, seeded: random.Random) -> None:
    print("| Calls in flight | Matches begun/s | ValidateMove/s | SubmitMove/s | Ratio |")
    print("|---:|---:|---:|---:|---:|")
    async with new_server(url) as (address, _):
        channel = await BareChannel.connect(address)
        for in_flight, count in GAMES_A_ROUND.items():
            begun, validated, submitted = [], [], []
            for _ in range(ROUNDS):
                games = [random_game(seeded) for _ in range(count)]
                began = time.perf_counter()
                tables = await each(partial(seat_players, channel), games, in_flight)
                begun.append(count / (time.perf_counter() - began))
                for rates, path, requests in (
                    (validated, ENGINE + "ValidateMove", list(map(validations, games))),
                    (submitted, MATCHES + "SubmitMove", [table.moves for table in tables]),
                ):
                    rates.append(await calls_a_second(channel, path, requests, in_flight))
            begin, validate, submit = map(statistics.median, (begun, validated, submitted))
            print(
                f"| {in_flight} | {begin:,.0f} | {validate:,.0f} | {submit:,.0f} "
                f"| {submit / validate:.2f} |"
            )
        channel.close()


class WatchedTable:
    """Both players watch, and each moves only when the last move has reached both streams."""

    def __init__(self, channel: BareChannel, table: Table) -> None:
        self._channel = channel
        self._table = table
        self._arrivals: asyncio.Queue[tuple[float, int]] = asyncio.Queue()
        self._ply = 0

    async def watch(self) -> None:
        for token in self._table.tokens:
            request = match_pb2.WatchMatchRequest(match_id=self._table.match_id, seat_token=token)
            self._channel.start(MATCHES + "WatchMatch", request.SerializeToString(), self._receive)
            await self._arrival()

    async def move(self, sent: float) -> list[float]:
        """The seconds from `sent` until each watcher had the move."""
        await self._channel.call(MATCHES + "SubmitMove", self._table.moves[self._ply])
        self._ply += 1
        return [await self._arrival() - sent for _ in self._table.tokens]

    def _receive(self, message: bytes | None) -> None:
        if message is None:
            self._arrivals.put_nowait((0, -1))
        elif (response := match_pb2.WatchMatchResponse.FromString(message)).HasField("match"):
            self._arrivals.put_nowait((time.perf_counter(), response.match.state.ply))

    async def _arrival(self) -> float:
        arrived, ply = await self._arrivals.get()
        if ply != self._ply:
            raise RuntimeError(f"a watcher got ply {ply} in place of {self._ply}")
        return arrived


async def play_paced(table: WatchedTable, start: float) -> list[float]:
    delays = []
    for second in range(PACED_PLIES):
        await asyncio.sleep(max(0, start + second - time.perf_counter()))
        # Lateness of the server's making counts; the timer's own rounding down does not.
        delays += await table.move(min(start + second, time.perf_counter()))
    return delays


async def play_flat_out(table: WatchedTable) -> list[float]:
    return [delay for _ in range(FLAT_OUT_PLIES) for delay in await table.move(time.perf_counter())]


async def watch_matches(url: str | None, count: int, seeded: random.Random) -> None:
    games = [random_game(seeded, PACED_PLIES + FLAT_OUT_PLIES) for _ in range(count + 1)]
    async with new_server(url) as (address, pid):
        channels = [
            await BareChannel.connect(address) for _ in range(count // MATCHES_A_CONNECTION)
        ]

        async def open_table(index: int) -> WatchedTable:
            channel = channels[index % len(channels)]
            table = WatchedTable(channel, await seat_players(channel, games[index]))
            await table.watch()
            return table

        await play_flat_out(await open_table(count))  # so that one-off costs are not counted
        idle_memory = resident_bytes(pid)
        tables = await each(open_table, range(count))

        now = time.perf_counter()
        paced = await asyncio.gather(*(play_paced(t, now + 0.1 + seeded.random()) for t in tables))
        began = time.perf_counter()
        flat_out = await asyncio.gather(*map(play_flat_out, tables))
        rate = count * FLAT_OUT_PLIES / (time.perf_counter() - began)
        memory = (resident_bytes(pid) - idle_memory) / count
        for channel in channels:
            channel.close()
    print(
        f"| {count:,} | {percentile(paced, 50)} | {percentile(paced, 99)} | {rate:,.0f} "
        f"| {percentile(flat_out, 99)} | {memory / 1024:.0f} KiB |"
    )


def percentile(delays: list[list[float]], rank: int) -> str:
    cuts = statistics.quantiles([delay for table in delays for delay in table], n=100)
    return f"{cuts[rank - 1] * 1000:.1f} ms"


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


async def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matches", description=__doc__)
    parser.add_argument("--store", help="the URL of a spare PostgreSQL database; default: SQLite")
    parser.add_argument("--only", choices=("calls", "watching"))
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    gc.disable()  # a pause of this process would be blamed on the server
    if arguments.only != "watching":
        await compare_calls(arguments.store, random.Random(arguments.seed))
        print()
    if arguments.only != "calls":
        print(
            "| Matches | Paced p50 | Paced p99 | Flat out moves/s | Flat out p99 | Memory a match |"
        )
        print("|---:|---:|---:|---:|---:|---:|")
        for count in (100, 1000):
            await watch_matches(arguments.store, count, random.Random(arguments.seed))


if __name__ == "__main__":
    uvloop.run(main())
