"""Plays a hosted match against the AI, on asyncio. The server needs --store.

Usage: python play_match.py [ADDRESS]
"""

import asyncio
import sys

from inarow.v1.engine_pb2 import AiLevel
from inarow.v1.game_pb2 import Outcome
from inarow.v1.match_pb2 import AiOpponent, MatchStatus
from inarow_client import AsyncClient


async def play(address: str) -> None:
    async with AsyncClient(address) as client:
        player = client.player()
        opponent = AiOpponent(level=AiLevel.AI_LEVEL_NORMAL)
        created = await player.create_match(opponent=opponent, timeout=20)
        async for match in player.watch_match(created.id):
            if match.status != MatchStatus.MATCH_STATUS_PLAYING:
                break
            if match.state.to_move == match.your_side:
                await player.submit_move(match, match.state.legal_moves[0], timeout=20)
        print(f"{Outcome.Name(match.outcome)} after {match.state.position.moves}")


asyncio.run(play(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051"))
