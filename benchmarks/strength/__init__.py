"""How well the engine plays: against its own skills, and against other programs."""
