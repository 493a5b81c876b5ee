"""A model that is ready to play, and those that a worker keeps beside the live ones."""

import gc
import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic, sleep, thread_time
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bestmove.games.game import AnyGame
from bestmove.network.runtime import Network
from bestmove_registry.errors import Overloaded
from bestmove_service.telemetry import metrics

SLOW_SECONDS = 0.002  # for a batch of WARM_ROWS
WARM_ROWS = 16
SPARE_BYTES = 160 * 2**20  # room for one model of the largest size
ROOM_SECONDS = 5
COPIES, SESSION_BYTES = 2, 4 * 2**20  # a loaded model takes COPIES times its file, plus this


@dataclass(frozen=True)
class Model:
    version: int
    digest: str
    content: bytes = field(compare=False, repr=False)  # ONNX Runtime holds on to these anyway
    network: Network[Any, Any]
    slow: bool  # too slow to be run on the event loop


def load(game: AnyGame, version: int, digest: str, content: bytes) -> Model:
    metrics.open_series(game.id, version)
    network = metrics.WatchedNetwork(game, content)
    return Model(version, digest, content, network, slow=_warm(network) > SLOW_SECONDS)


def _warm(network: Network[Any, Any]) -> float:
    """Warm a network up, and time one batch. It counts CPU time, so that load does not skew it."""
    batch = [network.game.opening] * WARM_ROWS
    network.evaluate(batch)
    started = thread_time()
    network.evaluate(batch)
    return thread_time() - started


class Spares:
    """The versions that clients have asked for most recently, up to a size.

    An evicted model counts towards that size for as long as a search still holds it.
    """

    def __init__(self) -> None:
        self._recent: LRUCache[Hashable, Model] = LRUCache(math.inf)
        self._alive: WeakValueDictionary[Hashable, Model] = WeakValueDictionary()
        self._lock = Lock()

    def get(self, key: Hashable) -> Model | None:
        with self._lock:
            if model := self._alive.get(key):
                self._recent[key] = model
            return model

    def put(self, key: Hashable, model: Model) -> None:
        with self._lock:
            self._recent[key] = self._alive[key] = model

    def make_room(self, size: int) -> None:
        """Evict models until a file of `size` bytes fits. It may block, so use one thread."""
        deadline = monotonic() + ROOM_SECONDS
        while _footprint([size, *self._sizes()]) > SPARE_BYTES:
            with self._lock:
                evicted = self._recent.popitem()[0] if self._recent else None
            if evicted is None:
                if monotonic() > deadline:
                    raise Overloaded("Other versions fill this worker's memory. Try again shortly.")
                sleep(ROOM_SECONDS / 50)
            if evicted is None or evicted in self._alive:
                gc.collect()  # a finished request's garbage may be all that holds one

    def _sizes(self) -> list[int]:
        with self._lock:
            return [len(model.content) for model in self._alive.values()]


def _footprint(sizes: list[int]) -> int:
    return sum(COPIES * size + SESSION_BYTES for size in sizes)
