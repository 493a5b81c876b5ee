"""The models that a worker serves, kept in step with the registry."""

import hashlib
import logging
from dataclasses import dataclass, field, replace
from threading import Event, Thread
from time import monotonic, sleep

from bestmove.errors import BestmoveError, InvalidModel, UnknownModel
from bestmove.games import all_games
from bestmove.games.catalogue import installed
from bestmove.games.game import AnyGame
from bestmove_registry.errors import ReadOnlyRegistry, RegistryUnavailable, explain, unknown_model
from bestmove_registry.gate import require_fit
from bestmove_registry.records import ACTIVE, Pointers, Worker
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import RegistryExecutor
from bestmove_service.inference.last_live import POINTERS, LastLive
from bestmove_service.inference.loaded import Model, Spares, load
from bestmove_service.telemetry import metrics

log = logging.getLogger(__name__)

POLL_SECONDS, START_SECONDS = 0.5, 2
SILENT_SECONDS = 5  # a poll that has not come back by then has met a frozen database


@dataclass(frozen=True)
class Serving:
    """What a worker serves at one moment. It is replaced whole, and never changed."""

    generation: int = 0  # goes up with each replacement
    pointers: Pointers = field(default_factory=lambda: Pointers("", 0, {}, {}))
    without_model: dict[str, str] = field(default_factory=dict)  # game → why it has no model
    active: dict[str, Model] = field(default_factory=dict)  # by game
    rolling_out: dict[str, Model] = field(default_factory=dict)

    @property
    def versions(self) -> dict[str, int]:
        return {game: model.version for game, model in self.active.items()}

    def for_player(self, game: AnyGame, seed: int | None) -> Model | None:
        """The rollout's model for its share of the seeds, and else the active one.

        Requests with no seed cannot be tied to one game, so they move over only at 100%.
        """
        if trial := self.rolling_out.get(game.id):
            percent = self.pointers.rollouts[game.id]["percent"]
            if percent == 100 or (seed is not None and _place(game, trial, seed) < percent):
                return trial
        return self.active.get(game.id)


def _place(game: AnyGame, trial: Model, seed: int) -> float:
    """Hash a seed into 0 to 100. It is fixed per version, so a larger share only adds seeds."""
    digest = hashlib.blake2b(f"{game.id}:{trial.version}:{seed}".encode(), digest_size=4).digest()
    return 100 * int.from_bytes(digest) / 2**32


class Models:
    def __init__(self, registry: SqlRegistry, last_live: LastLive | None = None) -> None:
        self.serving = Serving()
        self.faults: list[str] = []  # what went wrong in the latest refresh
        self.changed = Event()  # set when the live models or the faults change
        self.unheard: Worker | None = None  # this worker's heartbeat, while it cannot be stored
        self._registry, self._last_live = registry, last_live
        self._heard_until, self._standby = 0.0, False
        self._executor = RegistryExecutor("models", threads=1, capacity=64)
        self._spares = Spares()

    @property
    def registry_state(self) -> str:
        """`up`, `read-only` or `down`."""
        if monotonic() > self._heard_until:
            return "down"
        return "read-only" if self._standby or self.unheard else "up"

    def follow(self) -> None:
        """Load the live models, and then keep up with the registry in the background.

        A worker that has models from `LastLive` does not wait long for a database that is down.
        """
        self.serving, caught_up = self._recall(), Event()
        metrics.note_serving({}, self.serving.versions)
        Thread(target=self._poll, args=[caught_up], name="registry", daemon=True).start()
        caught_up.wait(START_SECONDS if self.serving.active else None)

    async def get(self, game: AnyGame, reference: int | str, seed: int | None) -> Model:
        """The model that a version or an alias stands for, loaded if need be."""
        serving, pointers = self.serving, self.serving.pointers
        if reference == ACTIVE:
            if model := serving.for_player(game, seed):
                return model
            if game.id in serving.without_model:
                raise UnknownModel(serving.without_model[game.id])
            raise RegistryUnavailable(" ".join([f"No {game.id} model is loaded.", *self.faults]))

        version = (
            pointers.aliases.get((game.id, reference)) if isinstance(reference, str) else reference
        )
        for live in (serving.active.get(game.id), serving.rolling_out.get(game.id)):
            if live and live.version == version:
                return live
        # Look it up by digest: after a restore, a version's number may stand for other bytes.
        model = self._spares.get((game.id, pointers.digests.get((game.id, version or 0))))
        if model is None or model.version != version:
            wanted = version or reference  # an alias may be newer than the latest poll
            model = await self._executor.run(lambda: self._spare(game, wanted), (game.id, wanted))
        return model

    def refresh(self) -> None:
        """Catch up with the registry. Whatever fails, the models that are loaded stay in play."""
        old, as_of = self.serving, monotonic()
        # Each fault's public summary, mapped to the fuller text for the log.
        faults = {each.summary: " ".join(each).strip() for each in installed().faults}
        try:
            pointers = self._registry.pointers()
            self._heard_until, self._standby = monotonic() + SILENT_SECONDS, False
            new = self._catch_up(old, pointers, faults)
            self._remember(old, new, as_of)
        except RegistryUnavailable as error:
            new, self._standby = old, isinstance(error, ReadOnlyRegistry)
            self._heard_until = monotonic() + SILENT_SECONDS if self._standby else 0.0
            faults[str(error)] = explain(error)

        for fault in (fault for fault in faults if fault not in self.faults):
            log.error(faults[fault])
        if new != old:
            self.serving = replace(new, generation=old.generation + 1)
            metrics.note_serving(old.versions, new.versions)
        if (new.active, new.rolling_out, list(faults)) != (
            old.active,
            old.rolling_out,
            self.faults,
        ):
            self.faults = list(faults)
            self.changed.set()

    def _catch_up(self, old: Serving, pointers: Pointers, faults: dict[str, str]) -> Serving:
        same = pointers == old.pointers
        new = Serving(
            old.generation, pointers, old.without_model if same else self._without_model(pointers)
        )
        for game in all_games():
            version, before = pointers.aliases.get((game.id, ACTIVE)), old.active.get(game.id)
            if cause := new.without_model.get(game.id):
                faults |= {cause: cause} if version else {}
                continue
            loaded = before, old.rolling_out.get(game.id)
            if model := (version and self._live(game, version, pointers, loaded, faults)) or before:
                new.active[game.id] = model
                if before and model is not before:
                    log.info("Serving version %d of %s", model.version, game.id)
            rollout = pointers.rollouts.get(game.id)
            if rollout and (
                model := self._live(game, rollout["version"], pointers, loaded, faults)
            ):
                new.rolling_out[game.id] = model
        return new

    def _live(
        self,
        game: AnyGame,
        version: int,
        pointers: Pointers,
        loaded: tuple[Model | None, ...],
        faults: dict[str, str],
    ) -> Model | None:
        for model in filter(None, loaded):
            if (model.version, model.digest) == (version, pointers.digests[game.id, version]):
                return model
        try:
            return self._load(game, version)
        except BestmoveError as error:
            failure = f"Cannot load version {version} of {game.id}."
            faults[f"{failure} {error}"] = f"{failure} {explain(error)}"
            return None

    def _without_model(self, pointers: Pointers) -> dict[str, str]:
        """The games that are not built in and have no active model, or one for other rules."""
        causes = {}
        for game in (game for game in all_games() if not game.built_in):
            try:
                if not (version := pointers.aliases.get((game.id, ACTIVE))):
                    raise unknown_model(game, ACTIVE)
                require_fit(game, self._registry.record(game, version))
            except UnknownModel as error:
                causes[game.id] = str(error)
        return causes

    def _remember(self, old: Serving, new: Serving, as_of: float) -> None:
        if not self._last_live or new == old:
            return
        for game_id in old.active | new.active:
            before, after = (
                [s.active.get(game_id), s.rolling_out.get(game_id)] for s in (old, new)
            )
            if after != before:
                kept = [each and (each.version, each.digest, each.content) for each in after]
                self._last_live.keep(game_id, as_of, kept)
        self._last_live.keep(POINTERS, as_of, (new.pointers, new.without_model))

    def _recall(self) -> Serving:
        """What this server's other workers last served."""
        if not self._last_live or not (known := self._last_live.recall(POINTERS)):
            return Serving()
        serving = Serving(0, *known)
        for game in all_games():
            active, trial = self._last_live.recall(game.id) or (None, None)
            if active:
                serving.active[game.id] = load(game, *active)
            if trial and game.id in serving.pointers.rollouts:
                serving.rolling_out[game.id] = load(game, *trial)
        return serving

    def _poll(self, caught_up: Event) -> None:
        while True:
            try:
                self.refresh()
            except Exception:  # were this thread to die, the worker would never switch again
                log.exception("Cannot follow the registry")
            caught_up.set()
            sleep(POLL_SECONDS)

    def _spare(self, game: AnyGame, reference: int | str) -> Model:
        record = self._registry.record(game, reference)
        model = self._spares.get(key := (game.id, record.digest))
        if model is None or model.version != record.version:
            self._spares.make_room(record.size)
            self._spares.put(key, model := self._load(game, record.version))
        return model

    def _load(self, game: AnyGame, reference: int | str) -> Model:
        try:
            record, content = self._registry.fetch(game, reference)
            require_fit(game, record)
            return load(game, record.version, record.digest, content)
        except InvalidModel:
            metrics.FAILED_LOADS.labels(game.id).inc()
            raise
