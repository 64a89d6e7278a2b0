from inarow_core.referee import Rules

class Layout:
    def __init__(self, rules: Rules) -> None: ...
