"""The programs that make the shipped weights and books."""
