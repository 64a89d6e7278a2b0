"""Trains the gomoku network on its own games, and tunes the search that uses it."""
