"""The root of the depth search, and its transposition table."""
