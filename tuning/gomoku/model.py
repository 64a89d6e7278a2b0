"""The gomoku network's parameters: how they start, how they learn, and how the core gets them."""

from io import BytesIO
from itertools import product

import numpy as np

from inarow_core.search.network_file import describe_architecture
from tuning.gomoku.soap import Soap

Parameters = dict[str, np.ndarray]

_ROWS, _MESSAGE, _KINDS = 128, 32, 3
_OWN = _HIDDEN = 2 * _MESSAGE
_ROW = _OWN + 4 * _MESSAGE
ARCHITECTURE = describe_architecture(
    "gomoku", rows=_ROWS, row=_ROW, message=_MESSAGE, own=_OWN, kinds=_KINDS, hidden=_HIDDEN
)
# In the order of the Parameters struct of gradients.pyx. A layer's last row is its biases.
_SHAPES = {
    "rows": (2, 2, _ROWS, _ROW),
    "walk biases": (2 * _KINDS, _MESSAGE),
    "walk shares": (2 * _KINDS, _MESSAGE),
    "first": (_OWN + 2 * _KINDS * _MESSAGE + 1, _HIDDEN),
    "second": (_HIDDEN + 1, _HIDDEN),
    "policy": (_HIDDEN + 1, _OWN),
    "value": (_HIDDEN + 1,),
}
# What 1 becomes in the core's integers.
_FEATURE_SCALE, _SHARE_SCALE, _WEIGHT_SCALE, _POINTS = 64, 32, 256, 1000
_INPUT_SCALES = {"first": 1024, "second": 256, "policy": 256}
# With no weight above this, no sum in the core can overflow.
_LARGEST = 3.9
_DECAY = 0.02


def _describe_rows() -> np.ndarray:
    """By kind of axis and histogram, the features whose weights add up to its row.

    Most histograms are rare, so they share weights with those that have as many walks of some kind.
    """
    histograms = np.zeros((_ROWS, 4))
    possible = [it for it in product(range(6), repeat=4) if sum(it) <= 5]
    histograms[: len(possible)] = possible
    at_least = (histograms[:, :, None] > np.arange(5)).reshape(_ROWS, -1)
    shared = np.hstack([np.ones((_ROWS, 1)), at_least, np.eye(_ROWS)])
    return np.array([np.hstack([shared, 0.25 * sign * shared]) for sign in (1, -1)], np.float32)


_DESCRIBED = 0.25 * _describe_rows()[:, None]


class Model:
    def __init__(self, rng: np.random.Generator) -> None:
        shapes = _SHAPES | {"rows": (2, _DESCRIBED.shape[-1], _ROW)}
        self._parameters = {
            name: rng.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()
        }
        # A unit that starts near the edge of its range soon leaves it, and learns no more.
        for layer in _INPUT_SCALES:
            self._parameters[layer] *= 0.4
        self._parameters["first"][-1] = self._parameters["second"][-1] = 0.5
        self._parameters["walk biases"] += 0.2
        self._optimisers = {name: Soap() for name in shapes}

    def _rounded(self) -> Parameters:
        """Rounded as the core will have them, since a hundred like cells add up the same error."""
        own = self._parameters | {"rows": _DESCRIBED @ self._parameters["rows"]}
        grids = {"rows": _FEATURE_SCALE, "walk biases": _FEATURE_SCALE, "walk shares": _SHARE_SCALE}
        return own | {name: (own[name] * scale).round() / scale for name, scale in grids.items()}

    def flattened(self) -> np.ndarray:
        return np.concatenate([it.ravel() for it in self._rounded().values()])

    def learn(self, grads: np.ndarray, rate: float) -> None:
        """One step, with decoupled weight decay."""
        parts = np.split(grads, np.cumsum([np.prod(shape) for shape in _SHAPES.values()])[:-1])
        for (name, shape), part in zip(_SHAPES.items(), parts, strict=True):
            grad, values = part.reshape(shape), self._parameters[name]
            if name == "rows":
                grad = (_DESCRIBED.swapaxes(2, 3) @ grad).sum(axis=0)
            direction = self._optimisers[name].direction(np.atleast_2d(grad))
            values -= rate * (direction.reshape(values.shape) + _DECAY * values)
            values.clip(-_LARGEST, _LARGEST, out=values)

    def load(self, weights: bytes) -> None:
        """The inverse of `quantised`, so that a training can go on from a shipped network."""
        stream, own = BytesIO(weights), self._parameters

        def take(shape: tuple[int, ...], kind: str, scale: int) -> np.ndarray:
            size = int(np.prod(shape)) * np.dtype(kind).itemsize
            return np.frombuffer(stream.read(size), kind).reshape(shape) / scale

        by_side = take(_SHAPES["rows"], "<i2", _FEATURE_SCALE).swapaxes(0, 1)
        described = _DESCRIBED.reshape(2 * _ROWS, -1).astype(float)
        own["rows"][:] = np.linalg.pinv(described) @ by_side.reshape(2, 2 * _ROWS, _ROW)
        own["walk biases"][:] = take(_SHAPES["walk biases"], "<i2", _FEATURE_SCALE)
        own["walk shares"][:] = take(_SHAPES["walk shares"], "<i2", _SHARE_SCALE)
        for name, scale in _INPUT_SCALES.items():
            in_pairs = take((len(own[name]) // 2, _HIDDEN, 2), "<i2", _WEIGHT_SCALE)
            own[name][:-1] = in_pairs.swapaxes(1, 2).reshape(-1, _HIDDEN)
            own[name][-1] = take((_HIDDEN,), "<i4", _WEIGHT_SCALE * scale)
        own["value"][:-1] = take((_HIDDEN,), "<i4", _POINTS)
        own["value"][-1:] = take((1,), "<i4", _POINTS * _INPUT_SCALES["second"])

    def quantised(self) -> bytes:
        """The bytes of the core's Weights struct."""
        own = self._rounded()
        parts = [
            (own["rows"] * _FEATURE_SCALE, "<i2"),
            (own["walk biases"] * _FEATURE_SCALE, "<i2"),
            (own["walk shares"] * _SHARE_SCALE, "<i2"),
        ]
        for name, scale in _INPUT_SCALES.items():
            layer = own[name] * _WEIGHT_SCALE
            in_pairs = layer[:-1].reshape(-1, 2, _HIDDEN).swapaxes(1, 2)
            parts += [(in_pairs, "<i2"), (layer[-1] * scale, "<i4")]
        value = own["value"] * _POINTS
        parts += [(value[:-1], "<i4"), (value[-1:] * _INPUT_SCALES["second"], "<i4")]
        return b"".join(values.round().astype(kind).tobytes() for values, kind in parts)
