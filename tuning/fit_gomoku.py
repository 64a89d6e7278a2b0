"""Fits the gomoku player's weights to its own games, and rewrites `gomoku/weights.json`.

Each round plays seeded games with the weights so far, starting from a rough guess. The evaluation
is then fitted to the results and search scores, and the move order to the moves that were chosen.
"""

import argparse
import itertools
import json
import random
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from inarow_core.gomoku.limits import FULL_STRENGTH
from inarow_core.gomoku.patterns import PatternTable
from inarow_core.gomoku.searcher import GomokuSearcher
from inarow_core.gomoku.selective import SelectiveSearch, layout_of
from inarow_core.gomoku.weights import WEIGHTS_FILE, PatternWeights, Triangle
from inarow_core.referee import Cell, GameKind, Outcome, Position, Rules, Topology
from inarow_core.search.control import Control
from inarow_core.search.depth.table import DepthTable
from inarow_core.search.ranking import Scored
from inarow_core.search.scores import ESTIMATE_UNIT, PROVEN, WON

Vector = NDArray[np.float64]

PATTERNS = 13
PAIRS = [(high, low) for high in range(PATTERNS) for low in range(high + 1)]
HAS_STONES = np.array([high >= 3 for high, _ in PAIRS])
WEIGHTS_PER_POINT = 8
POINTS_PER_LOGIT = ESTIMATE_UNIT / 2
WEIGHTS_PER_LOGIT = WEIGHTS_PER_POINT * POINTS_PER_LOGIT
PROMISE_PER_LOGIT = 200
LARGEST_WEIGHT = 5400  # six of them fit 16 bits
NODES_A_MOVE = 3000
LONGEST_GAME = 100
TABLE_BYTES = 1 << 18
BOARDS = [Rules(GameKind.GOMOKU, t) for t in (Topology.PLANE, Topology.PLANE, Topology.KLEIN)]

# The first guess: what a pattern is worth alone, and how well it goes with others.
WORTH = (0, 0, 0, 0, 1, 2, 2, 3, 10, 12, 10, 40, 60)
URGE = (0, 1, 2, 5, 12, 16, 18, 18, 45, 55, 40, 250, 900)
SYNERGY = (0, 0, 0, 0, 2, 2, 2, 3, 10, 11, 13, 13, 13)


@dataclass
class Samples:
    codes: list[NDArray[np.uint16]] = field(
        default_factory=list
    )  # by cell: the mover's, the other's
    moves: list[int] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)


def guess(alone: tuple[int, ...], *scales: float) -> Vector:
    pairs = np.array([alone[a] + alone[b] + SYNERGY[a] * SYNERGY[b] for a, b in PAIRS], float)
    return np.concatenate([scale * pairs for scale in scales])


def as_weights(worth: Vector, urge: Vector) -> PatternWeights:
    def triangle(pairs: Vector) -> Triangle:
        values = iter(np.clip(pairs.round(), -LARGEST_WEIGHT, LARGEST_WEIGHT).astype(int).tolist())
        return tuple(tuple(itertools.islice(values, high + 1)) for high in range(PATTERNS))

    return PatternWeights(*map(triangle, [*np.split(worth, 2), *np.split(urge, 2)]))


def random_opening(rules: Rules, rng: random.Random) -> Position:
    """Two to six stones, scattered around a random spot."""
    column, row = rng.randint(4, rules.width - 3), rng.randint(4, rules.height - 3)
    nearby = [Cell(column + c, row + r) for c in range(-3, 4) for r in range(-3, 4)]
    return Position.from_history(rng.sample(nearby, rng.randint(2, 6)), rules)


def best_within(player: SelectiveSearch, position: Position, nodes: int) -> Scored:
    control = Control()
    control.begin_stage(nodes)
    *_, ranking = player.deepen(position, control, every_move=False)
    return ranking.moves[0]


def play_games(samples: Samples, patterns: PatternTable, games: int, rng: random.Random) -> None:
    player = SelectiveSearch(DepthTable(TABLE_BYTES), patterns)
    reader = GomokuSearcher(DepthTable(0), patterns)
    for _ in range(games):
        rules = rng.choice(BOARDS)
        position = random_opening(rules, rng)
        scores, winner = [], None
        while position.outcome == Outcome.ONGOING and position.ply < LONGEST_GAME:
            best = best_within(player, position, NODES_A_MOVE)
            if abs(best.score) > PROVEN and winner is None:
                winner = (position.ply + (best.score < 0)) % 2
            # A position that close to its end is never evaluated.
            if WON - abs(best.score) - position.ply <= 5:
                break
            reader.begin(layout_of(rules), position.stones, Control(), FULL_STRENGTH)
            codes = np.array(reader.codes(), np.uint16)
            samples.codes.append(codes[:, ::-1] if position.ply % 2 else codes)
            samples.moves.append(best.variation[0])
            scores.append((position.ply % 2, best.score))
            row, column = divmod(best.variation[0], rules.width)
            position = position.play(Cell(column + 1, row + 1))
        for side, score in scores:
            result = 0.5 if winner is None else float(side == winner)
            samples.chances.append(0.4 * result + 0.6 * special.expit(score / POINTS_PER_LOGIT))


def pairs_by_code() -> sparse.csr_array:
    """How often each code holds each pair of patterns."""
    counts = sparse.dok_array((1 << 16, len(PAIRS)))
    for axes in itertools.product(range(PATTERNS), repeat=4):
        code = sum(pattern << 4 * axis for axis, pattern in enumerate(axes))
        for high, low in itertools.combinations(sorted(axes, reverse=True), 2):
            counts[code, high * (high + 1) // 2 + low] += 1
    return counts.tocsr()


def fit_worth(samples: Samples, pairs: sparse.csr_array, prior: Vector) -> Vector:
    """Logistic regression, drawn towards the first guess where the games say little."""
    codes, chances = np.array(samples.codes), np.array(samples.chances)
    count, cells, _ = codes.shape
    # Empty walks are worth nothing, or the size of the board would bias every score.
    starts = np.arange(count + 1) * cells
    moving, waiting = (
        sparse.csr_array(
            (np.ones(count * cells), codes[:, :, side].ravel(), starts), shape=(count, 1 << 16)
        )
        @ pairs
        for side in (0, 1)
    )
    features = np.hstack([moving.toarray() * HAS_STONES, -waiting.toarray() * HAS_STONES])
    features /= WEIGHTS_PER_LOGIT
    stiffness = 1 / (15 + 0.3 * prior) ** 2
    worth = np.zeros_like(prior)
    for _ in range(10):
        predicted = special.expit(features @ worth)
        slope = features.T @ (predicted - chances) + stiffness * (worth - prior)
        curvature = (features.T * (predicted * (1 - predicted))) @ features + np.diag(stiffness)
        worth -= np.linalg.solve(curvature, slope)
    return worth


def fit_urge(samples: Samples, pairs: sparse.csr_array, prior: Vector) -> Vector:
    """A softmax over the cells, fitted to the moves that the search chose."""
    codes, moves = np.array(samples.codes[::3]), np.array(samples.moves[::3])
    own, other = codes[:, :, 0].astype(np.intp), codes[:, :, 1].astype(np.intp)
    taken = (own | other) == 0
    chosen = np.arange(len(moves)), moves
    taken[chosen] = False
    # Moves far from all stones are never chosen, so they keep the first guess: room is good.
    spread = (20 + 0.3 * prior) * np.tile(HAS_STONES, 2)

    def loss(shift: Vector) -> tuple[float, Vector]:
        attack, defence = np.split((prior + shift * spread) / PROMISE_PER_LOGIT, 2)
        logits = (pairs @ attack)[own] + (pairs @ defence)[other]
        logits[taken] = -np.inf
        errors = special.softmax(logits, axis=1)
        surprise = -np.log(errors[chosen] + 1e-300).sum()
        errors[chosen] -= 1
        slopes = [np.bincount(c.ravel(), errors.ravel(), 1 << 16) @ pairs for c in (own, other)]
        slope = np.concatenate(slopes) * spread / PROMISE_PER_LOGIT
        return surprise + shift @ shift / 2, slope + shift

    found = optimize.minimize(
        loss, np.zeros_like(prior), jac=True, method="L-BFGS-B", options={"maxiter": 120}
    )
    return prior + found.x * spread


def write(weights: PatternWeights) -> None:
    rows = (f'  "{name}": {json.dumps(rows)}' for name, rows in weights._asdict().items())
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--games", type=int, default=600, help="in each round")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, samples, pairs = random.Random(options.seed), Samples(), pairs_by_code()
    first_worth, first_urge = guess(WORTH, 12, 8), guess(URGE, 1.2, 0.8)
    weights = as_weights(first_worth, first_urge)
    for number in range(1, options.rounds + 1):
        play_games(samples, PatternTable(weights), options.games, rng)
        weights = as_weights(
            fit_worth(samples, pairs, first_worth), fit_urge(samples, pairs, first_urge)
        )
        print(f"round {number}: fitted to {len(samples.moves)} positions", flush=True)
    write(weights)


if __name__ == "__main__":
    main()
