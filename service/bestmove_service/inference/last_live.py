"""Shares the live models among workers, for one that starts while the database is down."""

import fcntl
import os
import pickle
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO, Any

from bestmove.games import all_games

POINTERS = ""  # the key of the registry's pointers; every other key is a game's id
HEADER = struct.Struct("dQ")  # when the value was read from the registry, and its size


class LastLive:
    """Values in anonymous files, which nothing can delete or replace. Create it before forking."""

    def __init__(self) -> None:
        self._files = {key: _nameless() for key in (POINTERS, *(game.id for game in all_games()))}

    def keep(self, key: str, as_of: float, value: object) -> None:
        """Store a value, unless another worker has stored one that was read more recently."""
        with suppress(OSError), self._locked(key) as file:
            if as_of > _header(file)[0]:
                os.ftruncate(file, 0)
                written = os.pwrite(file, pickle.dumps(value), HEADER.size)
                os.pwrite(file, HEADER.pack(as_of, written), 0)  # last, so a partial write is void

    def recall(self, key: str) -> Any:
        with self._locked(key) as file:
            size = _header(file)[1]
            return pickle.loads(os.pread(file, size, HEADER.size)) if size else None

    @contextmanager
    def _locked(self, key: str) -> Iterator[int]:
        fcntl.lockf(file := self._files[key].fileno(), fcntl.LOCK_EX)
        try:
            yield file
        finally:
            fcntl.lockf(file, fcntl.LOCK_UN)


def _header(file: int) -> tuple[float, int]:
    return HEADER.unpack(os.pread(file, HEADER.size, 0).ljust(HEADER.size, b"\0"))


def _nameless() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # Linux: in memory, so that a full disk is no matter
        return os.fdopen(os.memfd_create("bestmove"), "r+b")
    return TemporaryFile()
