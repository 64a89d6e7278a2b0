"""Benchmarks of a real server over loopback. docs/sizing.md has their figures."""
