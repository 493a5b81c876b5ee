"""Tells the registry what this worker serves, for `/status` and `activate --wait`."""

import logging
import os
import socket
from contextlib import suppress
from secrets import token_hex
from threading import Thread

from bestmove_registry.errors import RegistryUnavailable
from bestmove_registry.heartbeats import BEAT_SECONDS, Heartbeats
from bestmove_service.inference.models import Models

log = logging.getLogger(__name__)

FAREWELL_SECONDS = 2


class Heartbeat:
    """It has a thread of its own, so that a wait for the registry's lock delays no switch."""

    def __init__(self, heartbeats: Heartbeats, models: Models) -> None:
        # Containers can share both a host name and a process id.
        self._id = f"{socket.gethostname()}-{os.getpid()}-{token_hex(2)}"
        self._heartbeats, self._models, self._alive = heartbeats, models, True
        self._thread = Thread(target=self._run, name="heartbeat", daemon=True)

    def start(self) -> None:
        """Call it before any model is loaded, so that no switch is thought done without it."""
        self._beat()
        self._thread.start()

    def stop(self) -> None:
        self._alive = False
        self._models.changed.set()
        self._thread.join(FAREWELL_SECONDS)

    def _run(self) -> None:
        while True:
            self._models.changed.wait(BEAT_SECONDS)
            self._models.changed.clear()
            if not self._alive:
                break
            self._beat()
        with suppress(RegistryUnavailable):
            self._heartbeats.leave(self._id)

    def _beat(self) -> None:
        try:
            self._heartbeats.beat(self._id, self._models.serving.versions, self._models.faults)
        except RegistryUnavailable:
            pass  # the poll reports an outage
        except Exception:
            log.exception("Cannot send a heartbeat")
