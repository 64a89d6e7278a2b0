"""Which thread runs a piece of work, and when work is refused."""
