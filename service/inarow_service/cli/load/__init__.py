"""The load generator behind `inarow load`."""
