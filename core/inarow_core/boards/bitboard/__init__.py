"""Bitboards: the fast path for drop games in which a line wins."""
