"""Stores the reports that rollouts are judged by, and moves automatic rollouts along."""

import logging
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic, sleep

from bestmove.errors import BestmoveError
from bestmove.games import all_games
from bestmove_registry.errors import RegistryUnavailable, explain
from bestmove_registry.ledger.reports import Report, Reports
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import RegistryExecutor
from bestmove_service.inference.models import Models
from bestmove_service.telemetry import metrics

log = logging.getLogger(__name__)

WAITING_REPORTS = 1024
LONGEST_REST_SECONDS = 0.02
LOOK_SECONDS = 0.5


@dataclass(eq=False)
class Pending:
    report: Report
    stored: bool = False


class ReportWriter:
    """Group commit: all the reports that come during one transaction share the next."""

    def __init__(self, reports: Reports) -> None:
        self._reports, self._pending = reports, deque[Pending](maxlen=WAITING_REPORTS)
        self._executor = RegistryExecutor("reports", threads=1, capacity=WAITING_REPORTS)
        self._rest_until = 0.0

    async def store(self, report: Report) -> None:
        """Return once the report is committed."""
        self._pending.append(pending := Pending(report))
        await self._executor.run(partial(self._write, pending))

    def _write(self, own: Pending) -> None:
        if own.stored:
            return
        # Resting for as long as the last write took leaves SQLite's one lock free for a switch.
        sleep(max(0, self._rest_until - monotonic()))
        batch = [own, *(self._pending.popleft() for _ in range(len(self._pending)))]
        started = monotonic()
        for report in self._reports.add([each.report for each in batch]):
            metrics.note_game(report)
        for each in batch:
            each.stored = True
        with suppress(RegistryUnavailable):
            self._reports.prune()
        self._rest_until = monotonic() + min(monotonic() - started, LONGEST_REST_SECONDS)


def advance_rollouts(registry: SqlRegistry, models: Models) -> None:
    """Look at the automatic rollouts for ever. Every worker does, so that none is needed."""
    logged = set[str]()
    while True:
        sleep(LOOK_SECONDS)
        rollouts = models.serving.pointers.rollouts
        for game in all_games():
            try:
                if game.id in rollouts and rollouts[game.id].get("auto"):
                    registry.advance_rollout(game)
            except RegistryUnavailable:
                pass  # the poll reports an outage
            except BestmoveError as error:
                if (cause := explain(error)) not in logged:
                    logged.add(cause)
                    log.error("The rollout of %s cannot go on. %s", game.id, cause)
            except Exception:
                log.exception("Cannot advance the rollout of %s", game.id)
