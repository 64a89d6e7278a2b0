"""What a skill promises, and how it errs. benchmarks.strength measures the steps between them."""

from random import Random

import pytest

from inarow_core import (
    SKILLS,
    Cell,
    GameKind,
    Goal,
    Level,
    Position,
    Proof,
    Rules,
    Topology,
    find_threats,
)
from tests.reference.sampling import random_game, random_rules

GOMOKU = Rules(GameKind.GOMOKU)
SEEDS = range(300)


def moves_of(engine, position, skill, seeds=SEEDS):
    return [engine.best_move(position, skill=skill, seed=seed).move for seed in seeds]


def random_positions(rng, games, **bounds):
    for _ in range(games):
        yield from random_game(rng, random_rules(rng, **bounds))[:-1]


@pytest.mark.parametrize("rules", [Rules(), GOMOKU], ids=["connect four", "gomoku"])
def test_a_seed_repeats_every_skill_and_a_level_is_its_skill(engine, bookless, rules):
    position = Position.from_moves("4453" if rules.gravity else "h8 h9 j10 g7", rules)
    for skill in SKILLS[:-1]:
        assert moves_of(engine, position, skill, [7]) == moves_of(bookless, position, skill, [7])
    for level in (Level.EASY, Level.NORMAL, Level.HARD):
        by_level = [engine.best_move(position, level=level, seed=seed).move for seed in range(10)]
        assert by_level == moves_of(engine, position, level.skill, range(10))


def test_the_last_skill_is_perfect(engine):
    choice = engine.best_move(Position(), skill=SKILLS[-1])
    assert (choice.move, choice.evaluation.plies_to_end) == (Cell(4, 1), 41)


def test_under_any_rules_the_levels_promises_hold_from_their_skills_up(engine):
    rng, checked = Random(1), {"wins": 0, "blocks": 0, "avoid": 0}
    for position in random_positions(rng, 80, max_side=7):
        threats, skill = (
            find_threats(position),
            rng.choice(SKILLS[Level.EASY.skill - 1 : Level.HARD.skill]),
        )
        (move,) = moves_of(engine, position, skill, [rng.getrandbits(32)])
        if threats.wins:
            assert move in [it.cell for it in threats.wins], (position, skill)
            checked["wins"] += 1
        elif threats.blocks and skill >= Level.NORMAL.skill:
            assert move in [it.cell for it in threats.blocks], (position, skill)
            checked["blocks"] += 1
        elif position.rules.goal is not Goal.NORMAL and threats.avoid:
            assert move not in threats.avoid or len(threats.avoid) == len(position.legal_moves)
            checked["avoid"] += 1
    assert min(checked.values()) > 20


def test_what_a_skill_calls_proven_is_true_whatever_it_overlooked(bookless):
    rng, proofs = Random(2), 0
    for position in random_positions(rng, 120, max_side=4):
        choice = bookless.best_move(position, skill=rng.choice(SKILLS), seed=rng.getrandbits(32))
        if (claim := choice.evaluation.proof) is not Proof.NONE:
            truth = bookless.solve(position.play(choice.move), weak=True).proof
            assert {Proof.WIN: Proof.LOSS, Proof.LOSS: Proof.WIN}.get(truth, truth) is claim
            proofs += 1
    assert proofs > 100


CYLINDER = Rules(GameKind.GOMOKU, Topology.CYLINDER)
PLAIN_FOUR = "f8 e8 g8 a1 h8 a15 i8", "j8"


@pytest.mark.parametrize(
    ("moves", "block"),
    [
        ("f5 e4 g6 a1 h7 a15 i8", "j9"),
        ("n8 m8 o8 h1 a8 h15 b8", "c8"),
        ("f8 e8 g8 a1 h8 a15 i8 h15 m2", "j8"),
    ],
    ids=["diagonal", "across an edge", "far from the last move"],
)
def test_a_weak_skill_misses_more_of_what_is_hard_to_see(engine, moves, block):
    def misses(moves, block):
        played = moves_of(engine, Position.from_moves(moves, CYLINDER), 3)
        return sum(str(move) != block for move in played)

    assert 0 < 1.3 * misses(*PLAIN_FOUR) < misses(moves, block) < len(SEEDS)


def test_the_weakest_skill_plays_beside_the_stones(engine):
    position = Position.from_moves("c3 d4 d3 e3", GOMOKU)
    played = set(moves_of(engine, position, 1, range(100)))
    assert len(played) > 5
    assert max(max(move) for move in played) <= 9
