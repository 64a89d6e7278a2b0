"""The bitboard kernel, and a folder of it for each CPU build and board class."""
