"""A typed client for an inarow server."""
