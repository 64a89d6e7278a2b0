"""How far each level sees. A weaker level thinks the same way, about less."""

from typing import NamedTuple


class Sight(NamedTuple):
    depth: int
    """Plies of alpha-beta search; forced replies come on top."""
    width: int
    """Moves considered, the most natural first; more if all of them are seen to lose."""
    fours: int
    """The longest run of fours seen at the end of a variation."""
    threats: int
    """The longest run of fours and threes hunted for, before and after the move."""
    whim: int
    """The most by which chance flatters a move, where 1000 is a clear advantage."""
    nodes: int | None


LEVELS = {
    1: Sight(depth=1, width=6, fours=0, threats=0, whim=1200, nodes=2_000),
    2: Sight(depth=2, width=10, fours=1, threats=0, whim=300, nodes=5_000),
    3: Sight(depth=6, width=14, fours=6, threats=3, whim=80, nodes=8_000),
}
FULL_STRENGTH = Sight(depth=48, width=32, fours=12, threats=40, whim=0, nodes=None)
