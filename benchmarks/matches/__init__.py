"""Hosted matches under load. Run `python -m benchmarks.matches --help`."""
