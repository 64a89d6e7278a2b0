"""The training's floating-point network learns, and is the one that the core then runs."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest

from inarow_core.gomoku.network import Network
from inarow_core.gomoku.selective import NETWORK_FILE


@pytest.mark.slow
def test_a_short_training_beats_none():
    subprocess.run([sys.executable, "-m", "tuning.gomoku.compile"], check=True)
    from tuning.gomoku import train

    lessons = train.play(Network(NETWORK_FILE.read_bytes()), 4000, 1, Random(0))
    model = train.Model(np.random.default_rng(0))
    untrained = Network(model.quantised())
    policy_before, _ = train.fit(model, lessons, 5, 0, seed=0)
    policy_after, _ = train.fit(model, lessons, 120, train.LEARNING_RATE, seed=0)
    assert policy_after < policy_before - 1
    assert train.match_score([Network(model.quantised()), untrained], 15, Random(0)) > 0.75
