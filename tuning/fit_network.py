"""Fits the standard board's network to the solver's answers, and rewrites network.bin.

The network learns what the counted features get wrong, so fit_weights runs first.
"""

import argparse
from array import array
from pathlib import Path

import numpy as np

from inarow_core import Position, Rules
from inarow_core.boards import weights
from inarow_core.boards.bitboard.builds import drop_kernel
from inarow_core.search.scores import ESTIMATE_UNIT, PROVEN
from tuning.fit_weights import glance
from tuning.labels import batches

HIDDEN, OUTPUT_SHIFT, HIDDEN_SCALE = 128, 10, 256
BATCH, LEARNING_RATE, DECAY = 2048, 0.012, 0.02
CELLS = np.arange(42).reshape(6, 7)
MIRRORED = CELLS[:, ::-1].ravel()
BIT_OF_CELL = (CELLS % 7 * 7 + CELLS // 7).ravel()


def examples(count: int, cache: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct position's stones, counted estimate and result, for the side that moved."""
    rules, found = Rules(), {}
    counted = drop_kernel(76)(rules, array("i", weights.drop_weights(rules)), None)
    for batch in batches(count, cache):
        for moves, results in batch.items():
            position = Position.from_moves(moves)
            for cell, score in glance(counted, position).items():
                if abs(score) < PROVEN:
                    column = cell % 7 + 1
                    found[position.play(column).stones] = score / ESTIMATE_UNIT, results[column]
    stones = np.frombuffer(b"".join(found), np.uint8).reshape(-1, 42)
    return stones, *np.array(list(found.values()), np.float32).T


class Network:
    def __init__(self, rng: np.random.Generator) -> None:
        self.inputs = rng.normal(0, 0.3, (85, HIDDEN)).astype(np.float32)  # the last is the bias
        self.outputs = rng.normal(0, 0.02, (HIDDEN, 2)).astype(np.float32)

    def loss_and_gradients(
        self, stones: np.ndarray, counted: np.ndarray, results: np.ndarray
    ) -> tuple[float, list[np.ndarray]]:
        x = np.hstack([stones == 1, stones == 2, np.ones((len(stones), 1), bool)])
        mover = (x.sum(axis=1) % 2)[:, None] == np.arange(2)
        x = x.astype(np.float32)
        hidden = np.maximum(x @ self.inputs, 0)
        scores = counted + (hidden @ self.outputs)[mover]
        error = mover * ((np.tanh(scores) - results) / len(x))[:, None]
        back = error @ self.outputs.T
        back *= hidden > 0
        loss = (np.logaddexp(scores, -scores) - results * scores).mean()
        return loss, [x.T @ back, hidden.T @ error]

    def quantised(self) -> bytes:
        inputs = np.zeros((2, 49, HIDDEN))
        inputs[:, BIT_OF_CELL] = self.inputs[:84].reshape(2, 42, HIDDEN) * HIDDEN_SCALE
        biases = self.inputs[84] * HIDDEN_SCALE
        outputs = self.outputs.T * ESTIMATE_UNIT * (1 << OUTPUT_SHIFT) / HIDDEN_SCALE
        largest_sums = np.abs(inputs).max(axis=0).sum(axis=0) + np.abs(biases) + 43
        if max(largest_sums.max(), np.abs(outputs).max()) >= 2**15:
            raise SystemExit("a hidden sum could overflow 16 bits")
        if (np.abs(outputs) @ largest_sums).max() >= 2**31:
            raise SystemExit("the output could overflow 32 bits")
        parts = (inputs, biases, outputs)
        return b"".join(part.round().astype("<i2").tobytes() for part in parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path("build/labels"), help="kept to resume")
    parser.add_argument("--batches", type=int, default=16)
    parser.add_argument("--epochs", type=int, default=24)
    arguments = parser.parse_args()
    stones, counted, results = examples(arguments.batches, arguments.cache)
    # The last games are held out.
    trained = len(stones) - 30_000
    held_out = stones[trained:], counted[trained:], results[trained:]

    rng = np.random.default_rng(0)
    network = Network(rng)
    parameters = [network.inputs, network.outputs]
    means, squares = ([np.zeros_like(it) for it in parameters] for _ in range(2))
    steps, step = arguments.epochs * (trained // BATCH), 0
    print(f"{trained} positions; held-out loss {network.loss_and_gradients(*held_out)[0]:.3f}")
    for epoch in range(arguments.epochs):
        for rows in rng.permutation(trained)[: trained // BATCH * BATCH].reshape(-1, BATCH):
            # The counted estimate is the same in a mirror, and so is the result.
            shown = stones[rows][:, MIRRORED] if step % 2 else stones[rows]
            loss, gradients = network.loss_and_gradients(shown, counted[rows], results[rows])
            step += 1
            rate = LEARNING_RATE * min(step / 200, 1 - step / steps)
            # Adam, with decoupled weight decay.
            for weight, gradient, mean, square in zip(
                parameters, gradients, means, squares, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                weight -= rate * (mean / (np.sqrt(square) + 1e-8) + DECAY * weight)
        held = network.loss_and_gradients(*held_out)[0]
        print(f"epoch {epoch + 1}: loss {loss:.3f}, held out {held:.3f}", flush=True)
    weights.NETWORK_FILE.write_bytes(network.quantised())


if __name__ == "__main__":
    main()
