"""What switches and pushes cost the players: two servers of two workers, PostgreSQL and Redis."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.page import Row, spread
from benchmarks.speed.wrk import Load, Request, loading
from bestmove_registry.auth.scopes import Scope
from tests.databases import open_registry, postgres_server
from tests.onnx_models import perfect
from tests.processes import Service, bearer, eventually, free_port, redis_server, serving

AT = "/models/tic-tac-toe"
CACHED = [Request(f"/best-move?game=tic-tac-toe&seed={seed}") for seed in range(50)]


def served(service: httpx.Client) -> list[int | None]:
    return [each["serving"].get("tic-tac-toe") for each in service.get("/status").json()["workers"]]


def push(service: httpx.Client, number: int) -> None:
    service.post(AT, content=perfect(number), timeout=300).raise_for_status()


def switch(service: httpx.Client, version: int) -> None:
    service.put(f"{AT}/aliases/active", json={"version": version}).raise_for_status()
    eventually(lambda: served(service) == [version] * 4)


def roll_out(service: httpx.Client, percent: int | None) -> None:
    """None stops it. The players then have two seconds of it."""
    asked = {"json": {"version": 2, "percent": percent}} if percent is not None else {}
    service.request("PUT" if asked else "DELETE", f"{AT}/rollout", **asked).raise_for_status()
    time.sleep(2)


def under_load(
    services: Sequence[Service], steps: Sequence[Callable[[], None]]
) -> tuple[list[Load], list[float]]:
    """What each server answered, and the seconds that each step took."""
    seconds = []
    with ExitStack() as stack:
        loads = [stack.enter_context(loading(each.port, CACHED, 8)) for each in services]
        for step in steps:
            started = time.monotonic()
            step()
            seconds.append(time.monotonic() - started)
    return loads, seconds


def switches_and_pushes() -> Iterator[Row]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory()))
        url = stack.enter_context(postgres_server()).new_database()
        token = open_registry(url).tokens.create("ops", [Scope.OPERATE])
        redis = stack.enter_context(redis_server(home, free_port()))
        log = stack.enter_context((home / "log").open("w"))
        start = partial(
            serving, home, 2, stderr=log, BESTMOVE_REGISTRY=url, BESTMOVE_REDIS_URL=redis.url
        )
        services = [stack.enter_context(start()) for _ in range(2)]
        services[0].headers = bearer(token)
        push(services[0], 2)
        cases = {
            "nothing": [partial(time.sleep, 10)],
            "20 switches": [partial(switch, services[0], version) for version in (2, 1) * 10],
            "a rollout to 0, 10, 50 and 100%, stopped": [
                partial(roll_out, services[0], percent) for percent in (0, 10, 50, 100, None)
            ],
            "3 pushes": [partial(push, services[0], number) for number in (3, 4, 5)],
        }
        rows = {case: under_load(services, steps) for case, steps in cases.items()}

    rates = {case: sum(each.rate for each in loads) for case, (loads, _) in rows.items()}
    for case, (loads, seconds) in rows.items():
        yield {
            "meanwhile": case,
            "requests/s": f"{rates[case]:,.0f}",
            "ratio to nothing": f"{rates[case] / rates['nothing']:.2f}",
            "requests": f"{sum(each.requests for each in loads):,}",
            "failed": str(sum(each.failed for each in loads)),
            "each took, s": "" if case == "nothing" else spread(seconds, ".2f"),
        }
