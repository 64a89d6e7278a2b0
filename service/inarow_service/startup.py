"""The one error that any part of the server may raise while it starts."""


class StartupError(Exception):
    """A setting that cannot be used, as one line that names its flag and quotes no password."""
