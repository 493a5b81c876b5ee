"""What cached answers and `/healthz` take while other clients strain a server of two workers."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import islice
from threading import Event, Thread
from time import sleep

from benchmarks.page import Row
from benchmarks.speed import usage
from benchmarks.speed.contenders import LOGGING, by_get
from benchmarks.speed.positions import fresh
from benchmarks.speed.wrk import Request, load, loading, warm
from tests.positions import CHESS
from tests.processes import Service

SECONDS = 8
SLOW_CLIENTS = 200
DISTINCT, STEPS = 300_000, 3


@contextmanager
def slow_clients(service: Service) -> Iterator[None]:
    """A third each: trickling their headers, trickling a body, and reading no reply."""
    starts = [
        b"GET /games HTTP/1.1\r\nHost: localhost\r\nX-Slow: ",
        Request("/best-move", b" " * 9000).wire()[:-8000],
        Request("/openapi.yaml").wire() * 20,
    ]
    with ExitStack() as stack:
        sockets = [stack.enter_context(service.connect()) for _ in range(SLOW_CLIENTS)]
        for number, each in enumerate(sockets):
            each.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            each.sendall(starts[number % len(starts)])

        def trickle() -> None:
            while not over.wait(0.5):
                for each in sockets:
                    with suppress(OSError):
                        each.send(b"a")

        over = Event()
        Thread(target=trickle).start()
        stack.callback(over.set)
        sleep(3)  # to fill the deaf clients' buffers takes 1,320 replies, which is load of its own
        yield


@contextmanager
def longest_searches(service: Service) -> Iterator[None]:
    """Chess at its largest budget; a seed makes each request a new one."""
    path = f"/best-move?game=chess&budget={CHESS.budget.max}"
    searches = [Request(f"{path}&seed={seed}") for seed in range(500)]
    with loading(service.port, searches, connections=6):
        sleep(1)
        yield


def beside_others() -> Iterator[Row]:
    asked = {"cached": list(map(by_get, fresh(1000))), "`/healthz`": [Request("/healthz")]}
    strains = {
        "nothing": nullcontext,
        f"{SLOW_CLIENTS} slow clients": slow_clients,
        "searches at the largest budget": longest_searches,
    }
    with LOGGING.running() as (service, _):
        warm(service.port, asked["cached"])
        baselines: dict[str, float] = {}
        for name, strain in strains.items():
            with strain(service):
                runs = {kind: load(service.port, each, SECONDS) for kind, each in asked.items()}
            for kind, run in runs.items():
                yield {
                    "meanwhile": name,
                    "request": kind,
                    "requests/s": f"{run.rate:,.0f}",
                    "ratio to nothing": f"{run.rate / baselines.setdefault(kind, run.rate):.2f}",
                    "p99, ms": f"{run.p99:.1f}",
                    "failed": str(run.failed),
                }


def memory() -> Iterator[Row]:
    """Each step has more positions than it will use, so that none is asked twice."""
    share = DISTINCT // STEPS
    positions = iter(fresh(DISTINCT * 3 // 2))
    with LOGGING.running() as (service, _):
        row = {"distinct requests": "memory, MB", "0": f"{usage.megabytes(service):.0f}"}
        for step in range(1, STEPS + 1):
            with loading(service.port, map(by_get, islice(positions, share * 3 // 2))):
                while usage.misses(service) < step * share:
                    sleep(0.5)
            row[f"{step * share:,}"] = f"{usage.megabytes(service):.0f}"
        yield row
