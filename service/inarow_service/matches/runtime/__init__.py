"""What runs between the calls and the store: changes, clocks, the AI, pairing and streams."""
