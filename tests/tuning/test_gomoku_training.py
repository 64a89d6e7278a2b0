"""The training's floating-point network learns, and is the one that the core then runs."""

import subprocess
import sys
from argparse import Namespace
from importlib import import_module
from random import Random

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from inarow_core import GameKind, Rules
from inarow_core.gomoku.nnue.network import Network
from inarow_core.gomoku.nnue.weights import read_weights
from tuning.gomoku.model import _SHAPES, Model
from tuning.gomoku.soap import Soap

GOMOKU = Rules(GameKind.GOMOKU)


@pytest.fixture(scope="module")
def train():
    subprocess.run([sys.executable, "-m", "tuning.gomoku.compile"], check=True)
    return import_module("tuning.gomoku.train")


@pytest.fixture(scope="module")
def dataset(train, tmp_path_factory):
    folder, champion = tmp_path_factory.mktemp("samples"), Network(read_weights())
    train.play_round(1, champion, Namespace(game=GOMOKU.game, samples=4000, depth=1, folder=folder))
    return train.samples.read(train.recent_files(folder, 1), champion)


@pytest.mark.slow
def test_a_short_training_beats_none(train, dataset):
    assert len(dataset.sidelines) > 4 * len(dataset.played) >= 16_000
    model = train.Model(np.random.default_rng(0))
    untrained = model.quantised()
    policy_before, value_before = train.fit(model, dataset, 1, 0, train.RATE_FROM_SCRATCH)
    policy_after, value_after = train.fit(model, dataset, 100, 0, train.RATE_FROM_SCRATCH)
    assert policy_after < policy_before - 1
    assert value_after < 0.7 * value_before
    assert train.match_score(GOMOKU, model.quantised(), untrained, 15, Random(0)) > 0.75


@pytest.mark.slow
def test_a_seeded_fit_is_the_same_with_any_number_of_cores(train, dataset):
    def fitted(threads):
        model = train.Model(np.random.default_rng(0))
        with threadpool_limits(threads):
            train.fit(model, dataset, 5, 0, train.RATE_FROM_SCRATCH)
        return model.flattened()

    assert np.array_equal(fitted(1), fitted(2))


@pytest.mark.slow
@pytest.mark.parametrize("layer", _SHAPES)
@pytest.mark.parametrize("kind", ["played", "sidelines"])
def test_the_gradients_are_those_of_the_losses(train, dataset, kind, layer):
    """Against central differences, along random directions within one layer."""
    rng = np.random.default_rng(0)
    model, samples = train.Model(rng), rng.choice(getattr(dataset, kind), 100)
    network = Network(model.quantised())
    backpropagator = train.Backpropagator(train.samples.LAYOUTS, network, grain=1e-6)
    layers = np.repeat(list(_SHAPES), [np.prod(shape) for shape in _SHAPES.values()])
    # Off the core's grid, on which many sums would lie right at a clamp's corner.
    weights = model.flattened() + rng.normal(0, 0.01, len(layers)).astype(np.float32)

    def loss_and_gradient(weights):
        gradient = np.zeros_like(weights)
        return sum(backpropagator.run(samples, weights, gradient)), gradient / len(samples)

    # A longer step crosses so many clamps' corners that the differences are off by a tenth.
    steps = (0.0002 * rng.normal(size=(6, len(weights))) * (layers == layer)).astype(np.float32)
    measured = [
        (loss_and_gradient(weights + it)[0] - loss_and_gradient(weights - it)[0]) / 2
        for it in steps
    ]
    error = np.linalg.norm(steps @ loss_and_gradient(weights)[1] - measured)
    assert error <= 0.08 * np.linalg.norm(measured)


def test_a_training_can_start_from_the_shipped_weights():
    model = Model(np.random.default_rng(0))
    model.load(read_weights())
    assert model.quantised() == read_weights()


def test_the_optimiser_tells_apart_inputs_that_move_together():
    rng = np.random.default_rng(0)
    inputs = 10 * rng.normal(size=(500, 1)) + 0.1 * rng.normal(size=(500, 8))
    wanted, weights, optimiser = rng.normal(size=(8, 3)), np.zeros((8, 3)), Soap()
    for step in range(400):
        grad = inputs.T @ inputs @ (weights - wanted) / len(inputs)
        weights -= 0.05 * (1 - step / 400) * optimiser.direction(grad)
    assert np.abs(weights - wanted).max() < 0.05
