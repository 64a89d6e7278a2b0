"""A selective search for games without gravity, on boards too large to search in full."""
