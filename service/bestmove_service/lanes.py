"""Threads for the work that must not hold up the event loop."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from typing import Any, TypeVar

from bestmove_service.problems import Overloaded

T = TypeVar("T")


class Lane:
    """A bounded queue of one kind of job, which runs one job a key however many ask for it."""

    def __init__(self, name: str, *, threads: int, capacity: int) -> None:
        self._name, self._capacity = name, capacity
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._jobs: dict[Hashable, Future[Any]] = {}
        self._lock = Lock()

    async def run(self, key: Hashable, work: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._jobs:
                if len(self._jobs) >= self._capacity:
                    raise Overloaded(f"Too many {self._name} are waiting. Try again shortly.")
                self._jobs[key] = self._threads.submit(self._work, key, work)
            job: Future[T] = self._jobs[key]
        # Shielded, since others may be waiting for the same job when this caller gives up.
        return await asyncio.shield(asyncio.wrap_future(job))

    def _work(self, key: Hashable, work: Callable[[], T]) -> T:
        try:
            return work()
        finally:
            with self._lock:
                del self._jobs[key]
