"""Which workers are alive, and what each serves. Times are the database's, as hosts differ."""

from datetime import timedelta

from sqlalchemy import delete, insert, select

from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import database_time, iso, workers
from bestmove_registry.records import Worker

BEAT_SECONDS = 2
SILENCE = timedelta(seconds=10)  # after which a worker is taken for dead


class Heartbeats:
    def __init__(self, database: Database) -> None:
        self._database = database

    def beat(self, worker: Worker) -> None:
        with schema.transaction(self._database, write=True) as connection:
            now = database_time(connection)
            gone = (workers.c.id == worker.id) | (workers.c.seen_at < now - SILENCE)
            connection.execute(delete(workers).where(gone))
            connection.execute(insert(workers).values(vars(worker) | {"seen_at": now}))

    def leave(self, worker_id: str) -> None:
        with schema.transaction(self._database, write=True) as connection:
            connection.execute(delete(workers).filter_by(id=worker_id))

    def live(self) -> list[Worker]:
        with schema.transaction(self._database) as connection:
            heard = select(workers).where(workers.c.seen_at >= database_time(connection) - SILENCE)
            return [
                Worker(row.id, iso(row.seen_at), row.serving, row.faults, row.rolling_out)
                for row in connection.execute(heard.order_by("id"))
            ]
