"""The databases under a registry: a real PostgreSQL, and a way to reach in as a fault would."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import psycopg
import pytest
from sqlalchemy import text

from bestmove_registry.db import find_database
from bestmove_registry.store import SqlRegistry
from tests.positions import TIC_TAC_TOE
from tests.processes import children, eventually, free_port, program

PASSWORD = "hunter2"
NEW_ID = "UPDATE about SET id = :id"

both_databases = pytest.mark.parametrize("location", ["sqlite", "postgres"], indirect=True)


def open_registry(location):
    return SqlRegistry(find_database(location))


def new_registry(location):
    """As `open_registry` makes one. In SQLite it is a copy of the first, which is far quicker."""
    if isinstance(location, Path) and not location.exists():
        location.parent.mkdir(exist_ok=True)
        location.touch(0o600)
        location.write_bytes(_with_starters())
        sql(location, NEW_ID, id=str(uuid4()))
    return open_registry(location)


@cache
def _with_starters():
    with TemporaryDirectory() as folder:
        open_registry(file := Path(folder, "registry.sqlite"))
        return file.read_bytes()


def roll_back(registry, game=TIC_TAC_TOE):
    return registry.rollback(game, expect=registry.record(game, "active").version)


def sql(location, statement, **parameters):
    database = find_database(location)
    try:
        with database.transaction(write=True) as connection:
            result = connection.execute(text(statement), parameters)
            return [tuple(row) for row in result] if result.returns_rows else None
    finally:
        database.disconnect()


def damage(location, version):
    sql(location, "UPDATE versions SET model = :bytes WHERE version = :at", bytes=b"?", at=version)


class Postgres:
    def __init__(self, programs, folder, standby_of=None):
        self.programs, self.folder, self.port = programs, folder, free_port()
        self.numbers = count()
        # It refuses to run as root.
        self.options = {"cwd": folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        if "user" in self.options:
            shutil.chown(folder, "nobody")
        command = [programs / "initdb", "-Ddata", "-Uops", "-Atrust", "-EUTF8", "--no-locale", "-N"]
        if standby_of:
            command = [
                programs / "pg_basebackup",
                "-Ddata",
                "-RN",
                "-cfast",
                "-d",
                standby_of.url(),
            ]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self.options)

    def url(self, name="postgres"):
        return f"postgresql://ops:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self, template="template1"):
        name = f"registry{next(self.numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def new_registry(self):
        """Where there is one with the starters."""
        sql(url := self.new_database(self._with_starters), NEW_ID, id=str(uuid4()))
        return url

    @cached_property
    def _with_starters(self):
        open_registry(url := self.new_database()).database.disconnect()
        return url.rpartition("/")[2]

    def start(self):
        command = [self.programs / "postgres", "-Ddata", f"-p{self.port}", "-h127.0.0.1", "-F"]
        command += ["-k", "", "-N300", "-ctimezone=Asia/Tokyo"]  # a zone that would show
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.options)

        def answers():
            assert self.process.poll() is None, "PostgreSQL ended"
            with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
                return True

        eventually(answers)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    @contextmanager
    def frozen(self):
        pid = self.process.pid
        os.kill(pid, signal.SIGSTOP)
        family = [pid, *children(pid)]
        try:
            for each in family:
                os.kill(each, signal.SIGSTOP)
            yield
        finally:
            for each in family:
                os.kill(each, signal.SIGCONT)


@contextmanager
def postgres_server(standby_of=None):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))  # it is not on the PATH
    programs = Path(debian[-1] if debian else program("postgres")).resolve().parent
    with TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        server = Postgres(programs, folder, standby_of)
        server.start()
        try:
            yield server
        finally:
            server.stop()
