"""The queue of searches. It refuses one that would start too late, as soon as that can be told."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeVar

from bestmove.search.answer import Answer
from bestmove_registry.errors import Overloaded
from bestmove_service.executors import Executor
from bestmove_service.inference.garbage import full_collections_postponed

T = TypeVar("T")

WAITING_SEARCHES = 128
FAIR_SHARE = 0.5  # of its budget: a search that is cut off before that gives no move
REVIEW_SECONDS = 0.25  # how often a waiting search's chances are worked out again
CAUTION = 1.5  # a wait is forecast this much longer, so that few searches are refused late
FIRST_PACE = 40e-6  # seconds for each position of a budget, until a search has been timed
ADAPTING = 0.25  # the weight of the latest search in a pace
TOO_LATE = "Too many searches are waiting for this one to be done in time. Try again shortly."


@dataclass(eq=False)
class Ticket:
    """One request's place in the queue. Times are on the clock of `time.monotonic`."""

    key: str  # requests with the same key share one search
    digest: str
    budget: int
    deadline: float
    started: float | None = None

    @property
    def kind(self) -> tuple[str, int]:
        """Searches of one model with like budgets take like times."""
        return self.digest, self.budget.bit_length()


class Searches:
    def __init__(self) -> None:
        # One thread: searches are bound by the interpreter's lock, and more would starve the loop.
        self._executor = Executor("searches", threads=1, capacity=WAITING_SEARCHES)
        self._tickets: list[Ticket] = []  # in the order of their coming
        self._running: Ticket | None = None
        self._paces: dict[tuple[str, int], float] = {}

    async def run(self, ticket: Ticket, search: Callable[[], T]) -> T:
        self._tickets.append(ticket)
        job = asyncio.create_task(self._executor.run(lambda: self._run(ticket, search), ticket.key))
        try:
            while not (await asyncio.wait([job], timeout=REVIEW_SECONDS))[0]:
                if self._too_late(ticket):
                    raise Overloaded(TOO_LATE)
            return job.result()
        finally:
            job.cancel()
            self._tickets.remove(ticket)

    def learn(self, ticket: Ticket, answer: Answer[Any]) -> None:
        """Take the time of a search that has just ended into the forecasts."""
        if ticket.started is not None:
            positions = answer.nodes if answer.truncated else ticket.budget
            pace = (monotonic() - ticket.started) / max(1, positions)
            usual = self._paces.get(ticket.kind, pace)
            self._paces[ticket.kind] = usual + ADAPTING * (pace - usual)

    def _run(self, ticket: Ticket, search: Callable[[], T]) -> T:
        ticket.started, self._running = monotonic(), ticket
        try:
            with full_collections_postponed():
                return search()
        finally:
            self._running = None

    def _too_late(self, ticket: Ticket) -> bool:
        now, running = monotonic(), self._running
        ahead: dict[str, float] = {}
        for other in self._tickets.copy():
            if other.key == ticket.key:
                break
            if other.started is None:
                ahead[other.key] = CAUTION * self._seconds(other)
        if running and running.started:
            if running.key == ticket.key:
                return False
            spent = now - running.started
            overdue = spent - self._seconds(running)  # an overdue one may take as long again
            ahead[running.key] = min(abs(overdue), running.deadline - now)
        if not ahead or ticket.started:
            return False
        return now + sum(ahead.values()) + FAIR_SHARE * self._seconds(ticket) > ticket.deadline

    def _seconds(self, ticket: Ticket) -> float:
        return max(1, ticket.budget) * self._paces.get(ticket.kind, FIRST_PACE)
