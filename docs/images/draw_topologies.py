"""Draws the pictures of rules.md, with lines as the referee reports them.

python docs/images/draw_topologies.py
"""

from collections.abc import Iterator
from pathlib import Path

from inarow_core.referee import Cell, Gluing, Goal, Line, Position, Rules, Segment, Topology

EXAMPLES = {
    Topology.PLANE: "b2 c3 d4 e5",
    Topology.CYLINDER: "f1 g2 a3 b4",
    Topology.MOBIUS: "f1 g2 a4 b3",
    Topology.TORUS: "d5 e6 f1 g2",
    Topology.KLEIN: "a5 b6 e1 d2",
    Topology.PROJECTIVE: "e6 b1 a2 g4",
}
CELL, MARGIN = 34, 40
WIDTH, HEIGHT = 7 * CELL, 6 * CELL
# Mid tones, which read on a white page and on a black one.
INK, STONE, SIDES, ENDS = "#848d97", "#e5484d", "#2f81f7", "#2da44e"


def centre(cell: Cell) -> tuple[float, float]:
    return (cell.column - 0.5) * CELL, HEIGHT - (cell.row - 0.5) * CELL


def edge(length: int, transform: str, gluing: Gluing, colour: str) -> str:
    """An edge along the x axis, centred on 0. A glued one carries an arrow."""
    shape = f'<path d="M{-length / 2:g} 0h{length}"/>'
    if gluing is Gluing.WALL:
        colour = INK
    else:
        shape += '<path d="M-6 -6L7 0L-6 6z"/>'
    style = f'stroke="{colour}" fill="{colour}" stroke-width="3" stroke-linecap="round"'
    return f'<g transform="{transform}" {style}>{shape}</g>'


def edges(rules: Rules) -> Iterator[str]:
    sides, ends = rules.left_right, rules.top_bottom
    right_turn = 90 if sides is Gluing.MIRRORED else -90
    top_turn = 180 if ends is Gluing.MIRRORED else 0
    yield edge(HEIGHT, f"translate(0 {HEIGHT / 2:g}) rotate(-90)", sides, SIDES)
    yield edge(HEIGHT, f"translate({WIDTH} {HEIGHT / 2:g}) rotate({right_turn})", sides, SIDES)
    yield edge(WIDTH, f"translate({WIDTH / 2:g} {HEIGHT})", ends, ENDS)
    yield edge(WIDTH, f"translate({WIDTH / 2:g} 0) rotate({top_turn})", ends, ENDS)


def stroke(segment: Segment, line: Line) -> str:
    """A segment, drawn on to the edge wherever the line goes on."""
    dx, dy = segment.column_step * CELL * 0.7, -segment.row_step * CELL * 0.7
    (x1, y1), (x2, y2) = centre(segment.start), centre(segment.end)
    if segment != line.segments[0]:
        x1, y1 = x1 - dx, y1 - dy
    if segment != line.segments[-1]:
        x2, y2 = x2 + dx, y2 + dy
    style = f'stroke="{STONE}" stroke-width="4" stroke-linecap="round"'
    return f'<path d="M{x1:g} {y1:g}L{x2:g} {y2:g}" {style}/>'


def label(x: float, y: float, text: object, colour: str = INK) -> str:
    return f'<text x="{x:g}" y="{y + 5:g}" fill="{colour}">{text}</text>'


def picture(topology: Topology, moves: str) -> Iterator[str]:
    rules = Rules(topology=topology, goal=Goal.NOTAKTO, gravity=False)
    (line,) = Position.from_moves(moves, rules).lines
    width, height = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{-MARGIN} {-MARGIN} {width} {height}" '
        'font-family="sans-serif" font-size="14" text-anchor="middle">'
    )
    for cell in Position(rules).legal_moves:
        x, y = centre(cell)
        yield f'<circle cx="{x:g}" cy="{y:g}" r="12" fill="{INK}" fill-opacity="0.22"/>'
        if cell.row == 1:
            yield label(x, HEIGHT + 20, Cell(cell.column))
        if cell.column == 1:
            yield label(-20, y, cell.row)
    yield from edges(rules)
    for segment in line.segments:
        yield stroke(segment, line)
    for number, cell in enumerate(line.cells, 1):
        x, y = centre(cell)
        yield f'<circle cx="{x:g}" cy="{y:g}" r="13" fill="{STONE}"/>'
        yield label(x, y, number, "#fff")
    yield "</svg>"


if __name__ == "__main__":
    for topology, moves in EXAMPLES.items():
        path = Path(__file__).with_name(f"{topology.name.lower()}.svg")
        path.write_text("\n".join(picture(topology, moves)) + "\n")
