"""Lets a fast path or a key list the rules that it knows, so that a new rule fails safe."""

from collections.abc import Container, Mapping

from inarow_core.referee.rules import FIELDS, MAX_LINE_LENGTH, MAX_SIDE, Rules

ANY_SIDE = range(MAX_SIDE + 1)
ANY_LINE_LENGTH = range(MAX_LINE_LENGTH + 1)


def fields_of(rules: Rules) -> dict[str, object]:
    """All that decides how the game goes. The preset is left out: it only fills in the others."""
    return {name: getattr(rules, name) for name in FIELDS if name != "game"}


def is_known(rules: Rules, known: Mapping[str, Container[object]]) -> bool:
    """Whether `known` lists every field of the rules, and has that field's value."""
    return all(value in known.get(name, ()) for name, value in fields_of(rules).items())
