"""Searches share a real worker. These tests compare the order of events, and no times."""

import select
from contextlib import ExitStack
from pathlib import Path
from time import sleep

from bestmove_service.inference.searches import TURNS
from tests.processes import eventually


def ask(stack, service, query):
    connection = stack.enter_context(service.connect())
    connection.sendall(f"GET /best-move?{query} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    return connection


def running_threads(pid):
    stats = [
        each.read_text().rpartition(")")[2] for each in Path(f"/proc/{pid}/task").glob("*/stat")
    ]
    return sum(each.split()[0] == "R" for each in stats)


def test_short_searches_pass_long_ones_which_stop_when_their_clients_leave(live):
    [worker] = live.workers()
    with ExitStack() as stack:
        long = [ask(stack, live, f"game=chess&movetime=10000&seed={n}") for n in range(TURNS)]
        eventually(lambda: running_threads(worker) >= TURNS)  # no turn is free
        for query in ("game=solitaire&history=7&seed=99", "game=chess&history=a3&seed=99"):
            assert live.get(f"/best-move?{query}").json()["truncated"] is False
        assert select.select(long, [], [], 0)[0] == []
    eventually(lambda: not any(running_threads(worker) or sleep(0.01) for _ in range(5)), seconds=5)
