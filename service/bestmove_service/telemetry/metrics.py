"""What Prometheus scrapes. No label holds a client's text."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    values,
)
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead
from prometheus_client.registry import Collector

from bestmove.games.interface.rules import A, S
from bestmove.network.runtime import Network
from bestmove.search.levels import LEVELS
from bestmove_registry.ledger.reports import RESULTS, Report

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
FOLDER = "PROMETHEUS_MULTIPROC_DIR"
BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

# Each has labels, so none stores a value until it is used, which is after `share`.
OURS = CollectorRegistry()
REQUESTS = Counter(
    "bestmove_requests_total", "Requests answered.", ["route", "method", "status"], registry=OURS
)
LATENCY = Histogram(
    "bestmove_request_duration_seconds",
    "From a request's headers to its reply.",
    ["route"],
    buckets=BUCKETS,
    registry=OURS,
)
HITS = Counter("bestmove_cache_hits_total", "Play replies from a cache.", ["tier"], registry=OURS)
MISSES = Counter(
    "bestmove_cache_misses_total", "Play replies that were worked out.", ["route"], registry=OURS
)
SERVING = Gauge(
    "bestmove_serving_workers",
    "Workers that serve this version as the active one.",
    ["game", "version"],
    multiprocess_mode="livesum",
    registry=OURS,
)
FAILED_LOADS = Counter(
    "bestmove_failed_loads_total",
    "Tries to load a stored model that failed.",
    ["game"],
    registry=OURS,
)
NOT_FINITE = Counter(
    "bestmove_non_finite_outputs_total",
    "Positions for which a model gave NaN or infinity in play.",
    ["game"],
    registry=OURS,
)
MOVES = Counter(
    "bestmove_moves_total",
    "Replies from /best-move, cached ones too.",
    ["game", "version", "result"],
    registry=OURS,
)
GAMES = Counter(
    "bestmove_games_total",
    "Finished games that frontends reported, by the engine's result.",
    ["game", "version", "level", "result"],
    registry=OURS,
)
SEARCH_SECONDS = Histogram(
    "bestmove_search_duration_seconds",
    "The time that a search ran, without its waits.",
    ["game", "version"],
    buckets=BUCKETS,
    registry=OURS,
)
WEBHOOK_TRIES = Counter(
    "bestmove_webhook_tries_total", "Tries to post an event.", ["result"], registry=OURS
)


@cache  # it has no label, so it stores a value as soon as it is made
def searches_waiting() -> Gauge:
    return Gauge(
        "bestmove_searches_waiting",
        "Searches that wait for a turn.",
        multiprocess_mode="livesum",
        registry=OURS,
    )


def share(folder: Path) -> None:
    """Keep each worker's values in a file in this folder, so that any worker can sum them all."""
    os.environ[FOLDER] = str(folder)
    values.ValueClass = values.get_value_class()  # type: ignore[no-untyped-call]


def forget_gauges(folder: Path, pid: int) -> None:
    """Take a dead worker out of the gauges. Its counts stay in the sums."""
    mark_process_dead(pid, str(folder))  # type: ignore[no-untyped-call]


def scrape() -> bytes:
    searches_waiting()
    if FOLDER in os.environ:
        return generate_latest(MultiProcessCollector(None))  # type: ignore[no-untyped-call]
    return generate_latest(OURS)


class Health(Collector):
    """What the worker that is scraped finds now. Unlike the other metrics, it is not summed."""

    def __init__(self, registry_up: bool, redis_up: bool | None) -> None:
        self._registry_up, self._redis_up = registry_up, redis_up

    def collect(self) -> Iterator[Metric]:
        meaning = "Whether the registry can be read and written."
        yield GaugeMetricFamily("bestmove_registry_up", meaning, self._registry_up)
        if self._redis_up is not None:
            meaning = "Whether Redis takes the cache's entries."
            yield GaugeMetricFamily("bestmove_redis_up", meaning, self._redis_up)


@cache
def moves(game: str, version: int, truncated: bool) -> Counter:
    return MOVES.labels(game, version, "truncated" if truncated else "complete")


@cache
def search_seconds(game: str, version: int) -> Histogram:
    return SEARCH_SECONDS.labels(game, version)


def note_game(report: Report) -> None:
    open_series(report.game, report.version)
    GAMES.labels(report.game, report.version, report.level, report.result).inc()


@cache
def open_series(game: str, version: int) -> None:
    """Start a version's counts at 0, since Prometheus sees no increase in a series' first value."""
    for level, result in product(LEVELS, RESULTS):
        GAMES.labels(game, version, level, result)
    for truncated in (False, True):
        moves(game, version, truncated)


def note_request(route: str, method: str, status: int, tier: str | None, seconds: float) -> None:
    """`tier` is `memory`, `redis` or `miss` for a play reply."""
    latency, counters = _series(route, method, status, tier)
    latency.observe(seconds)
    for counter in counters:
        counter.inc()


@cache  # looking up the labels costs more than counting
def _series(
    route: str, method: str, status: int, tier: str | None
) -> tuple[Histogram, list[Counter]]:
    counters = [REQUESTS.labels(route, method, status)]
    if tier:
        counters.append(MISSES.labels(route) if tier == "miss" else HITS.labels(tier))
    return LATENCY.labels(route), counters


def note_serving(before: Mapping[str, int], after: Mapping[str, int]) -> None:
    for game, version in before.items() - after.items():
        SERVING.labels(game, version).set(0)
    for game, version in after.items():
        SERVING.labels(game, version).set(1)
        for counter in (FAILED_LOADS, NOT_FINITE):
            counter.labels(game)  # an alert on an increase needs to have seen the zero


class WatchedNetwork(Network[S, A]):
    def evaluate(self, states: Sequence[S]) -> NDArray[np.float64]:
        outputs = super().evaluate(states)
        if not math.isfinite(sum(outputs.tolist())):
            NOT_FINITE.labels(self.game.id).inc(int(np.count_nonzero(~np.isfinite(outputs))))
        return outputs
