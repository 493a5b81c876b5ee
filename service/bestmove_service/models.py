"""The models that a worker has loaded, kept in step with the registry."""

import logging
from dataclasses import dataclass, field
from threading import Lock, Thread
from time import sleep, thread_time
from typing import Any

from cachetools import LRUCache

from bestmove.errors import BestmoveError
from bestmove.games import GAMES
from bestmove.games.interface import AnyGame
from bestmove.network import Network
from bestmove_registry.errors import RegistryUnavailable
from bestmove_registry.records import ACTIVE, Pointers
from bestmove_registry.store import Registry, unknown_model
from bestmove_service.lanes import Lane

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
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
    pointers: Pointers = field(default_factory=lambda: Pointers("", {}, {}))
    active: dict[str, Model] = field(default_factory=dict)  # by game

    @property
    def versions(self) -> dict[str, int]:
        return {game: model.version for game, model in self.active.items()}


class Models:
    def __init__(self, registry: Registry) -> None:
        self.serving = Serving()
        self.registry_up = False
        self.faults: list[str] = []  # what went wrong in the latest refresh
        self._registry = registry
        self._lane = Lane("models", threads=1, capacity=64)
        self._spares: LRUCache[tuple[str, int, str | None], Model] = LRUCache(SPARE_MODELS)
        self._spares_lock = Lock()

    def follow(self) -> None:
        """Load the active models now, and then keep up with the registry in the background."""
        self.refresh()
        Thread(target=self._poll, name="registry", daemon=True).start()

    async def get(self, game: AnyGame, reference: int | str) -> Model:
        """The model that a version or an alias stands for, loaded if need be."""
        serving = self.serving
        active = serving.active.get(game.id)
        if active and reference in (ACTIVE, active.version):
            return active
        if reference == ACTIVE:
            raise RegistryUnavailable(" ".join([f"No {game.id} model is loaded.", *self.faults]))
        pointers = serving.pointers
        version = (
            pointers.aliases.get((game.id, reference)) if isinstance(reference, str) else reference
        )
        if version is None:
            raise unknown_model(game, reference)

        # By digest too: once a backup is put back, a number may come to stand for other bytes.
        key = (game.id, version, pointers.digests.get((game.id, version)))
        with self._spares_lock:
            model = self._spares.get(key)
        if model is None:
            model = await self._lane.run(key, lambda: self._load(game, version))
            with self._spares_lock:
                self._spares[game.id, version, model.digest] = model
        return model

    def refresh(self) -> None:
        """Catch up with the registry. Whatever fails, the models that are loaded stay in play."""
        old = self.serving
        active, faults = dict(old.active), []
        try:
            pointers, self.registry_up = self._registry.pointers(), True
        except RegistryUnavailable as error:
            pointers, self.registry_up = old.pointers, False
            faults.append(str(error))

        for game in GAMES:
            version, loaded = pointers.aliases.get((game.id, ACTIVE)), active.get(game.id)
            if version is None:
                continue
            wanted = (version, pointers.digests[game.id, version])
            if not loaded or (loaded.version, loaded.digest) != wanted:
                try:
                    active[game.id] = self._load(game, version)
                    log.info("Serving version %d of %s", version, game.id)
                except BestmoveError as error:
                    faults.append(f"Cannot load version {version} of {game.id}. {error}")

        for fault in faults:
            if fault not in self.faults:
                log.error("%r", fault)
        self.faults = faults
        if (pointers, active) != (old.pointers, old.active):
            self.serving = Serving(old.generation + 1, pointers, active)

    def _poll(self) -> None:
        while True:
            sleep(POLL_SECONDS)
            try:
                self.refresh()
            except Exception:  # were this thread to die, the worker would never switch again
                log.exception("Cannot follow the registry")

    def _load(self, game: AnyGame, version: int) -> Model:
        record, model = self._registry.fetch(game, version)
        network = Network(game, model)
        batch = [game.opening] * WARM_ROWS
        network.evaluate(batch)
        started = thread_time()  # this thread's own time, so that a busy worker is not misjudged
        network.evaluate(batch)
        return Model(version, record.digest, network, slow=thread_time() - started > SLOW_SECONDS)
