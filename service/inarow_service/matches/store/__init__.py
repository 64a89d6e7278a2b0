"""Where matches are kept: one set of transactions, run by SQLite or PostgreSQL."""

import re
from pathlib import Path

from inarow_service.matches.settings import POSTGRES_SCHEMES
from inarow_service.matches.store.database import Database
from inarow_service.startup import StartupError

# Another kind of URL, or libpq's "key=value" form. Either can hold a password, so it must be
# neither quoted nor made the name of a file.
_CONNECTION_STRING = re.compile(r":/|:.*@|\b(host|dbname|password)\s*=", re.IGNORECASE)
_WINDOWS_DRIVE = re.compile(r"^[A-Za-z]:(?=[/\\])")


def database_at(location: str) -> Database:
    """The database that --store names, not yet opened."""
    if location.startswith(POSTGRES_SCHEMES):
        try:
            from inarow_service.matches.store.postgres import PostgresDatabase
        except ImportError:
            raise StartupError(
                "A PostgreSQL store needs its driver: pip install 'inarow[postgres]'."
            ) from None
        return PostgresDatabase(location)
    if location == ":memory:" or _CONNECTION_STRING.search(_WINDOWS_DRIVE.sub("", location)):
        raise StartupError("--store must be the path of a SQLite file, or a postgresql:// URL.")

    from inarow_service.matches.store.sqlite import SqliteDatabase

    return SqliteDatabase(Path(location).expanduser())
