"""How many reports one replica stores, and what they cost switches and cached replies."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import orjson

from benchmarks.page import Row, spread
from benchmarks.speed.switching import AT, CACHED, push
from benchmarks.speed.wrk import Request, load, loading, warm
from bestmove_registry.auth.scopes import Scope
from tests.databases import open_registry, postgres_server
from tests.processes import Service, bearer, serving

SECONDS = 5
ROUNDS, ROUND_SECONDS = 5, 2
FORCED = {"version": 2, "force": True, "reason": "each round stops its rollout, which bars it"}
GAME = {"game": "tic-tac-toe", "history": [0, 4, 1, 2, 3, 6], "player": "o"}


def reports() -> Iterator[Row]:
    with postgres_server() as postgres:
        for name in ("SQLite", "PostgreSQL"):
            with TemporaryDirectory() as home:
                location = Path(home, "r.sqlite") if name == "SQLite" else postgres.new_database()
                yield {"registry": name, **_measure(Path(home), location)}


def _measure(home: Path, location: Path | str) -> Row:
    registry = open_registry(location)
    token = registry.tokens.create("ops", [Scope.OPERATE])
    bodies = (GAME | {"seed": seed, "model": 1 + seed % 2} for seed in range(100_000))
    requests = [Request("/outcomes", orjson.dumps(body), token=token) for body in bodies]
    with ExitStack() as stack:
        log = stack.enter_context((home / "log").open("w"))
        service = stack.enter_context(serving(home, 2, stderr=log, BESTMOVE_REGISTRY=location))
        service.headers = bearer(token)
        push(service, 2)
        ratios = [_cached_ratio(service) for _ in range(ROUNDS)]
        service.put(f"{AT}/rollout", json=FORCED | {"percent": 50}).raise_for_status()
        with loading(service.port, requests) as run:
            switches, end = [], monotonic() + SECONDS
            while monotonic() < end:
                reply = service.put(f"{AT}/aliases/canary", json={"version": 1 + len(switches) % 2})
                switches.append(1000 * reply.raise_for_status().elapsed.total_seconds())
                sleep(0.2)
        results = service.get(f"{AT}/rollout").json()["results"]
    assert sum(each["games"] for each in results) >= run.requests, "a report was lost"
    return {
        "reports/s": f"{run.rate:,.0f}",
        "p99, ms": f"{run.p99:.0f}",
        "failed": str(run.failed),
        "moving an alias meanwhile, ms": spread(switches, ".0f"),
        "cached replies in an automatic rollout, as a ratio to none": spread(ratios, ".2f"),
    }


def _cached_ratio(service: Service) -> float:
    """The rate of cached replies in an automatic rollout, over their rate just before it."""
    before = _cached_rate(service)
    service.put(f"{AT}/rollout", json=FORCED | {"auto": True}).raise_for_status()
    during = _cached_rate(service)
    service.delete(f"{AT}/rollout").raise_for_status()
    return during / before


def _cached_rate(service: Service) -> float:
    sleep(1)  # for both workers to follow the change
    warm(service.port, CACHED)
    return load(service.port, CACHED, ROUND_SECONDS).rate
