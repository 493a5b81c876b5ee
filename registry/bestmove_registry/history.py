"""The history's rows, and the rollouts that it has not overtaken."""

from typing import Any

from sqlalchemy import Connection, Row, exists, func, select

from bestmove_registry.db.tables import events, iso, rollouts
from bestmove_registry.records import ACTIVE, Event, Rollout


def last_event(connection: Connection) -> int:
    return connection.scalar(select(func.max(events.c.id))) or 0


def read_event(row: Row[*tuple[Any, ...]]) -> Event:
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
        "percent": _plain(row.percent),
    }


def live_rollouts(connection: Connection) -> dict[str, Rollout]:
    """By game."""
    moved = exists().where(
        events.c.game == rollouts.c.game, events.c.alias == ACTIVE, events.c.id > rollouts.c.since
    )
    rows = connection.execute(select(rollouts).where(~moved))
    return {row.game: Rollout(version=row.version, percent=_plain(row.percent)) for row in rows}


def _plain(percent: Any) -> Any:
    """10 rather than 10.0."""
    return percent if percent is None or percent % 1 else int(percent)
