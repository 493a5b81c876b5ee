"""Schedules searches, so that each client gets its share and memory stays bounded.

Each search has a thread, but only a few have a turn at a time. Every few milliseconds a search
passes its turn on, round the clients and round each client's searches.

A new search gets one turn straight away, which is all that a quick one needs. To go on it must be
one of the few in its lane that hold a table. Otherwise it drops its own, waits, and starts again.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from threading import Event, Lock
from time import monotonic
from typing import TypeAlias, TypeVar

from bestmove.cores import allowed_cores
from bestmove.errors import BestmoveError
from bestmove_registry.errors import Overloaded
from bestmove_service import watchdog
from bestmove_service.executors import Executor
from bestmove_service.http.problems import TooManyRequests
from bestmove_service.inference.rota import Rota
from bestmove_service.telemetry import metrics

T = TypeVar("T")
Pause: TypeAlias = Callable[[], bool]

MAX_SEARCHES = 128  # running or waiting
TURNS = min(4, allowed_cores())
TABLES = TURNS + 1  # in each lane. One client may hold TURNS of them, so one is left for the next
RECHECK_SECONDS = 0.25  # how often a waiting search looks up, and the longest that a turn counts
PACE_SECONDS = 1  # how long a search watches its line move, before it may give up
REFUSAL_SECONDS = 0.25  # a refusal's delay: a client that retried at once would fill the event loop
BUSY = "Too many searches are waiting for this one to be done in time. Try again shortly."
GAVE_WAY = (
    "This client has more searches waiting than any other, so this one gave way. Send fewer at "
    "once. Behind a proxy, the operator must set BESTMOVE_TRUSTED_PROXIES."
)


class Lane(Enum):
    """Each lane has its own tables, so no search waits behind those of a longer kind.

    The value is the longest wait for a table, in seconds, which leaves time for the search itself.
    """

    ORDINARY = 7
    LONG = 4.5
    REVIEW = 15


@dataclass(eq=False)
class Ticket:
    """One search's place in the queue."""

    client: str
    game: str
    lane: Lane
    deadline: float  # on the clock of `time.monotonic`
    waited: float = 0  # seconds
    refusal: BestmoveError | None = None  # set when it has to give way
    called: Event = field(default_factory=Event)
    abandoned: Event = field(default_factory=Event)


class _NoTable(Exception):
    """Ends a search's first turn, where no table is free."""


class Searches:
    def __init__(self) -> None:
        # With room for those that have given way or been abandoned, and are about to end.
        self._executor = Executor("searches", threads=2 * MAX_SEARCHES, capacity=2 * MAX_SEARCHES)
        self._tickets: list[Ticket] = []  # in order of arrival
        self._turns = Rota(TURNS, each=TURNS)
        self._tables = {lane: Rota(TABLES, each=TURNS) for lane in Lane}
        self._lock = Lock()

    async def run(self, key: str, ticket: Ticket, search: Callable[[Pause], T]) -> T:
        """Run a search, which must call the `Pause` that it is given every few milliseconds.

        A client's requests with one `key` share it, and it stops once they have all gone.
        """
        work, admit = partial(self._run, ticket, search), partial(self._admit, ticket)
        found = self._executor.run(work, (ticket.client, key), ticket.abandoned, admit)
        try:
            return await watchdog.by_deadline(found, ticket.deadline)
        except (Overloaded, TooManyRequests):
            await asyncio.sleep(REFUSAL_SECONDS)
            raise

    def _admit(self, ticket: Ticket) -> None:
        """Add a search. If that makes too many, the client with the most gives up its newest."""
        with self._lock:
            tickets = [*(each for each in self._tickets if not each.abandoned.is_set()), ticket]
            if len(tickets) > MAX_SEARCHES:
                counts = Counter(each.client for each in tickets)
                newest = max(reversed(tickets), key=lambda each: counts[each.client])
                if len(counts) == 1 or counts[newest.client] == 1:
                    raise Overloaded(BUSY)
                if newest is ticket:
                    raise TooManyRequests(GAVE_WAY)
                newest.refusal = TooManyRequests(GAVE_WAY)
                newest.called.set()
                tickets.remove(newest)
            self._keep(tickets)

    def _run(self, ticket: Ticket, search: Callable[[Pause], T]) -> T:
        pause, tables = partial(self._pause, ticket), self._tables[ticket.lane]
        try:
            with watchdog.watching(f"A search of {ticket.game}", ticket.deadline):
                self._wait(ticket, self._turns)
                with suppress(_NoTable):
                    return search(pause)
                self._wait(ticket, tables)
                self._wait(ticket, self._turns)
                return search(pause)
        finally:
            with self._lock:
                tables.leave(ticket)
                self._turns.leave(ticket)
                self._keep([each for each in self._tickets if each is not ticket])

    def _pause(self, ticket: Ticket) -> bool:
        """Pass the turn on, and wait for the next. An exception stops the search."""
        if not (tables := self._tables[ticket.lane]).holds(ticket):
            with self._lock:
                tables.join(ticket)
                if not tables.holds(ticket):
                    tables.leave(ticket)
                    self._turns.leave(ticket)
                    raise _NoTable
        self._wait(ticket, self._turns)
        return True

    def _wait(self, ticket: Ticket, rota: Rota) -> None:
        """Wait for a turn or a table, or raise the search's refusal."""
        began, first_ahead = monotonic(), None
        with self._lock:
            rota.join(ticket)
        while True:
            with self._lock:
                ticket.called.clear()
                self._turns.take_back(RECHECK_SECONDS)  # so that a search that hangs keeps none
                if ticket.refusal or ticket.abandoned.is_set():
                    raise ticket.refusal or Overloaded(BUSY)
                if not rota.awaits(ticket):
                    break
                if rota is not self._turns:
                    ahead = rota.ahead_of(ticket)
                    first_ahead = ahead if first_ahead is None else first_ahead
                    if _too_slow(ticket.lane, monotonic() - began, first_ahead - ahead, ahead):
                        raise Overloaded(BUSY)
            ticket.called.wait(RECHECK_SECONDS)
        ticket.waited += monotonic() - began

    def _keep(self, tickets: list[Ticket]) -> None:
        self._tickets = tickets
        metrics.searches_waiting().set(max(0, len(tickets) - TURNS))


def _too_slow(lane: Lane, waited: float, passed: int, ahead: int) -> bool:
    """Whether a line, at its pace so far, will not reach a search within the lane's longest wait.

    Those that hold the tables now count as passed, since they may end at any moment.
    """
    if waited < PACE_SECONDS:
        return False
    left: float = lane.value - waited
    return ahead * waited > (max(0, passed) + TURNS) * left
