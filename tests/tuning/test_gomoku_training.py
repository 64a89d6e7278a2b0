"""The training's floating-point network learns, and is the one that the core then runs."""

import subprocess
import sys
from argparse import Namespace
from random import Random

import numpy as np
import pytest

from inarow_core.gomoku.network import Network
from inarow_core.gomoku.selective import NETWORK_FILE
from tuning.gomoku.soap import Soap


@pytest.mark.slow
def test_a_short_training_beats_none(tmp_path):
    subprocess.run([sys.executable, "-m", "tuning.gomoku.compile"], check=True)
    from tuning.gomoku import lessons, train

    champion = Network(NETWORK_FILE.read_bytes())
    train.play_round(1, champion, Namespace(lessons=4000, depth=1, folder=tmp_path))
    studied = lessons.read(train.recent_files(tmp_path, 1), champion)
    assert len(studied.sidelines) > 4 * len(studied.played) >= 16_000
    model = train.Model(np.random.default_rng(0))
    untrained = model.quantised()
    policy_before, value_before = train.fit(model, studied, 1, seed=0)
    policy_after, value_after = train.fit(model, studied, 100, seed=0)
    assert policy_after < policy_before - 1
    assert value_after < 0.7 * value_before
    assert train.match_score(model.quantised(), untrained, 15, Random(0)) > 0.75


def test_the_optimiser_tells_apart_inputs_that_move_together():
    rng = np.random.default_rng(0)
    inputs = 10 * rng.normal(size=(500, 1)) + 0.1 * rng.normal(size=(500, 8))
    wanted, weights, optimiser = rng.normal(size=(8, 3)), np.zeros((8, 3)), Soap()
    for step in range(400):
        slope = inputs.T @ inputs @ (weights - wanted) / len(inputs)
        weights -= 0.05 * (1 - step / 400) * optimiser.direction(slope)
    assert np.abs(weights - wanted).max() < 0.05
