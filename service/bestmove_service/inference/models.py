"""The models that a worker has loaded, kept in step with the registry."""

import logging
from dataclasses import dataclass, field
from threading import Event, Lock, Thread
from time import monotonic, sleep, thread_time
from typing import Any

from cachetools import LRUCache

from bestmove.errors import BestmoveError, InvalidModel
from bestmove.games import GAMES
from bestmove.games.interface import AnyGame
from bestmove.network.runtime import Network
from bestmove_registry.errors import RegistryUnavailable, explain
from bestmove_registry.records import ACTIVE, Pointers
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import RegistryExecutor
from bestmove_service.telemetry import metrics

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
SILENT_SECONDS = 5  # a poll that has not come back by then has met a frozen database
SPARE_MODELS = 8  # kept loaded beside the active ones
SLOW_SECONDS = 0.002  # for a batch of WARM_ROWS
WARM_ROWS = 16


@dataclass(frozen=True)
class Model:
    version: int
    digest: str
    network: Network[Any, Any]
    slow: bool  # too slow to be run on the event loop


@dataclass(frozen=True)
class Serving:
    """What a worker serves at one moment. It is replaced whole, and never changed."""

    generation: int = 0  # goes up with each replacement
    pointers: Pointers = field(default_factory=lambda: Pointers("", 0, {}, {}))
    active: dict[str, Model] = field(default_factory=dict)  # by game

    @property
    def versions(self) -> dict[str, int]:
        return {game: model.version for game, model in self.active.items()}


class Models:
    def __init__(self, registry: SqlRegistry) -> None:
        self.serving = Serving()
        self.faults: list[str] = []  # what went wrong in the latest refresh
        self.changed = Event()  # set when either of those changes
        self._registry, self._up_until = registry, 0.0
        self._executor = RegistryExecutor("models", threads=1, capacity=64)
        self._spares: LRUCache[tuple[str, str | None], Model] = LRUCache(SPARE_MODELS)
        self._spares_lock = Lock()

    @property
    def registry_up(self) -> bool:
        return monotonic() < self._up_until

    def follow(self) -> None:
        """Load the active models now, and then keep up with the registry in the background."""
        self.refresh()
        Thread(target=self._poll, name="registry", daemon=True).start()

    async def get(self, game: AnyGame, reference: int | str) -> Model:
        """The model that a version or an alias stands for, loaded if need be."""
        serving = self.serving
        active, pointers = serving.active.get(game.id), serving.pointers
        version = (
            pointers.aliases.get((game.id, reference)) if isinstance(reference, str) else reference
        )
        if active and (reference == ACTIVE or version == active.version):
            return active
        if reference == ACTIVE:
            raise RegistryUnavailable(" ".join([f"No {game.id} model is loaded.", *self.faults]))

        # By digest too: once a backup is put back, a number may come to stand for other bytes.
        with self._spares_lock:
            model = self._spares.get((game.id, pointers.digests.get((game.id, version or 0))))
        if model is None or model.version != version:
            wanted = version or reference  # an alias may be newer than the latest poll
            model = await self._executor.run(lambda: self._load(game, wanted), (game.id, wanted))
            with self._spares_lock:
                self._spares[game.id, model.digest] = model
        return model

    def refresh(self) -> None:
        """Catch up with the registry. Whatever fails, the models that are loaded stay in play."""
        old = self.serving
        active, faults = dict(old.active), dict[str, str]()  # for anyone → for the log
        try:
            pointers = self._registry.pointers()
            self._up_until = monotonic() + SILENT_SECONDS
        except RegistryUnavailable as error:
            pointers, self._up_until = old.pointers, 0.0
            faults[str(error)] = explain(error)

        for game in GAMES:
            version, loaded = pointers.aliases.get((game.id, ACTIVE)), active.get(game.id)
            if version is None:
                continue
            wanted = (version, pointers.digests[game.id, version])
            if not loaded or (loaded.version, loaded.digest) != wanted:
                try:
                    active[game.id] = self._load(game, version)
                    level = logging.INFO if loaded else logging.DEBUG
                    log.log(level, "Serving version %d of %s", version, game.id)
                except BestmoveError as error:
                    failure = f"Cannot load version {version} of {game.id}."
                    faults[f"{failure} {error}"] = f"{failure} {explain(error)}"

        for fault, cause in faults.items():
            if fault not in self.faults:
                log.error(cause)
        if (pointers, active) != (old.pointers, old.active):
            self.serving = Serving(old.generation + 1, pointers, active)
            metrics.note_serving(old.versions, self.serving.versions)
        if (active, list(faults)) != (old.active, self.faults):
            self.faults = list(faults)
            self.changed.set()

    def _poll(self) -> None:
        while True:
            sleep(POLL_SECONDS)
            try:
                self.refresh()
            except Exception:  # were this thread to die, the worker would never switch again
                log.exception("Cannot follow the registry")

    def _load(self, game: AnyGame, reference: int | str) -> Model:
        try:
            record, model = self._registry.fetch(game, reference)
            network = metrics.WatchedNetwork(game, model)
            return Model(record.version, record.digest, network, slow=_warm(network) > SLOW_SECONDS)
        except InvalidModel:
            metrics.FAILED_LOADS.labels(game.id).inc()
            raise


def _warm(network: Network[Any, Any]) -> float:
    """What a batch takes once it is warm: this thread's own time, so that load misjudges none."""
    batch = [network.game.opening] * WARM_ROWS
    network.evaluate(batch)
    started = thread_time()
    network.evaluate(batch)
    return thread_time() - started
