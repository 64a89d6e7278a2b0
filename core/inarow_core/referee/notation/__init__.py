"""The ways in which people write moves and boards."""
