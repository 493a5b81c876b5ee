"""What switches and pushes cost the players: two servers of two workers, PostgreSQL and Redis.

wrk keeps 8 connections to each server busy with one cached request, first undisturbed, then
through 20 switches, then through pushes. A switch is timed from its request until `/status` shows
that all four workers serve the version.
"""

import re
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from bestmove_registry.scopes import Scope
from tests.databases import open_registry, postgres_server
from tests.onnx_models import perfect
from tests.processes import bearer, eventually, free_port, program, redis_server, serving

AT = "/models/tic-tac-toe"


def served(service: httpx.Client) -> list[int | None]:
    return [each["serving"].get("tic-tac-toe") for each in service.get("/status").json()["workers"]]


def push(service: httpx.Client, number: int) -> None:
    service.post(AT, content=perfect(number), timeout=300).raise_for_status()


def switch(service: httpx.Client, version: int) -> None:
    service.put(f"{AT}/aliases/active", json={"version": version}).raise_for_status()
    eventually(lambda: served(service) == [version] * 4)


def under_load(
    services: Sequence[httpx.Client], steps: Sequence[Callable[[], None]]
) -> tuple[float, str]:
    """Requests a second, and the rest of a row of the table."""
    command = [program("wrk"), "-t1", "-c8", "-d1h"]
    players = [
        subprocess.Popen(
            [*command, f"{each.base_url}/best-move?game=tic-tac-toe"],
            stdout=subprocess.PIPE,
            text=True,
        )
        for each in services
    ]
    seconds = []
    try:
        for step in steps:
            started = time.monotonic()
            step()
            seconds.append(time.monotonic() - started)
    finally:
        for player in players:
            player.send_signal(signal.SIGINT)
    report = "".join(player.communicate()[0] for player in players)

    def total(pattern: str) -> float:
        return sum(map(float, re.findall(pattern, report)))

    requests = total(r"(\d+) requests in")
    failed = total(r"(?:connect|read|write|timeout|3xx responses:) (\d+)")
    times = f"{statistics.median(seconds):.2f} | {max(seconds):.2f}"
    return total(r"Requests/sec: +([\d.]+)"), f"{requests:,.0f} | {failed:.0f} | {times}"


def main() -> None:
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory()))
        url = stack.enter_context(postgres_server()).new_database()
        redis = stack.enter_context(redis_server(home, free_port()))
        log = stack.enter_context((home / "log").open("w"))
        start = partial(
            serving, home, 2, stderr=log, BESTMOVE_REGISTRY=url, BESTMOVE_REDIS_URL=redis.url
        )
        services = [stack.enter_context(start()) for _ in range(2)]
        services[0].headers = bearer(open_registry(url).tokens.create("ops", [Scope.OPERATE]))
        push(services[0], 2)
        cases = {
            "undisturbed, 10 s": [partial(time.sleep, 10)],
            "20 switches": [partial(switch, services[0], version) for version in (2, 1) * 10],
            "3 pushes": [partial(push, services[0], number) for number in (3, 4, 5)],
        }
        rows = {case: under_load(services, steps) for case, steps in cases.items()}

    baseline, _ = rows["undisturbed, 10 s"]
    print(
        "| case | requests/s | ratio | requests | failed | median s | slowest s |\n|" + " --- |" * 7
    )
    for case, (rate, rest) in rows.items():
        print(f"| {case} | {rate:,.0f} | {rate / baseline:.2f} | {rest} |")


if __name__ == "__main__":
    main()
