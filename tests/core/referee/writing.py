"""Writes a position in the ways that other programs do, for the tests and the fuzzer."""

import json

GO_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"


def rows_of(position, empty="."):
    return position.board.replace(".", empty).split("/")


def one_line(position):
    return "".join(rows_of(position, "-"))


def inner_bars(position):
    return "\n".join("|".join(row) for row in rows_of(position, " "))


def ruled(position):
    rule = "\n" + "+".join(["---"] * position.rules.width) + "\n"
    return rule.join(f" {' | '.join(row)} " for row in rows_of(position, " "))


def boxed(position):
    rule = "+" + "---+" * position.rules.width + "\n"
    return rule + "".join(f"| {' | '.join(row)} |\n{rule}" for row in rows_of(position, " "))


def go_diagram(position):
    heading = "   " + " ".join(GO_LETTERS[: position.rules.width])
    rows = zip(range(position.rules.height, 0, -1), rows_of(position), strict=True)
    return "\n".join([heading, *(f"{n:2} {' '.join(row).upper()} {n}" for n, row in rows), heading])


def json_rows(position):
    return json.dumps([[".xo".index(mark) for mark in row] for row in rows_of(position)])


def _from_top(position):
    return [(column, position.rules.height + 1 - row) for column, row in position.history]


def sgf(position):
    moves = (
        f";{'BW'[ply % 2]}[{chr(96 + x)}{chr(96 + y)}]"
        for ply, (x, y) in enumerate(_from_top(position))
    )
    return f"(;FF[4]GM[4]SZ[{position.rules.width}:{position.rules.height}]{''.join(moves)})"


def psq(position):
    heading = f"Piskvorky {position.rules.width}x{position.rules.height}, 11:11, 0"
    moves = (f"{x},{y},120" for x, y in _from_top(position))
    return "\r\n".join([heading, *moves, "one.zip", "other.zip", "-1", "1,Standard", ""])


def json_cells(position):
    return json.dumps(list(map(str, position.history)))


BOARD_STYLES = [one_line, inner_bars, ruled, boxed, go_diagram, json_rows]
MOVE_STYLES = [sgf, psq, json_cells]
