"""The training runs that a service starts, of which one at a time is live over all its replicas.

A live run's row is the lock. Its worker renews it by reporting, and loses it after `SILENCE`.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, TypeAlias

from sqlalchemy import Connection, Row, delete, insert, select, update

from bestmove.errors import BestmoveError, quote
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import LARGEST, database_time, iso, training_runs
from bestmove_registry.errors import Conflict

SILENCE = timedelta(seconds=20)  # longer than a wait for the registry's lock
KEPT = 20
ABANDONED = "The worker that ran it has gone, or lost its database. Start it again."

Curve: TypeAlias = list[dict[str, float | None]]


class UnknownRun(BestmoveError):
    code = "not_found"


class RunState(StrEnum):
    RUNNING = "running"
    STOPPING = "stopping"  # asked to stop; its process may still be there
    SAVING = "saving"  # the registry is grading its model; too late to stop
    SAVED = "saved"
    STOPPED = "stopped"
    FAILED = "failed"


LIVE = (RunState.RUNNING, RunState.STOPPING, RunState.SAVING)


@dataclass(frozen=True)
class RunRecord:
    id: int
    game: str
    name: str
    method: str
    seed: int
    hyperparameters: dict[str, Any]
    actor: str
    state: RunState
    started_at: str
    round: int  # how many are done
    curve: Curve
    version: int | None  # once it is saved
    detail: str | None  # how it ended
    parent: dict[str, Any] | None = None  # the `digest` and `version` of what it started from


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, plan: dict[str, Any], actor: str, parent: object = None) -> RunRecord:
        """Add a live run. `plan` has a `RunRecord`'s fields from `game` to `hyperparameters`."""
        with schema.transaction(self._database, write=True) as connection:
            latest = next(iter(_recent(connection)), None)
            if latest and latest.state in LIVE:
                raise Conflict(
                    f"Training run {latest.id} is {latest.state}, and only one runs at a time. "
                    "Wait for it, or stop it."
                )
            run_id, now = latest.id + 1 if latest else 1, database_time(connection)
            fresh = {"state": RunState.RUNNING, "started_at": now, "seen_at": now, "round": 0}
            connection.execute(
                insert(training_runs).values(
                    id=run_id, plan=plan, actor=actor, curve=[], parent=parent, **fresh
                )
            )
            connection.execute(delete(training_runs).where(training_runs.c.id <= run_id - KEPT))
            return _find(connection, run_id)

    def recent(self) -> list[RunRecord]:
        """The runs that are kept, newest first."""
        with schema.transaction(self._database) as connection:
            return _recent(connection)

    def find(self, run_id: int | str) -> RunRecord:
        with schema.transaction(self._database) as connection:
            return _find(connection, run_id)

    def advance(self, run_id: int | str, state: RunState) -> RunRecord:
        """Move a run on to `stopping` or `saving`, unless it is past `running`."""
        with schema.transaction(self._database, write=True) as connection:
            if (run := _find(connection, run_id)).state is RunState.RUNNING:
                connection.execute(update(training_runs).filter_by(id=run.id).values(state=state))
            return _find(connection, run.id)

    def report(self, run_id: int, **news: object) -> RunState:
        """Renew a live run's lock, with new values for its fields. Returns the state it was in."""
        with schema.transaction(self._database, write=True) as connection:
            if (state := _find(connection, run_id).state) in LIVE:
                renewal = update(training_runs).filter_by(id=run_id)
                connection.execute(renewal.values(seen_at=database_time(connection), **news))
            return state


def _recent(connection: Connection) -> list[RunRecord]:
    now, newest_first = database_time(connection), training_runs.c.id.desc()
    return [
        _run(row, now) for row in connection.execute(select(training_runs).order_by(newest_first))
    ]


def _find(connection: Connection, run_id: int | str) -> RunRecord:
    possible = isinstance(run_id, int) and run_id <= LARGEST
    row = possible and connection.execute(select(training_runs).filter_by(id=run_id)).first()
    if not row:
        raise UnknownRun(f"There is no training run {quote(run_id)}. The latest {KEPT} are kept.")
    return _run(row, database_time(connection))


def _run(row: Row[Any], now: datetime) -> RunRecord:
    abandoned = row.state in LIVE and row.seen_at < now - SILENCE
    return RunRecord(
        id=row.id,
        **row.plan,
        actor=row.actor,
        state=RunState.FAILED if abandoned else RunState(row.state),
        started_at=iso(row.started_at),
        round=row.round,
        curve=row.curve,
        version=row.version,
        parent=row.parent,
        detail=ABANDONED if abandoned else row.detail,
    )
