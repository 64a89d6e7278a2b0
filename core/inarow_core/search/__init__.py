"""Searches: the depth search, the exact solver and the boards they run on."""
