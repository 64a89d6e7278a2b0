import pickle
import random
from itertools import product

import pytest

from inarow_core.referee import (
    Cell,
    GameKind,
    Goal,
    IllegalMoveError,
    IllegalReason,
    Outcome,
    Position,
    Rules,
    Side,
    Topology,
)
from tests.reference import Game, Variant
from tests.reference.sampling import long_game, random_game, random_rules

TIC_TAC_TOE = Rules(GameKind.TIC_TAC_TOE)


def objection(position, move, side=None):
    try:
        position.play(move, side)
    except IllegalMoveError as error:
        return error.illegal.name
    return None


def sample_games(topology, goal, count):
    rng = random.Random(f"{topology.name} {goal.name}")
    for number in range(count):
        rules = random_rules(rng, max_side=7, topology=topology, goal=goal)
        yield rng, (long_game if number % 2 else random_game)(rng, rules)


@pytest.mark.parametrize("count", [12, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("topology", "goal"), list(product(Topology, Goal)))
def test_every_answer_matches_the_reference(topology, goal, count):
    for rng, positions in sample_games(topology, goal, count):
        rules = positions[0].rules
        game = Game(Variant.of(rules))
        for position in positions:
            game = game.play(position.last_move) if position.ply else game
            assert (position.outcome.name, position.ply) == (game.outcome, game.ply), position
            assert position.board == game.board
            assert sorted(position.legal_moves) == sorted(game.legal_moves)
            assert position.to_move == (game.ply % 2 + 1 if game.legal_moves else None)
            assert bool(position.lines) == bool(game.made_walks)
            for _ in range(4):
                move = Cell(rng.randint(-1, rules.width + 1), rng.randint(-1, rules.height + 1))
                side = rng.choice([None, None, None, *Side])
                assert objection(position, move, side) == game.objection(move, side), position


@pytest.mark.parametrize(("topology", "goal"), list(product(Topology, Goal)))
def test_every_form_can_be_sent_back(topology, goal):
    for _, positions in sample_games(topology, goal, 6):
        for position in positions:
            rules = position.rules
            for twin in (
                Position.from_moves(position.moves, rules),
                Position.from_history(position.history, rules),
                Position.from_board(position.board, rules),
                Position.from_grid(position.grid, rules),
            ):
                assert twin == position
                assert (twin.outcome, twin.lines) == (position.outcome, position.lines)
                assert twin.legal_moves == position.legal_moves


def test_the_largest_board_can_be_filled():
    rules = Rules(GameKind.GOMOKU, width=19, height=19, line_length=10)
    last = long_game(random.Random(1), rules)[-1]
    assert (last.outcome, last.ply) == (Outcome.DRAW, 361)
    assert Position.from_moves(last.moves, rules).history == last.history
    assert Position.from_board(last.board, rules) == last
    with pytest.raises(IllegalMoveError, match=r"move 362 .* ended with move 361"):
        Position.from_moves(last.moves + ",a1" * 1000, rules)


def test_the_fields_of_a_small_game():
    position = Position.from_moves("b2 a1 c2", TIC_TAC_TOE)
    assert position.history == (Cell(2, 2), Cell(1, 1), Cell(3, 2))
    assert (position.moves, position.board) == ("b2,a1,c2", ".../.xx/o..")
    assert list(position.grid) == [0, 0, 0, 0, 1, 1, 2, 0, 0]
    assert list(position.stones) == [2, 0, 0, 0, 1, 1, 0, 0, 0]
    assert " ".join(map(str, position.legal_moves)) == "b1 c1 a2 a3 b3 c3"
    assert (position.to_move, position.last_move) == (Side.SECOND, Cell(3, 2))


def test_a_board_has_no_history_but_a_move_on_it_is_known():
    position = Position.from_board(".../.x./...", TIC_TAC_TOE)
    assert (position.history, position.moves, position.last_move) == (None, None, None)
    after = position.play(Cell(1, 1))
    assert (after.history, after.moves, after.last_move) == (None, None, Cell(1, 1))


def test_a_win_on_the_last_cell_is_no_draw():
    position = Position.from_moves("211131416572345677654327654322345677654321")
    assert (position.outcome, position.ply) == (Outcome.SECOND_WINS, 42)


def test_no_move_follows_a_win():
    position = Position.from_moves("4343434")
    assert position.outcome is Outcome.FIRST_WINS
    assert {objection(position, column) for column in range(-1, 10)} == {"GAME_OVER"}


def test_an_illegal_move_changes_nothing():
    position = Position.from_moves("b2", TIC_TAC_TOE)
    assert objection(position, Cell(2, 2)) == "OCCUPIED"
    assert (position.to_move, position.moves, position.board) == (Side.SECOND, "b2", ".../.x./...")


def test_runs_joined_into_an_overline_do_not_win():
    moves = "a1 a15 b1 c15 c1 e15 e1 g15 f1 i15 d1"
    assert Position.from_moves(moves, Rules(GameKind.GOMOKU)).outcome is Outcome.ONGOING
    freestyle = Rules(GameKind.GOMOKU, exact_length=False)
    assert Position.from_moves(moves, freestyle).outcome is Outcome.FIRST_WINS


@pytest.mark.parametrize("number", [0, -1, 8, 2**32 + 4, 2**64 + 4, -(2**63), 10**5000], ids=type)
def test_no_number_wraps_onto_the_board(number):
    assert objection(Position(), number) == "OFF_BOARD"
    assert objection(Position(TIC_TAC_TOE), Cell(1, number)) == "OFF_BOARD"


def test_a_history_names_its_illegal_move():
    with pytest.raises(IllegalMoveError, match=r"move 3: d4 .* lands on d3") as caught:
        Position.from_history([4, Cell(4), Cell(4, 4)])
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.field, error.ply, error.illegal) == ("history", 3, IllegalReason.FLOATING)


@pytest.mark.parametrize("move", ["4", 4.0, None, (), (1, 2, 3), (1, None)])
def test_a_move_of_the_wrong_type(move):
    with pytest.raises(TypeError):
        Position().play(move)


def test_positions_survive_pickling():
    from_board = Position.from_board(".../.x./...", TIC_TAC_TOE).play(Cell(1, 3))
    for position in (Position(), Position.from_moves("4453"), from_board):
        twin = pickle.loads(pickle.dumps(position))
        assert (twin, twin.moves, twin.last_move) == (position, position.moves, position.last_move)
