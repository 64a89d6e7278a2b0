"""Hosted matches. Importing this package is cheap: a server without --store loads no more of it."""
