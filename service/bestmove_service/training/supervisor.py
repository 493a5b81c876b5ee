"""Supervises a training run and saves its model, in the worker that was asked for it."""

import atexit
import logging
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import monotonic, sleep
from typing import Any

from bestmove.errors import BestmoveError, quote
from bestmove.games import find_game
from bestmove_registry.cards import card_path, read_card
from bestmove_registry.coordination.runs import SILENCE, RunRecord, RunState
from bestmove_registry.errors import RegistryUnavailable, Unauthorized, explain
from bestmove_registry.store import SqlRegistry
from bestmove_service.scratch import using_temporary_folder
from bestmove_service.training.process import Training

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.4
MAX_MINUTES = 60
FAREWELL_SECONDS = 30  # how long a stopping service waits for a model that is being graded
STOPPED = "It was stopped, and nothing was saved."
LOST_TOKEN = "The token that started it, {}, was revoked or had expired by the time that it ended."
TOO_LONG = f"It passed {MAX_MINUTES} minutes. Give it fewer rounds, or use `bestmove train`."


class Supervisor:
    """Trains on one thread, and reports progress on another, which renews the run's lock."""

    def __init__(self, registry: SqlRegistry, run: RunRecord, parent: bytes | None) -> None:
        self._registry, self._run, self._parent = registry, run, parent
        self._training: Training | None = None
        self._ending: dict[str, Any] = {}  # the run's final state and detail, once known
        self._done = Event()
        self._reporter = Thread(target=self._report, name="training reports", daemon=True)

    def start(self) -> None:
        Thread(target=self._work, name="training", daemon=True).start()
        self._reporter.start()
        atexit.register(self._leave)

    def _work(self) -> None:
        try:
            with (
                using_temporary_folder(),
                TemporaryDirectory(prefix="bestmove-training-") as folder,
            ):
                self._training = training = Training(self._run, self._parent, Path(folder))
                training.follow()
                if (
                    self._registry.runs.advance(self._run.id, RunState.SAVING).state
                    is RunState.SAVING
                ):
                    self._ending = self._save(training.model_file)
                else:
                    self._cut_short(RunState.STOPPED, STOPPED)
        except Unauthorized:  # its message is written for the token's holder, so use ours
            self._cut_short(RunState.FAILED, LOST_TOKEN.format(quote(self._run.actor)))
        except BestmoveError as error:
            if not self._ending:
                log.warning("Training run %d failed. %s", self._run.id, explain(error))
                self._cut_short(RunState.FAILED, str(error))
        except Exception:
            log.exception("Training run %d failed", self._run.id)
            self._cut_short(RunState.FAILED, "The server failed. Its log has the cause.")
        finally:
            self._done.set()

    def _save(self, model_file: Path) -> dict[str, Any]:
        card = read_card(card_path(model_file)) | {"name": self._run.name}
        card |= {"parent": self._run.parent} if self._run.parent else {}  # with its version
        game = find_game(self._run.game)
        record, new = self._registry.push(game, model_file.read_bytes(), card)
        if game.exam.by_match:
            with suppress(BestmoveError):  # it is saved, and a switch tries again
                record = self._registry.judge(game, record.version)
        verdict = "passes" if record.gate["passed"] else "fails"
        detail = f"Saved as version {record.version}. It {verdict} the gate."
        if parent := record.lineage and record.lineage[0]["version"]:
            scores = record.grade["score"], self._registry.record(game, parent).grade["score"]
            detail += " It scores {:.2%}, and its parent {:.2%}.".format(*scores)
        if not new:
            detail = (
                f"This is the same model as version {record.version}, which keeps its name. "
                "Change the seed to get another."
            )
        return {"state": RunState.SAVED, "version": record.version, "detail": detail}

    def _report(self) -> None:
        started = heard = monotonic()
        while monotonic() - heard < SILENCE.total_seconds():
            done = self._done.wait(REPORT_SECONDS)
            try:
                state = self._registry.runs.report(self._run.id, **self._news(done))
            except RegistryUnavailable:
                sleep(REPORT_SECONDS)
                continue
            heard = monotonic()
            if done:
                break
            if state is RunState.RUNNING and heard - started > 60 * MAX_MINUTES:
                self._cut_short(RunState.FAILED, TOO_LONG)
            elif state not in (RunState.RUNNING, RunState.SAVING):
                self._cut_short(RunState.STOPPED, STOPPED)
        self._cut_short(RunState.FAILED, "It lost its lock.")
        atexit.unregister(self._leave)

    def _news(self, done: bool) -> dict[str, Any]:
        training = self._training
        progress = {"round": training.round, "curve": training.curve} if training else {}
        return progress | (self._ending if done else {})

    def _cut_short(self, state: RunState, detail: str) -> None:
        """Kill the training process, and record why unless a cause is recorded already."""
        self._ending = self._ending or {"state": state, "detail": detail}
        if self._training:
            self._training.kill()

    def _leave(self) -> None:
        """End the run at exit, so that a restarted service need not wait for its lock to lapse."""
        self._cut_short(RunState.FAILED, "The service stopped. Start the run again.")
        self._reporter.join(FAREWELL_SECONDS)
