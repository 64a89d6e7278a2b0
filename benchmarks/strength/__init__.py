"""How well the engine plays: against its own levels, and against other programs."""
