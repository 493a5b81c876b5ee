"""The history: an event for each change, and the queries over past switches."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, func, select

from bestmove_registry.db.tables import events, iso
from bestmove_registry.ledger.rows import AnyRow, GameRows
from bestmove_registry.records import ACTIVE, Event, plain_percent


def last_event(connection: Connection) -> int:
    """The id of the newest event in any game, or 0."""
    return connection.scalar(select(func.max(events.c.id))) or 0


def read_event(row: AnyRow) -> Event:
    return {
        "id": row.id,
        "at": iso(row.at),
        "actor": row.actor,
        "event": row.event,
        "alias": row.alias,
        "from": row.from_version,
        "to": row.to_version,
        "reason": row.reason,
        "forced": row.forced,
        "percent": None if row.percent is None else plain_percent(row.percent),
        "progress": row.progress,
    }


class EventLog:
    def __init__(self, rows: GameRows, actor: str) -> None:
        self._rows, self._actor = rows, actor

    def add(self, event: str, **details: Any) -> int:
        """Record an event, and return its id."""
        # Numbered under the lock and not by a sequence, which a restore would leave behind.
        number = last_event(self._rows.connection) + 1
        now = datetime.now(UTC)
        self._rows.insert(events, id=number, at=now, event=event, actor=self._actor, **details)
        return number

    def page(self, limit: int, before: int | None) -> list[Event]:
        return list(map(read_event, self._rows.page(select(events), events.c.id, limit, before)))

    def latest(self, event: str) -> Event | None:
        row = self._rows.first(
            select(events).filter_by(event=event).order_by(events.c.id.desc()).limit(1)
        )
        return read_event(row) if row else None

    def trail(self) -> list[int]:
        """The versions to which one rollback after another would take `active`."""
        trail: list[int] = []
        for event in self._rows.all(select(events).filter_by(alias=ACTIVE).order_by("id")):
            if event.event == "rollback":
                trail.pop()
            elif event.from_version:
                trail.append(event.from_version)
        return trail[::-1]

    def served(self) -> set[int]:
        """The versions that have been active."""
        return {at for (at,) in self._rows.all(select(events.c.to_version).filter_by(alias=ACTIVE))}

    def gains(self) -> list[int]:
        """Versions activated as gains, latest first. A switch with no recorded `gain` counts."""
        switches = select(events.c.to_version).filter_by(alias=ACTIVE, event="switch")
        latest_first = switches.where(events.c.gain.is_not(False)).order_by(events.c.id.desc())
        return [at for (at,) in self._rows.all(latest_first)]
