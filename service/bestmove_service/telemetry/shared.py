"""Keeps the values of a server's metrics in memory that its workers share.

prometheus_client's own way needs files, and a cleaned or full temporary folder then kills workers.
Each worker writes to a slot of its own. One that replaces another takes over its slot and counts.
"""

import json
import mmap
from collections import Counter
from collections.abc import Iterator, Sequence
from threading import Lock
from typing import Any

SLOT_CELLS = 2**19  # of 8 bytes, for some 40,000 series. A page is mapped only once it is used
CELL = 8


class SharedValues:
    """A slot's first cell has the next free one. Each entry is a size, a key and a value."""

    def __init__(self, slots: int) -> None:
        self.slots, self._memory = slots, mmap.mmap(-1, slots * SLOT_CELLS * CELL)
        self._cells = memoryview(self._memory).cast("d")
        self._totals = Counter[str]()

    def value_class(self, slot: int) -> type:
        """What prometheus_client makes each of this worker's values with."""
        shared, cells, lock = self, self._cells, Lock()
        places = dict(self._entries(slot))

        class Value:
            def __init__(
                self,
                kind: str,
                metric: str,
                name: str,
                _: Any,
                labels: Sequence[str],
                *rest: Any,
                **more: Any,
            ) -> None:
                self._key = json.dumps([kind, metric, name, labels])
                with lock:
                    self._at = places.get(self._key) or shared._add(slot, self._key)

            def inc(self, amount: float) -> None:
                with lock:
                    cells[self._at] += amount

            def set(self, value: float, timestamp: float | None = None) -> None:
                cells[self._at] = float(value)

            def get(self) -> float:
                return shared._totals[self._key]

            def get_exemplar(self) -> None:
                return None

        return Value

    def add_up(self) -> Iterator[tuple[str, list[str]]]:
        """Make each value give its sum over the workers. Yields each one's metric and labels."""
        totals: Any = Counter()
        for slot in range(self.slots):
            for key, at in self._entries(slot):
                totals[key] += self._cells[at]
        self._totals = totals
        return ((metric, labels) for _, metric, _, labels in map(json.loads, totals))

    def clear_gauges(self, slot: int) -> None:
        for key, at in self._entries(slot):
            if json.loads(key)[0] == "gauge":
                self._cells[at] = 0.0

    def _entries(self, slot: int) -> Iterator[tuple[str, int]]:
        at, end = slot * SLOT_CELLS + 1, int(self._cells[slot * SLOT_CELLS])
        while at < end:
            value_at = at + 1 + int(self._cells[at])
            yield self._memory[CELL * (at + 1) : CELL * value_at].decode().rstrip(), value_at
            at = value_at + 1

    def _add(self, slot: int, key: str) -> int:
        """In a full slot, the last cell takes the value, and nothing reads that."""
        first, size = slot * SLOT_CELLS, -(-len(key) // CELL)
        at, last = int(self._cells[first]) or first + 1, first + SLOT_CELLS - 1
        if (value_at := at + 1 + size) >= last:
            return last
        self._memory[CELL * (at + 1) : CELL * value_at] = key.ljust(CELL * size).encode()
        self._cells[at] = float(size)
        self._cells[first] = float(value_at + 1)  # last, so that a reader sees only whole entries
        return value_at
