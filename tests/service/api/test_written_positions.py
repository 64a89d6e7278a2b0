from inarow.v1 import game_pb2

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
