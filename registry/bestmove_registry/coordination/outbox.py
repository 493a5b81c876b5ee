"""Hands the history's events out for delivery: in order, and to one sender at a time."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import database_time, events, outbox
from bestmove_registry.ledger.history import last_event, read_event

LEASE = timedelta(seconds=20)  # after which a sender is taken for dead, and another tries
LONGEST_WAIT_SECONDS = 60


class Parcel(NamedTuple):
    id: str  # the same on every try
    number: int
    event: dict[str, object]  # with its `game`
    failures: int


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self) -> None:
        """Start delivery after the newest event, or if it has begun, retry a failed one now."""
        with schema.transaction(self._database, write=True) as connection:
            now = database_time(connection)
            if connection.execute(select(outbox)).first():  # the address may have been mended
                connection.execute(update(outbox).where(outbox.c.failures > 0).values(due_at=now))
            else:
                start = {"delivered": last_event(connection), "failures": 0, "due_at": now}
                connection.execute(insert(outbox).values(start))

    def claim(self) -> Parcel | None:
        """Lease the next event, if one is due. Report the outcome with `settle`."""
        with schema.transaction(self._database) as connection:
            opened, due = connection.execute(select(outbox)).first(), _due(connection)
        if not opened:  # a restore has emptied it
            self.open()
        if not due:
            return None
        with schema.transaction(self._database, write=True) as connection:
            if parcel := _due(connection):
                connection.execute(update(outbox).values(due_at=database_time(connection) + LEASE))
            return parcel

    def settle(self, parcel: Parcel, *, delivered: bool) -> None:
        with schema.transaction(self._database, write=True) as connection:
            now, waiting = database_time(connection), outbox.c.delivered < parcel.number
            wait = timedelta(seconds=min(2 ** min(parcel.failures, 10), LONGEST_WAIT_SECONDS))
            news = {"failures": parcel.failures + 1, "due_at": now + wait}
            if delivered:
                news = {"delivered": parcel.number, "failures": 0, "due_at": now}
            connection.execute(update(outbox).where(waiting).values(news))


def _due(connection: Connection) -> Parcel | None:
    state = connection.execute(select(outbox)).first()
    if not state or state.due_at > database_time(connection):
        return None
    later = select(events).where(events.c.id > state.delivered).order_by("id").limit(1)
    if not (row := connection.execute(later).first()):
        return None
    event = {"game": row.game, **read_event(row)}
    return Parcel(f"{schema.identify(connection)}_{row.id}", row.id, event, state.failures)
