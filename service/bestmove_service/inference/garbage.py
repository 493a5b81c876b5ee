"""Keeps Python's garbage collector from stopping the event loop during a search."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEVER = 2**30
OVERDUE = 50  # collections of the middle generation, since the last full one


@contextmanager
def full_collections_postponed() -> Iterator[None]:
    """One would walk the search's whole graph, for up to 0.2 s, and find nothing to free."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, NEVER)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, old)
        if gc.get_count()[2] > OVERDUE:  # the next search may leave no gap for one
            gc.collect()
