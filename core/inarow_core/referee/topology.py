"""What each topology does at the edges. Everything else about it is derived from this table."""

from typing import NamedTuple

from inarow_core.referee.enums import Gluing, Topology


class Edges(NamedTuple):
    left_right: Gluing
    """Mirrored: a line that crosses comes back with its row mirrored."""
    top_bottom: Gluing
    """Mirrored: it comes back with its column mirrored."""


EDGES = {
    Topology.PLANE: Edges(Gluing.WALL, Gluing.WALL),
    Topology.CYLINDER: Edges(Gluing.STRAIGHT, Gluing.WALL),
    Topology.MOBIUS: Edges(Gluing.MIRRORED, Gluing.WALL),
    Topology.TORUS: Edges(Gluing.STRAIGHT, Gluing.STRAIGHT),
    Topology.KLEIN: Edges(Gluing.STRAIGHT, Gluing.MIRRORED),
    Topology.PROJECTIVE: Edges(Gluing.MIRRORED, Gluing.MIRRORED),
}
