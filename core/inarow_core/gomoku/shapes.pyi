from inarow_core.gomoku.weights import Weights

class Shapes:
    def __init__(self, weights: Weights) -> None: ...
