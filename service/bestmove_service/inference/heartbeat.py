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
    """It has a thread of its own, so that a wait for the registry's lock delays no switch."""

    def __init__(self, heartbeats: Heartbeats, models: Models) -> None:
        # Containers can share both a host name and a process id.
        self._id = f"{socket.gethostname()}-{os.getpid()}-{token_hex(2)}"
        self._heartbeats, self._models, self._alive = heartbeats, models, True
        self._tried = Event()
        self._thread = Thread(target=self._run, name="heartbeat", daemon=True)

    def start(self) -> None:
        """Call it before any model is loaded, so that no switch is thought done without it."""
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
        """It is the one regular write, so it is how a full or read-only database shows."""
        models = self._models
        try:
            self._heartbeats.live()
        except RegistryUnavailable:
            models.unheard = None  # the poll reports an outage
            return
        if not models.unheard:
            log.error("%s %s", UNWRITABLE, explain(error))
        models.unheard = replace(report, faults=[*report.faults, UNWRITABLE])
