"""Trains the gomoku network from nothing, on its own games, and rewrites gomoku/network.bin.

In each round the champion plays, and the model is fitted to the latest third of the rounds. It
becomes the champion only if it wins a match. The run is seeded, and resumes from its last round.
"""

import argparse
import pickle
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from inarow_core import GameKind, Rules, Topology
from inarow_core.gomoku.limits import FULL_STRENGTH
from inarow_core.gomoku.network import Network
from inarow_core.gomoku.patterns import PatternTable
from inarow_core.gomoku.pruning import TUNED
from inarow_core.gomoku.selective import NETWORK_FILE, SelectiveSearch, layout_of
from inarow_core.search.control import Control
from inarow_core.search.depth.table import DepthTable
from tuning.gomoku.duels import even_opening, pair_score, within_nodes
from tuning.gomoku.games import LESSON_BYTES, SelfPlayer
from tuning.gomoku.gradients import Backpropagator
from tuning.gomoku.model import Model

STANDARD = Rules(GameKind.GOMOKU)
# By share of the games. Lessons name their rules by place, so add new ones at the end.
BOARDS = {
    STANDARD: 62,
    Rules(GameKind.GOMOKU, exact_length=False): 10,
    Rules(GameKind.GOMOKU, width=20, height=20, exact_length=False): 4,
    Rules(GameKind.GOMOKU, Topology.TORUS): 5,
    Rules(GameKind.GOMOKU, Topology.KLEIN): 5,
    Rules(GameKind.GOMOKU, Topology.MOBIUS, width=11, height=11): 4,
    Rules(GameKind.GOMOKU, Topology.PROJECTIVE, width=10, height=9): 4,
    Rules(GameKind.GOMOKU, width=9, height=9): 2,
    Rules(GameKind.GOMOKU, width=7, height=6, line_length=4): 3,
    Rules(GameKind.GOMOKU, Topology.CYLINDER, line_length=6): 1,
}
LESSON = np.dtype(f"V{LESSON_BYTES}")
FIRST_LESSONS, GROWTH, MOST_LESSONS = 5000, 1.25, 120_000
# How often each lesson is studied in all, and how many make one step.
REPEATS, BATCH, LEARNING_RATE = 10, 512, 0.008
MATCH_NODES, LESSONS_A_PAIR = 400, 500
# After so many rounds the games look a ply further, and the model takes smaller steps.
QUICK_ROUNDS = 14
# A last fit, longer and in larger batches, evens out the noise of the rounds'.
LAST_STEPS, LAST_BATCH, LAST_PAIRS = 2500, 2048, 1200
_TABLES = DepthTable(1 << 19), DepthTable(1 << 19)


def play(champion: Network, wanted: int, depth: int, rng: Random) -> np.ndarray:
    judge = SelectiveSearch(_TABLES[0], champion)
    player, lessons = SelfPlayer(_TABLES[1], PatternTable(), champion, TUNED), bytearray()
    while len(lessons) < wanted * LESSON_BYTES:
        [board] = rng.choices(range(len(BOARDS)), list(BOARDS.values()))
        opening = even_opening(judge, list(BOARDS)[board], rng, nodes=0)
        player.begin(layout_of(opening.rules), opening.stones, Control(), FULL_STRENGTH)
        lessons += player.play_out(board, depth, rng.getrandbits(64))
    return np.frombuffer(lessons, LESSON)


def fit(
    model: Model, lessons: np.ndarray, steps: int, rate: float, seed: int, size: int = BATCH
) -> np.ndarray:
    """Returns the policy's and the value's loss towards the end."""
    backpropagator = Backpropagator(list(map(layout_of, BOARDS)), Network(model.quantised()))
    rng, losses = np.random.default_rng(seed), []
    for step in range(steps):
        weights = model.flattened()
        slopes = np.zeros_like(weights)
        batch = lessons[rng.integers(len(lessons), size=size)]
        losses.append(backpropagator.run(batch, weights, slopes))
        model.learn(slopes / size, rate * min((step + 1) / 30, 1 - step / steps))
    return np.mean(losses[-steps // 5 :], axis=0)


def match_score(networks: list[Network], pairs: int, rng: Random) -> float:
    players = [SelectiveSearch(*it) for it in zip(_TABLES, networks, strict=True)]
    openings = (even_opening(players[1], STANDARD, rng, nodes=0) for _ in range(pairs))
    return fmean(pair_score(players, it, lambda: within_nodes(MATCH_NODES)) for it in openings)


def winner(model: Model, champion: bytes, pairs: int, rng: Random) -> bytes:
    score = match_score([Network(it) for it in (model.quantised(), champion)], pairs, rng)
    print(f"{score:.1%} against the champion", flush=True)
    return model.quantised() if score > 0.5 else champion


def recent_lessons(folder: Path, last_round: int) -> np.ndarray:
    rounds = range(last_round - last_round // 3, last_round + 1)
    return np.concatenate([np.load(folder / f"round {it}.npy") for it in rounds])


def run_round(number: int, model: Model, champion: bytes, folder: Path) -> bytes:
    """Improves the model, and returns the weights of the champion from now on."""
    rng, wanted = Random(number), min(int(FIRST_LESSONS * GROWTH**number), MOST_LESSONS)
    depth = 2 if number <= QUICK_ROUNDS else 3
    np.save(folder / f"round {number}.npy", play(Network(champion), wanted, depth, rng))
    steps, rate = REPEATS * wanted // BATCH, LEARNING_RATE * min(1, QUICK_ROUNDS / number) ** 2
    policy, value = fit(model, recent_lessons(folder, number), steps, rate, number)
    print(f"round {number}: losses of {policy:.3f} for the policy and {value:.4f} for the value")
    return winner(model, champion, max(30, wanted // LESSONS_A_PAIR), rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("build/gomoku"))
    parser.add_argument("--rounds", type=int, default=17, help="more gain nothing")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    checkpoint = options.folder / "training.pickle"
    model = Model(np.random.default_rng(0))
    done, champion = 0, model.quantised()
    if checkpoint.exists():
        done, champion, model = pickle.loads(checkpoint.read_bytes())
    for number in range(done + 1, options.rounds + 1):
        champion = run_round(number, model, champion, options.folder)
        checkpoint.with_suffix(".partial").write_bytes(pickle.dumps((number, champion, model)))
        checkpoint.with_suffix(".partial").replace(checkpoint)
    lessons = recent_lessons(options.folder, options.rounds)
    fit(model, lessons, LAST_STEPS, LEARNING_RATE, 0, LAST_BATCH)
    NETWORK_FILE.write_bytes(winner(model, champion, LAST_PAIRS, Random(0)))


if __name__ == "__main__":
    main()
