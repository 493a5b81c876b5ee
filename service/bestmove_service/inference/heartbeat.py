"""Tells the registry what this worker serves, for `/status` and `activate --wait`."""

import logging
import os
import socket
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from secrets import token_hex
from threading import Event, Thread

from bestmove_registry.coordination.heartbeats import BEAT_SECONDS, Heartbeats
from bestmove_registry.db.tables import iso
from bestmove_registry.errors import RegistryUnavailable, explain
from bestmove_registry.records import Worker
from bestmove_service.inference.models import Models

log = logging.getLogger(__name__)

GREETING_SECONDS, FAREWELL_SECONDS = 1, 2
UNWRITABLE = "The registry cannot be written: it may be full, read-only or locked."


class Heartbeat:
    """Sends heartbeats from its own thread, so that waiting for the lock delays no switch."""

    def __init__(self, heartbeats: Heartbeats, models: Models) -> None:
        # Containers can share both a host name and a process id.
        self._id = f"{socket.gethostname()}-{os.getpid()}-{token_hex(2)}"
        self._heartbeats, self._models, self._alive = heartbeats, models, True
        self._tried = Event()
        self._thread = Thread(target=self._run, name="heartbeat", daemon=True)

    def start(self) -> None:
        """Start reporting. Call it before loading any model, so that `--wait` sees this worker."""
        self._thread.start()
        self._tried.wait(GREETING_SECONDS)

    def stop(self) -> None:
        self._alive = False
        self._models.changed.set()
        self._thread.join(FAREWELL_SECONDS)

    def _run(self) -> None:
        self._beat()
        self._tried.set()
        while True:
            self._models.changed.wait(BEAT_SECONDS)
            self._models.changed.clear()
            if not self._alive:
                break
            self._beat()
        with suppress(RegistryUnavailable):
            self._heartbeats.leave(self._id)

    def _beat(self) -> None:
        models, serving = self._models, self._models.serving
        rolling_out = {game: model.version for game, model in serving.rolling_out.items()}
        now = iso(datetime.now(UTC))
        report = Worker(self._id, now, serving.versions, models.faults, rolling_out)
        try:
            self._heartbeats.beat(report)
            models.unheard = None
        except RegistryUnavailable as error:
            self._note_failure(report, error)
        except Exception:
            log.exception("Cannot send a heartbeat")

    def _note_failure(self, report: Worker, error: RegistryUnavailable) -> None:
        """Record a fault if the database can be read but not written.

        The heartbeat is the only regular write, so it is what detects a full or read-only database.
        """
        models = self._models
        try:
            self._heartbeats.live()
        except RegistryUnavailable:
            models.unheard = None  # the poll reports an outage
            return
        if not models.unheard:
            log.error("%s %s", UNWRITABLE, explain(error))
        models.unheard = replace(report, faults=[*report.faults, UNWRITABLE])
