"""What the searches share, whatever the board: limits, scores and tables."""
