"""The cache's in-process tier."""

from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

V = TypeVar("V")

ENTRY_BYTES = 600  # roughly what Python spends on an entry, beyond its text


class MemoryCache(Generic[V]):
    """A thread-safe LRU cache that holds up to `capacity` bytes."""

    def __init__(self, capacity: int = 32 * 2**20) -> None:
        self._entries: LRUCache[Hashable, tuple[V, int]] = LRUCache(capacity, lambda pair: pair[1])
        self._lock = Lock()

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            entry = self._entries.get(key)
        return entry[0] if entry else None

    def put(self, key: Hashable, value: V, size: int) -> None:
        """Store a value. `size` is the length of the text in `key` and `value` together."""
        with self._lock:
            self._entries[key] = value, size + ENTRY_BYTES
