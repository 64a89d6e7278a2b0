"""Keeps connections from using up the files that a process may have open."""

import resource
from contextlib import suppress

# For the metrics port's connections, the store, the books and the libraries' own.
_RESERVED = 512
_API_PORTS = 2
_FEWEST_CONNECTIONS = 64


def make_room_for(connections: int) -> int:
    """Raises the soft limit, often 1,024, and returns how many each API port can then take."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return connections
    wanted = _API_PORTS * connections + _RESERVED
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    if wanted > soft:
        with suppress(ValueError, OSError):  # macOS has a ceiling below its hard limit
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
    return min(connections, max((soft - _RESERVED) // _API_PORTS, _FEWEST_CONNECTIONS))
