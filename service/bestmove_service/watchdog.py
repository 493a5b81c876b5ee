"""Notices work that has not returned by its deadline, as when the rules of a user's game hang.

Python cannot stop a thread. So the client is answered without it, and the worker is replaced.
"""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from bestmove_registry.errors import Overloaded

T = TypeVar("T")

GRACE_SECONDS = 0.75  # after its deadline, for work to wind up

_watched: dict[object, tuple[str, float]] = {}


@contextmanager
def watching(what: str, deadline: float) -> Iterator[None]:
    """Watch this block, on its own thread. `what` is public, and begins a sentence."""
    _watched[key := object()] = what, deadline
    try:
        yield
    finally:
        del _watched[key]


async def by_deadline(work: Awaitable[T], deadline: float) -> T:
    try:
        async with asyncio.timeout(deadline + GRACE_SECONDS - monotonic()):
            return await work
    except TimeoutError:
        raise Overloaded("The work on this request did not end in time. Try again.") from None


def faults(seconds: float = 0) -> list[str]:
    """Describe the work that has been overdue for so long."""
    limit = monotonic() - GRACE_SECONDS - seconds
    overdue = {what for what, deadline in list(_watched.values()) if deadline < limit}
    return [f"{what} has not returned by its deadline." for what in sorted(overdue)]


def is_idle() -> bool:
    return not _watched
