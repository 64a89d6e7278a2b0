"""The rules of matches and ratings. Nothing here reads a clock, draws at random or does I/O."""
