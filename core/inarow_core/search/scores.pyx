"""Gives Python the constants of scores.pxd."""
