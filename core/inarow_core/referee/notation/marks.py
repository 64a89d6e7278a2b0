"""The characters that stand for a cell, in lower case."""

EMPTY, FIRST, SECOND = range(3)

# b, w and ⚫ are left out, since each means a player to some people and an empty cell to others.
_MARKS = {
    EMPTY: "._-0·∙・□⬜⚪",
    FIRST: "x1r×✕✖✗✘❌╳х●🔴",
    SECOND: "o2y○◯〇⭕о🟡",
}
STONE_OF_MARK = {mark: stone for stone, marks in _MARKS.items() for mark in marks}
