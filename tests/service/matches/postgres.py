"""A real PostgreSQL server of the tests' own, on loopback, which they can stop and freeze."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

PASSWORD = "s3cret/p@ss"
_URL_PASSWORD = "s3cret%2Fp%40ss"


class Postgres:
    def __init__(self, folder):
        self._folder = folder
        self._data = folder / "data"
        self._names = itertools.count()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            for path in (folder, folder / "password"):
                shutil.chown(path, self._user)

    def create(self, primary=None):
        """With a `primary`, as its streaming standby."""
        if primary is None:
            self._run("initdb", "-U", "inarow", "-A", "md5", "--pwfile=password", "--no-sync")
        else:
            copy = "--write-recovery-conf", "--checkpoint=fast", "--no-sync"
            self._run("pg_basebackup", "--dbname", primary.url(), *copy)

    def start(self):
        # Only its processes crash, which loses no write. Recovery would sync thousands of files.
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)

    def crash(self):
        """Stops with no checkpoint, so the next start must recover from the log."""
        self._run("pg_ctl", "stop", "--wait", "-m", "immediate")

    @property
    def is_running(self):
        return (self._data / "postmaster.pid").exists()

    def promote(self):
        self._run("pg_ctl", "promote", "--wait")

    def configure(self, name, value):
        with self.connect() as connection:
            connection.execute(f"ALTER SYSTEM SET {name} = '{value}'")
            connection.execute("SELECT pg_reload_conf()")

    @contextmanager
    def stopped(self):
        self.crash()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self):
        """Its sockets stay open and say nothing, as behind a broken network."""
        with self.connect() as connection:
            rows = connection.execute("SELECT pid FROM pg_stat_activity").fetchall()
        postmaster = int((self._data / "postmaster.pid").read_text().split()[0])
        pids = [postmaster, *(pid for (pid,) in rows)]
        _signal_each(pids, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal_each(pids, signal.SIGCONT)

    def url(self, database="postgres"):
        return f"postgresql://inarow:{_URL_PASSWORD}@127.0.0.1:{self.port}/{database}"

    def connect(self):
        return psycopg.connect(self.url(), autocommit=True)

    def new_database(self, options=""):
        name = f"test_{next(self._names)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _run(self, program, *arguments):
        # subprocess's own `user` needs a real fork, which gRPC's threads do not survive.
        as_user = ["runuser", "-u", self._user, "--"] if self._user else []
        result = subprocess.run(
            [*as_user, _find(program), *arguments, "-D", self._data],
            cwd=self._folder,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout + result.stderr


@contextmanager
def running_postgres(primary=None):
    with tempfile.TemporaryDirectory(prefix="inarow-postgres-", dir=_roomy_memory()) as folder:
        postgres = Postgres(Path(folder))
        postgres.create(primary)
        postgres.start()
        try:
            yield postgres
        finally:
            if postgres.is_running:
                postgres.crash()


def _roomy_memory():
    """Each database is 300 files, and some disks take a minute to delete them all."""
    memory = Path("/dev/shm")
    return memory if memory.is_dir() and shutil.disk_usage(memory).free > 2 << 30 else None


def _signal_each(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _find(program):
    # Debian keeps the server's programs off PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
    found = shutil.which(program) or (debian and debian[-1])
    assert found, f"{program} is missing: install PostgreSQL, or run `.ci/run matches`"
    return found
