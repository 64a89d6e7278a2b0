"""Seeded Connect Four games, and matches set up to play them."""

import asyncio
import random
import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

from benchmarks.matches.bare_grpc import BareChannel
from inarow.v1 import engine_pb2, game_pb2, match_pb2
from inarow_core import Position

ENGINE = "/inarow.v1.EngineService/"
MATCHES = "/inarow.v1.MatchService/"

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Table(NamedTuple):
    match_id: str
    tokens: tuple[str, str]  # in the order of play
    moves: list[bytes]  # SubmitMove requests


def random_game(seeded: random.Random, least_plies: int = 0) -> list[int]:
    """The columns of a game played to its end."""
    while True:
        position, columns = Position(), []
        while position.legal_moves:
            columns.append(seeded.choice(position.legal_moves).column)
            position = position.play(columns[-1])
        if len(columns) >= least_plies:
            return columns


def validations(game: list[int]) -> list[bytes]:
    """The same moves as ValidateMove requests."""
    return [
        engine_pb2.ValidateMoveRequest(
            position=game_pb2.Position(moves=",".join(map(str, game[:ply]))),
            move=game_pb2.Cell(column=column),
        ).SerializeToString()
        for ply, column in enumerate(game)
    ]


async def seat_players(channel: BareChannel, game: list[int]) -> Table:
    host, guest = secrets.token_urlsafe(16), secrets.token_urlsafe(16)
    create = match_pb2.CreateMatchRequest(seat_token=host, request_id="create")
    created = await channel.call(MATCHES + "CreateMatch", create.SerializeToString())
    match = match_pb2.CreateMatchResponse.FromString(created).match
    join = match_pb2.JoinMatchRequest(
        seat_token=guest, request_id="join", invite_code=match.invite_code
    )
    await channel.call(MATCHES + "JoinMatch", join.SerializeToString())
    tokens = (host, guest) if match.your_side == game_pb2.SIDE_FIRST else (guest, host)
    moves = [
        match_pb2.SubmitMoveRequest(
            match_id=match.id,
            seat_token=tokens[ply % 2],
            request_id=secrets.token_urlsafe(16),
            move=game_pb2.Cell(column=column),
            ply=ply,
        ).SerializeToString()
        for ply, column in enumerate(game)
    ]
    return Table(match.id, tokens, moves)


async def each(
    work: Callable[[Item], Awaitable[Answer]], items: Sequence[Item], in_flight: int = 32
) -> list[Answer]:
    """The answers, in the order they came."""
    remaining, answers = iter(items), []

    async def worker() -> None:
        for item in remaining:
            answers.append(await work(item))

    await asyncio.gather(*(worker() for _ in range(in_flight)))
    return answers
