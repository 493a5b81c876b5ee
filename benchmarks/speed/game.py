"""Whole solitaire games through `/best-move` and `/step`, as Redis works and fails."""

import signal
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.page import Row, spread
from benchmarks.speed.positions import GAME, NETWORK, fresh
from bestmove import best_move
from tests.processes import Service, free_port, redis_server, serving

GAMES = 20


def play(service: Service, start: int) -> float:
    """The milliseconds from this position to a solved board."""
    position, started = {"state": GAME.write(start), "done": False}, perf_counter()
    while not position["done"]:
        asked = {"game": GAME.id, "state": position["state"]}
        action = service.post("/best-move", json=asked).raise_for_status().json()["action"]
        position = service.post("/step", json=asked | {"action": action}).raise_for_status().json()
    assert position["outcome"] == "solved"
    return 1000 * (perf_counter() - started)


def whole_games() -> Iterator[Row]:
    opened = fresh(2 * GAMES, range(4, 5))
    starts = [state for state in opened if best_move(NETWORK, state).proven == "win"][:GAMES]
    times: dict[tuple[str, str], list[float]] = {}
    with TemporaryDirectory() as folder, redis_server(Path(folder), free_port()) as redis:

        def new_server(fate: str, *cases: str) -> None:
            url = "" if fate == "none" else redis.url
            with serving(folder, BESTMOVE_REDIS_URL=url, BESTMOVE_LOG_LEVEL="error") as service:
                for case in cases:
                    times[fate, case] = [play(service, start) for start in starts]

        new_server("none", "for the first time", "again")
        new_server("up", "for the first time", "again")
        new_server("up", "on another server")
        for fate, cause in {"frozen": signal.SIGSTOP, "stopped": signal.SIGKILL}.items():
            redis.send_signal(cause)
            new_server(fate, "for the first time")
    baseline = median(times["none", "for the first time"])
    for (fate, case), each in times.items():
        yield {
            "Redis": fate,
            "played": case,
            "ms a game": spread(each, ".0f"),
            "ratio to the first row": f"{median(each) / baseline:.2f}",
        }
