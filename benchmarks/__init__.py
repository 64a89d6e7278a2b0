"""Benchmarks. Run one as `python -m benchmarks.NAME`; each prints Markdown tables."""
