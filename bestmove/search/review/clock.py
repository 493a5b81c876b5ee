"""Shares a review's time among its searches."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic

from bestmove.search.budget import NodeBudget

PAUSE_SECONDS = 0.005


@dataclass
class Clock:
    """Gives each search its budget, and notes whether any had too little time."""

    end: float
    positions: int  # for each move
    movetime: int | None
    pause: Callable[[], bool] | None
    truncated: bool = False
    paused: float = field(default_factory=monotonic)  # when `pause` was last called from here

    @contextmanager
    def search(self, effort: float, share: float, least: int = 0) -> Iterator[NodeBudget]:
        """The budget of a search: `effort` times a move's, within this share of the time left."""
        wanted = effort * self.movetime / 1000 if self.movetime else math.inf
        seconds = min(wanted, share * (self.end - monotonic()))
        going = seconds > 0 and self._may_go_on()
        positions = max(round(effort * self.positions), least) if going and self.positions else 0
        budget = NodeBudget(positions, seconds, self.end, self.pause)
        yield budget
        self.truncated |= not going or budget.truncated or (budget.out_of_time and seconds < wanted)

    def _may_go_on(self) -> bool:
        """Call `pause` between searches too, since each may be too short to call it."""
        if self.pause is None or monotonic() - self.paused < PAUSE_SECONDS:
            return True
        if going := self.pause():
            self.paused = monotonic()
        return going
