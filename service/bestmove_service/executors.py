"""Threads for the work that must not hold up the event loop."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from threading import Event, RLock
from typing import Any, TypeVar

from bestmove_registry.db.base import LOCK_SECONDS
from bestmove_registry.errors import Overloaded, RegistryUnavailable

T = TypeVar("T")

REGISTRY_SECONDS = LOCK_SECONDS + 2


@dataclass
class Task:
    future: Future[Any]
    abandoned: Event | None
    callers: int = 0


class Executor:
    """A thread pool with a bounded queue, where callers with the same key share one job.

    A job leaves the queue when its last caller gives up, so clients that have gone cost nothing.
    """

    def __init__(self, name: str, *, threads: int, capacity: int) -> None:
        self._name, self._capacity = name, capacity
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._jobs: dict[Hashable, Task] = {}
        self._lock = RLock()  # a future may call `_forget` while the lock is held

    async def run(
        self,
        work: Callable[[], T],
        key: Hashable = None,
        abandoned: Event | None = None,
        admit: Callable[[], None] | None = None,
    ) -> T:
        """The work's result. With no `key`, the job is this caller's alone.

        Work that can stop part way watches `abandoned`, which is set once nobody awaits it.
        `admit` is called before a new job is queued, and may refuse it by raising an exception.
        """
        key = key or object()
        with self._lock:
            if not (job := self._jobs.get(key)):
                if len(self._jobs) >= self._capacity:
                    raise Overloaded(f"Too many {self._name} are waiting. Try again shortly.")
                if admit:
                    admit()
                job = self._submit(key, work, abandoned)
            job.callers += 1
        try:
            outcome: asyncio.Future[T] = asyncio.wrap_future(job.future)
            outcome.add_done_callback(_mark_as_seen)
            # Unlike a plain await, this leaves the shared job running if the caller is cancelled.
            await asyncio.wait([outcome])
            return outcome.result()
        finally:
            with self._lock:
                job.callers -= 1
                if not job.callers:
                    job.future.cancel()  # does nothing to one that has started
                    if job.abandoned:
                        job.abandoned.set()
                        self._forget(key, job)

    def _submit(self, key: Hashable, work: Callable[[], object], abandoned: Event | None) -> Task:
        job = self._jobs[key] = Task(self._threads.submit(copy_context().run, work), abandoned)
        job.future.add_done_callback(lambda _: self._forget(key, job))
        return job

    def _forget(self, key: Hashable, job: Task) -> None:
        with self._lock:
            if self._jobs.get(key) is job:
                del self._jobs[key]


def _mark_as_seen(outcome: asyncio.Future[Any]) -> None:
    """Retrieve a job's exception, which asyncio would log if the job's caller had gone."""
    if not outcome.cancelled():
        outcome.exception()


class RegistryExecutor(Executor):
    """An executor for quick registry calls. It times out, so a frozen database hangs no client."""

    async def run(self, work: Callable[[], T], *arguments: Any, **options: Any) -> T:
        try:
            async with asyncio.timeout(REGISTRY_SECONDS):
                return await super().run(work, *arguments, **options)
        except TimeoutError:
            raise RegistryUnavailable("The registry's database does not answer.") from None
