"""The players, which turn a request for a move into searches."""
