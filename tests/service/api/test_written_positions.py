import json

import pytest

from inarow.v1 import game_pb2
from tests.service.callers import JsonCaller, refusal

GOMOKU = {"game": "GAME_KIND_GOMOKU"}


def test_skip_i_is_honoured_and_the_state_can_be_sent_back(any_port):
    position = {"rules": GOMOKU, "moves": "F3 A1 G3 A3 H3 A5 J3 A7 K3"}
    assert any_port("GetState", position=position).state.outcome == game_pb2.OUTCOME_ONGOING
    state = any_port("GetState", position=position | {"skip_i": True}).state
    assert state.outcome == game_pb2.OUTCOME_FIRST_WINS
    assert any_port("GetState", position=state.position).state == state


def test_a_record_is_answered_as_moves(any_port):
    position = {"rules": GOMOKU, "moves": "(;FF[4]GM[4]SZ[15];B[cc];W[dd])"}
    assert any_port("GetState", position=position).state.position.moves == "c13,d12"


ROWS = [[1, 2, 0], [0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("position", "field", "shown"),
    [
        ({"moves": [2, 6, 2]}, "position.moves", '"[4, 4, 5]"'),
        ({"board": ROWS}, "position.board", '"[[1,2,0],[0,1,0],[0,0,0]]"'),
        ({"grid": {"cells": ROWS}}, "position.grid.cells", "one flat list"),
        ({"grid": ROWS}, "position.grid", '{"cells": [1, 2, 0,'),
        ({"history": [4, 5]}, "position.history", '{"cells": [{"column": 4}'),
        ({"history": {"cells": [4, 5]}}, "position.history.cells", '{"column": 4'),
        ({"rules": "gomoku"}, "position.rules", '{"game": "GAME_KIND_GOMOKU"}'),
        ("4453", "position", '{"moves": "4453"}'),
    ],
)
def test_json_of_another_shape_is_shown_the_form_to_send(small_server, position, field, shown):
    body = json.dumps({"position": position}).encode()
    error = refusal(JsonCaller(small_server), "GetState", body=body)
    assert (error.metadata["field"], shown in error.message) == (field, True)
