"""Searches share a real worker. These tests compare the order of events, and no times."""

import select
import socket
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from time import sleep

from bestmove import best_move, load_network
from bestmove_service.inference.searches import TURNS
from tests.positions import CHESS
from tests.processes import eventually, serving

LONG = "game=chess&movetime=10000"
CROWD, PLAYER = "192.0.2.1", {"X-Forwarded-For": "192.0.2.2"}


def ask(stack, service, query, headers=""):
    connection = stack.enter_context(service.connect())
    head = f"GET /best-move?{query} HTTP/1.1\r\nHost: x\r\n{headers}\r\n"
    connection.sendall(head.encode())
    return connection


def answered(connections):
    """The replies that have come so far."""
    poll = select.poll()
    for each in connections:
        poll.register(each, select.POLLIN)
    ready = dict(poll.poll(0))
    return [each.recv(9999, socket.MSG_PEEK) for each in connections if each.fileno() in ready]


def statuses(connections):
    return Counter(int(reply.split()[1]) for reply in answered(connections))


def running_threads(pid):
    stats = [
        each.read_text().rpartition(")")[2] for each in Path(f"/proc/{pid}/task").glob("*/stat")
    ]
    return sum(each.split()[0] == "R" for each in stats)


def test_short_searches_and_reviews_pass_long_ones_which_stop_when_their_clients_leave(live):
    [worker] = live.workers()
    with ExitStack() as stack:
        long = [ask(stack, live, f"{LONG}&seed={n}") for n in range(TURNS)]
        eventually(lambda: running_threads(worker) >= TURNS)  # no turn is free
        for query in ("game=solitaire&history=7&seed=99", "game=chess&history=a3&seed=99"):
            assert live.get(f"/best-move?{query}").json()["truncated"] is False
        review = live.post("/review", json={"game": "chess", "history": "e4 e5 Qh5 Ke7"})
        assert review.json()["truncated"] is False
        assert answered(long) == []
    eventually(lambda: not any(running_threads(worker) or sleep(0.01) for _ in range(5)), seconds=5)


def test_a_client_with_too_many_searches_gives_way_and_is_refused_early(tmp_path):
    """The queue is patient, so that it stays full until the test lets its line be judged."""
    program = """
import pathlib, bestmove_service.inference.searches as searches
from bestmove_cli.main import main
searches.MAX_SEARCHES, too_slow = 24, searches._too_slow
searches._too_slow = lambda *line: pathlib.Path("judge").exists() and too_slow(*line)
main()
"""
    command = [sys.executable, "-c", program, "serve"]
    with serving(tmp_path, command=command) as service, ExitStack() as stack:
        # A header with underscores must not pass for the proxy's.
        headers = (
            f"X-Forwarded-For: {CROWD}\r\nX_Forwarded_For: 10.0.0.{n}\r\n" for n in range(30)
        )
        crowd = [ask(stack, service, f"{LONG}&seed={n}", h) for n, h in enumerate(headers)]
        eventually(lambda: statuses(crowd) == {503: 6})  # it is alone, and fills the worker
        for query in ("game=chess", "game=chess&budget=150000"):
            assert service.get(f"/best-move?{query}", headers=PLAYER).json()["truncated"] is False
        [gave_way] = [each for each in answered(crowd) if b" 429 " in each]
        assert b"retry-after: 1" in gave_way
        (tmp_path / "judge").touch()
        eventually(lambda: statuses(crowd)[503] == 29 - TURNS)
        assert statuses(crowd)[200] == 0  # those that have a table are still searching


def test_a_search_that_had_to_wait_for_a_table_gives_the_same_answer(live):
    network = load_network(CHESS)
    with ExitStack() as stack:
        crowd = [ask(stack, live, f"game=chess&budget={30_000 + n}") for n in range(4 * TURNS)]
        eventually(lambda: statuses(crowd) == {200: len(crowd)})
    for budget in range(30_000, 30_000 + len(crowd)):
        served = live.get(f"/best-move?game=chess&budget={budget}").json()
        alone = best_move(network, CHESS.opening, budget=budget)
        assert (served["line"], served["nodes"]) == (list(alone.line), alone.nodes)
