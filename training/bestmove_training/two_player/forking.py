"""Spreads work in Python over the cores, which threads cannot."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def map_in_forks(work: Callable[[T], R], items: Sequence[T], processes: int) -> list[R]:
    """The results, in order. This process does one share, and a fork of it each other.

    A fork needs neither the game nor the network to be pickled. It ends with its share, so unlike a
    pool's worker it cannot outlive a run that is killed.
    """
    context, forks = get_context("fork"), []
    results: list[Any] = [None] * len(items)

    def do_share(first: int, reader: Connection, writer: Connection) -> None:
        reader.close()
        share: list[R] | Exception
        try:
            share = list(map(work, items[first::processes]))
        except Exception as error:
            share = error
        with suppress(BrokenPipeError):
            writer.send(share)

    try:
        for first in range(1, processes):
            reader, writer = context.Pipe(duplex=False)
            fork = context.Process(target=do_share, args=(first, reader, writer))
            fork.start()
            writer.close()
            forks.append((fork, reader))
        results[::processes] = map(work, items[::processes])
        for first, (_, reader) in enumerate(forks, 1):
            if isinstance(share := reader.recv(), Exception):
                raise share
            results[first::processes] = share
    finally:
        for fork, reader in forks:
            fork.kill()
            fork.join()
            reader.close()
    return results
