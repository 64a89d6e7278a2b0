"""The root of the exact solver, its table of proven bounds, and its view of the books."""
