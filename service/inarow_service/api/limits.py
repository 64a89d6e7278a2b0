"""Limits that no flag changes. DescribeRules reports them."""

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_GAMES = 10_000
DEFAULT_TIME_LIMIT = 1.0
