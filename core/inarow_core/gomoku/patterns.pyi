from inarow_core.gomoku.weights import PatternWeights

class PatternTable:
    def __init__(self, weights: PatternWeights) -> None: ...
