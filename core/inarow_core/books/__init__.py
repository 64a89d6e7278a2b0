"""Opening books: exact scores of positions that are slow to solve."""
