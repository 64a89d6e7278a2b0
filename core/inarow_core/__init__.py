"""Rules, notation and search for k-in-a-row games on flat and glued boards."""
