"""Schedules searches: short ones go first, and one that would miss its deadline is refused early.

Each search has a thread, but only a few have a turn at a time. A search is ranked by how long it
has run, or is expected to. Every few milliseconds it offers its turn to any that ranks before it.
A review is many searches, so it also goes to the back of its class after each slice of time.
"""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from heapq import heapreplace
from threading import Event, Lock
from time import monotonic
from typing import NamedTuple, TypeVar

from bestmove.cores import allowed_cores
from bestmove_registry.errors import Overloaded
from bestmove_service.executors import Executor
from bestmove_service.telemetry import metrics

T = TypeVar("T")

MAX_SEARCHES = 128  # running or waiting
TURNS = min(4, allowed_cores())
CLASSES = (0.03, 0.4, 2)  # seconds: the bounds between short, ordinary, slow and long searches
FAIR_SHARE = 0.5  # of its budget: a search that is cut off before that gives no move
RECHECK_SECONDS = 0.25  # how often a waiting search's chances are worked out again
SLICE_SECONDS = 0.05
MAX_REVIEWS = 4 * TURNS  # with more, each would get too little of its 30 s
CAUTION = 1.5  # a wait is forecast this much longer, so that few searches are refused late
ADAPTING = 0.25  # the weight of the latest search in a forecast
FIRST_PACE = 0.7e-6  # seconds for each position, until such a search has been timed
TOO_LATE = "Too many searches are waiting for this one to be done in time. Try again shortly."


@dataclass(eq=False)
class Ticket:
    """One search's place in the queue. Times are on the clock of `time.monotonic`."""

    kind: tuple[object, ...]  # searches of one kind take much the same time
    deadline: float
    expected: float  # seconds, until its kind has been timed
    spends_all: bool  # whether it uses its whole budget; a puzzle's search mostly ends long before
    in_slices: bool = False
    worked: float = 0  # seconds, in the turns that it has had
    waited: float = 0
    slice_ends: float = SLICE_SECONDS  # the running time at which its slice ends
    since: float = field(default_factory=monotonic)  # when its latest turn or wait began
    turn: Event = field(default_factory=Event)
    abandoned: Event = field(default_factory=Event)

    def seconds_run(self) -> float:
        if self.turn.is_set():
            return self.worked + monotonic() - self.since
        return self.worked


class Turn(NamedTuple):
    """What a search is handed when it begins."""

    ticket: Ticket
    pause: Callable[[], bool]


class Searches:
    def __init__(self) -> None:
        self._executor = Executor("searches", threads=MAX_SEARCHES, capacity=MAX_SEARCHES)
        self._tickets: list[Ticket] = []  # in order of arrival
        self._seconds: dict[tuple[object, ...], float] = {}  # what each kind has taken
        self._lock = Lock()

    async def run(self, key: str, ticket: Ticket, search: Callable[[Turn], T]) -> T:
        """Run a search. Requests with one `key` share it, and it stops once they have all gone."""
        return await self._executor.run(lambda: self._run(ticket, search), key, ticket.abandoned)

    def _pause(self, ticket: Ticket) -> bool:
        """Wait for the search's next turn, if others rank before it. False if it is to stop."""
        if ticket.in_slices and ticket.seconds_run() > ticket.slice_ends:
            ticket.slice_ends = ticket.seconds_run() + SLICE_SECONDS
            with self._lock:
                self._tickets.remove(ticket)
                self._tickets.append(ticket)
        self._deal_turns()
        while not ticket.turn.wait(RECHECK_SECONDS):
            if ticket.abandoned.is_set() or self._too_late(ticket):
                return False
        return not ticket.abandoned.is_set()

    def _run(self, ticket: Ticket, search: Callable[[Turn], T]) -> T:
        with self._lock:
            if ticket.in_slices and sum(each.in_slices for each in self._tickets) >= MAX_REVIEWS:
                raise Overloaded("Too many reviews are going on. Try again shortly.")
            self._tickets.append(ticket)
        try:
            if not self._pause(ticket):
                raise Overloaded(TOO_LATE)
            found = search(Turn(ticket, partial(self._pause, ticket)))
            if not (ticket.abandoned.is_set() or ticket.in_slices):
                usual = self._seconds.get(ticket.kind, seconds := ticket.seconds_run())
                self._seconds[ticket.kind] = usual + ADAPTING * (seconds - usual)
            return found
        finally:
            with self._lock:
                self._tickets.remove(ticket)
            self._deal_turns()

    def _deal_turns(self) -> None:
        with self._lock:
            now = monotonic()
            metrics.searches_waiting().set(max(0, len(self._tickets) - TURNS))
            for place, ticket in enumerate(sorted(self._tickets, key=self._class)):
                if place < TURNS and not ticket.turn.is_set():
                    ticket.waited, ticket.since = ticket.waited + now - ticket.since, now
                    ticket.turn.set()
                elif place >= TURNS and ticket.turn.is_set():
                    ticket.worked, ticket.since = ticket.seconds_run(), now
                    ticket.turn.clear()

    def _class(self, ticket: Ticket) -> int:
        known = self._expected(ticket) if ticket.spends_all else 0
        return bisect(CLASSES, max(known, ticket.seconds_run()))

    def _expected(self, ticket: Ticket) -> float:
        return self._seconds.get(ticket.kind, ticket.expected)

    def _too_late(self, ticket: Ticket) -> bool:
        with self._lock:
            ranked = sorted(self._tickets, key=self._class)
        free_in = [0.0] * TURNS  # seconds, for each turn
        for each in ranked[: ranked.index(ticket)]:
            # One that is overdue may take as long again.
            left = abs(self._expected(each) - each.seconds_run())
            heapreplace(free_in, free_in[0] + (SLICE_SECONDS if each.in_slices else left))
        own = max(0, FAIR_SHARE * self._expected(ticket) - ticket.seconds_run())
        return monotonic() + CAUTION * free_in[0] + own > ticket.deadline
