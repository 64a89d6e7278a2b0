import struct
from array import array
from hashlib import sha256
from random import Random

import pytest

from inarow_core import (
    BookError,
    Engine,
    Goal,
    InputError,
    Position,
    Proof,
    Rules,
    Stop,
    Topology,
    book_builder,
    build_book,
)
from inarow_core.boards.layouts import layout_of
from inarow_core.books.book_file import FOLLOWED, Book, BookRules, read_book, write_book
from inarow_core.books.book_set import SHIPPED_BOOKS
from inarow_core.books.twelve_ply import map_book
from inarow_core.search.control import Control
from tests.core.positions import late_position

SMALL = Rules(width=7, height=4)


def key_of(position):
    return layout_of(position.rules).searcher(position.stones, Control()).book_key()


@pytest.fixture(scope="module")
def small_book(tmp_path_factory):
    path = tmp_path_factory.mktemp("books") / "small.book"
    assert build_book(SMALL, path, engine=Engine(books=False), seconds=300).complete
    return path


def test_a_built_book_answers_at_once(small_book, bookless):
    choice = Engine(book_paths=[small_book]).best_move(Position(SMALL))
    assert choice.evaluation == bookless.best_move(Position(SMALL)).evaluation
    assert choice.stats.nodes < 10_000


def test_a_built_book_follows_the_engines_own_first_move(small_book):
    book, position = read_book(small_book), Position(SMALL)
    move = Engine(book_paths=[small_book]).best_move(position).move
    assert book.efforts[book.keys.index(key_of(position.play(move)))] & FOLLOWED


def test_of_equal_moves_the_engine_plays_the_one_that_its_book_follows(tmp_path, bookless):
    position, path = Position.from_moves("4444", SMALL), tmp_path / "equal.book"
    *_, analysis = bookless.analyze(position)
    score = analysis.candidates[0].evaluation.score
    equal = [it.move for it in analysis.candidates if it.evaluation.score == score]
    sequels = {key_of(position.play(move)) for move in equal}
    assert len(sequels) > 1
    scores = {key_of(position): score} | dict.fromkeys(sequels, -score)
    keys = array("Q", sorted(scores))
    for followed in sequels:
        efforts = array("B", [FOLLOWED * (key == followed) for key in keys])
        write_book(
            path, Book(BookRules.of(SMALL), 5, keys, array("b", map(scores.get, keys)), efforts)
        )
        move = Engine(hash_mb=1, book_paths=[path]).best_move(position).move
        assert key_of(position.play(move)) == followed


def test_turning_books_off_turns_all_off(small_book):
    engine = Engine(books=False, book_paths=[small_book])
    assert engine.solve(Position(SMALL)).stats.nodes > 100_000


def test_an_interrupted_build_resumes_to_the_same_scores(small_book, tmp_path):
    path, stop, engine = tmp_path / "resumed.book", Stop(), Engine(books=False)
    first = build_book(
        SMALL, path, engine=engine, seconds=300, stop=stop, progress=lambda _: stop.set()
    )
    assert not first.complete
    assert len(read_book(path).keys) == first.positions > 0
    assert build_book(SMALL, path, engine=engine, seconds=300).complete
    resumed, whole = read_book(path), read_book(small_book)
    assert (resumed.keys, resumed.scores) == (whole.keys, whole.scores)


def test_a_book_keeps_to_its_size(tmp_path, bookless):
    path = tmp_path / "tiny.book"
    build_book(SMALL, path, engine=bookless, seconds=300, max_bytes=100)
    assert len(read_book(path).keys) > 0
    assert path.stat().st_size <= 100


def test_a_build_refuses_other_rules_and_keeps_the_file(small_book, bookless):
    before = small_book.read_bytes()
    with pytest.raises(BookError, match="other rules"):
        build_book(Rules(width=5), small_book, engine=bookless, seconds=1)
    with pytest.raises(InputError, match="normal or misere goal"):
        build_book(Rules(goal=Goal.NOTAKTO), small_book, engine=bookless, seconds=1)
    with pytest.raises(BookError, match="other rules"):
        build_book(
            Rules(width=7, height=4, goal=Goal.MISERE), small_book, engine=bookless, seconds=1
        )
    assert small_book.read_bytes() == before


def test_any_damage_is_noticed(small_book, tmp_path):
    whole, path = small_book.read_bytes(), tmp_path / "damaged.book"
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for content in [*flipped, b"", whole[:10], whole[:-1], whole + b"\0"]:
        path.write_bytes(content)
        with pytest.raises(BookError, match=r"damaged\.book"):
            read_book(path)
    with pytest.raises(BookError, match="checksum"):
        map_book(small_book)
    with pytest.raises(BookError, match="cannot read"):
        Engine(book_paths=[tmp_path / "absent.book"])


def test_a_newer_format_asks_for_an_upgrade(small_book, tmp_path):
    path = tmp_path / "newer.book"
    path.write_bytes(small_book.read_bytes().replace(b"inarowbk\2", b"inarowbk\3"))
    with pytest.raises(BookError, match="upgrade"):
        read_book(path)


@pytest.mark.parametrize(
    ("topology", "moves", "key"),
    [
        (Topology.PLANE, "", 0),
        (Topology.PLANE, "7", 0b10),
        (Topology.PLANE, "12", 0b10 << 7 | 0b01),
        (Topology.CYLINDER, "445", 0b10 << 7 | 0b100),
    ],
)
@pytest.mark.parametrize("goal", [Goal.NORMAL, Goal.MISERE])
def test_keys_are_part_of_the_format(goal, topology, moves, key):
    assert key_of(Position.from_moves(moves, Rules(topology=topology, goal=goal))) == key


@pytest.mark.parametrize("topology", Topology)
def test_line_tables_and_bitboards_agree_on_keys(topology):
    rng = Random(topology)
    for _ in range(100):
        moves = [rng.randint(1, 7) for _ in range(rng.randint(1, 6))]
        both = [Rules(topology=topology, goal=it) for it in (Goal.NORMAL, Goal.MISERE)]
        assert len({key_of(Position.from_moves("".join(map(str, moves)), it)) for it in both}) == 1


def test_a_book_of_format_1_opens_whole(tmp_path):
    """With the header that 0.1.0 wrote for 7x4, and one position: the empty board, a draw."""
    content = struct.pack("<8sHBBBBHIQbB", b"inarowbk", 1, 7, 4, 4, Topology.PLANE, 9, 1, 0, 0, 20)
    path = tmp_path / "old.book"
    path.write_bytes(content + sha256(content).digest())
    assert read_book(path) == Book(
        BookRules.of(SMALL), 9, array("Q", [0]), array("b", [0]), array("B", [20])
    )
    assert Engine(book_paths=[path]).solve(Position(SMALL)).stats.nodes == 0


def test_a_misere_book_serves_misere_alone(tmp_path, bookless):
    path, boards = tmp_path / "misere.book", {"width": 6, "height": 4}
    misere, normal = (Position(Rules(goal=it, **boards)) for it in (Goal.MISERE, Goal.NORMAL))
    assert build_book(misere.rules, path, engine=Engine(books=False), seconds=300).complete
    engine = Engine(book_paths=[path])
    assert engine.solve(misere).stats.nodes == 0
    for position in (normal, misere, *map(misere.play, misere.legal_moves)):
        assert engine.best_move(position).evaluation == bookless.best_move(position).evaluation


def test_a_position_that_takes_too_long_is_tried_again(small_book, tmp_path, monkeypatch):
    monkeypatch.setattr(book_builder, "_FIRST_SECONDS", 1e-7)
    path = tmp_path / "hurried.book"
    assert build_book(SMALL, path, engine=Engine(books=False), seconds=300).complete
    assert read_book(path).keys == read_book(small_book).keys


def test_a_sample_of_the_twelve_ply_book(engine, bookless):
    rng = Random(12)
    from_the_book = 0
    for _ in range(25):
        position = late_position(rng, Rules(), 30)
        solution = engine.solve(position)
        from_the_book += solution.stats.nodes == 0
        assert solution.score == bookless.solve(position).score, position
    assert from_the_book > 15


SHIPPED = [topology.name.lower() for topology in Topology]
MISERE = {"plane": 37, "cylinder": 31, "mobius": 35, "torus": 31, "klein": 31, "projective": 35}


def test_the_shipped_books_stay_small():
    assert sum(it.stat().st_size for it in SHIPPED_BOOKS.glob("*.book")) <= 10_000_000


def position_of(rules, key):
    """Undoes a key. In each column, adding 1 leaves a marker above the last mover's stones."""
    stacks = []
    for column in range(rules.width):
        number = (key >> column * (rules.height + 1) & (2 << rules.height) - 1) + 1
        stacks.append([number >> row & 1 for row in range(number.bit_length() - 1)])
    last_mover = 1 if sum(map(len, stacks)) % 2 else 2
    grid = [
        0 if row >= len(stack) else last_mover if stack[row] else 3 - last_mover
        for row in reversed(range(rules.height))
        for stack in stacks
    ]
    return Position.from_grid(grid, rules)


@pytest.mark.parametrize(
    ("name", "slow"),
    # Without the 12-ply book, all of the plane's few entries are slow. So are projective misere's.
    [(name, False) for name in SHIPPED[1:]]
    + [(f"misere-{name}", False) for name in MISERE if name != "projective"]
    + [pytest.param(name, True, marks=pytest.mark.slow) for name in SHIPPED],
)
def test_a_sample_of_each_shipped_book(name, slow):
    path = SHIPPED_BOOKS / f"{name}.book"
    book = read_book(path)
    goal = Goal.MISERE if book.rules.misere else Goal.NORMAL
    rules = Rules(topology=Topology(book.rules.topology), goal=goal)
    positions = [
        (position_of(rules, key), score)
        for key, score, effort in zip(book.keys, book.scores, book.efforts, strict=True)
        if (effort & ~FOLLOWED) in ((0, 20) if slow else range(1, 20))
    ]
    # The latest are the least slow to solve again.
    latest = sorted(positions, key=lambda item: item[0].ply)[-len(positions) // 4 :]
    assert latest
    engine, count = Engine(books=False), 3 if slow or book.rules.misere else 10
    for position, score in Random(0).sample(latest, min(len(latest), count)):
        assert engine.solve(position).score == score, position.board


@pytest.mark.parametrize(
    ("topology", "proof", "last_ply"),
    [
        (Topology.PLANE, Proof.WIN, 41),
        (Topology.CYLINDER, Proof.WIN, 39),
        (Topology.MOBIUS, Proof.DRAW, 42),
        (Topology.TORUS, Proof.WIN, 35),
        (Topology.KLEIN, Proof.WIN, 33),
        (Topology.PROJECTIVE, Proof.WIN, 35),
    ],
)
def test_each_empty_board_is_answered_from_its_book(topology, proof, last_ply):
    choice = Engine(hash_mb=1).best_move(Position(Rules(topology=topology)), time_limit=60)
    assert (choice.evaluation.proof, choice.evaluation.plies_to_end) == (proof, last_ply)
    assert choice.stats.nodes < 5_000


@pytest.mark.parametrize(("name", "last_ply"), MISERE.items())
def test_an_empty_misere_board_is_answered_from_its_book(name, last_ply):
    rules = Rules(topology=Topology[name.upper()], goal=Goal.MISERE)
    choice = Engine(hash_mb=1).best_move(Position(rules), time_limit=60)
    assert (choice.evaluation.proof, choice.evaluation.plies_to_end) == (Proof.LOSS, last_ply)
    assert choice.stats.nodes < 10_000
