"""Plays a whole game of Connect Four on a Klein bottle: a naive player against the AI.

Usage: python play_game.py [ADDRESS]
"""

import sys

from inarow.v1.game_pb2 import IllegalReason, Outcome, Position, Rules, Side, Topology
from inarow_client import Client, FailedPreconditionError

# The deadline of each call, in seconds.
TIMEOUT = 20

with Client(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051") as client:
    start = Position(rules=Rules(topology=Topology.TOPOLOGY_KLEIN))

    # An illegal move is an answer, not an error, and leaves the state as it was.
    tried = client.validate_move(start, 8, timeout=TIMEOUT)
    if not tried.legal:
        print(f"Refused ({IllegalReason.Name(tried.reason)}): {tried.message}")

    state = tried.state
    while state.outcome == Outcome.OUTCOME_ONGOING:
        if state.to_move == Side.SIDE_FIRST:
            move = state.legal_moves[0]
            state = client.validate_move(state.position, move, timeout=TIMEOUT).state
        else:
            state = client.best_move(state.position, depth=6, timeout=TIMEOUT).state
    print(state.board.replace("/", "\n"))
    print(f"{Outcome.Name(state.outcome)} after {state.position.moves}")

    # A request that cannot be answered is an error with a stable reason.
    try:
        client.best_move(state.position, timeout=TIMEOUT)
    except FailedPreconditionError as error:
        print(f"No more moves: {error.reason}")
