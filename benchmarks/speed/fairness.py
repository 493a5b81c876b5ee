"""What a player gets from one worker while other requests crowd it, beside the last release."""

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import count, product
from pathlib import Path
from random import Random
from statistics import median
from time import monotonic, sleep

import orjson

from benchmarks.page import Row
from benchmarks.speed.contenders import LOGGING, RELEASE
from benchmarks.speed.wrk import Request, loading
from bestmove import find_game
from tests.positions import CHESS
from tests.processes import Service

SECONDS, CROWD_SECONDS = 5, 12
PLAYER, OTHER = "192.0.2.1", "192.0.2.2"
BOTH = [replace(each, workers=1) for each in (RELEASE, LOGGING)]
LARGEST = f"game=chess&budget={CHESS.budget.max}"
OPERA = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5"

seeds = count()  # each makes a request a new one


def _move(query: str = "game=chess", client: str = PLAYER) -> Request:
    return Request(f"/best-move?{query}&seed={next(seeds)}", client=client)


def _review(client: str = PLAYER, **fields: object) -> Request:
    asked = {"game": "chess", "history": OPERA, "budget": 33_000 + next(seeds) % 1000}
    return Request("/review", orjson.dumps(asked | fields), client)


def shares() -> Iterator[Row]:
    crowds = {
        "nothing": (0, "", OTHER),
        "another client's 200 default moves": (200, "game=chess", OTHER),
        "another client's 200 at the largest budget": (200, LARGEST, OTHER),
        "the same client's 6 at level `hard`": (6, "game=chess&level=hard", PLAYER),
        "the same client's 2 at the largest budget": (2, LARGEST, PLAYER),
    }
    rows = {name: {"meanwhile": name} for name in crowds}
    for contender in BOTH:
        version = "now" if contender.name == LOGGING.name else contender.name
        for name, (connections, query, client) in crowds.items():
            crowd = [_move(query, client) for _ in range(20_000)]
            with (
                contender.running() as (service, _),
                loading(service.port, crowd, connections) if connections else nullcontext(),
            ):
                sleep(1)
                for kind, ask in (("a move", _move), ("a review", _review)):
                    rows[name][f"{kind}, {version}"] = _ask_in_turn(service, ask)
    yield from rows.values()


def _ask_in_turn(service: Service, ask: Callable[[], Request]) -> str:
    replies, end = [], monotonic() + SECONDS
    while monotonic() < end:
        replies.append(ask().send(service))
    times = [1000 * each.elapsed.total_seconds() for each in replies if each.is_success]
    answered = f"{len(times)} of {len(replies)}"
    return f"{answered}, {median(times):,.0f} ms, at most {max(times):,.0f}" if times else answered


def peak_memory() -> Iterator[Row]:
    hard = f"game=solitaire-wiegleb&state={_hard_position()}"
    kinds: dict[str, list[Callable[[str], Request]]] = {
        "chess at the largest budget": [lambda client: _move(LARGEST, client)],
        "Wiegleb solitaire: default, largest and reviews": [
            lambda client: _move(hard, client),
            lambda client: _move(f"{hard}&budget=5000000", client),
            lambda client: _review(
                client,
                game="solitaire-wiegleb",
                state=_hard_position(),
                history=[],
                budget=5_000_000 - next(seeds) % 10_000,
            ),
        ],
    }
    for name, asks in kinds.items():
        row = {"128 searches at once, from as many clients": name}
        for contender in BOTH:
            crowd = [ask(f"10.0.{n // 250}.{n % 250}") for n, ask in product(range(9000), asks)]
            with contender.running() as (service, _), loading(service.port, crowd, 128):
                sleep(CROWD_SECONDS)
                status = Path(f"/proc/{service.workers()[0]}/status").read_text()
            peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024
            row[f"MB, {'now' if contender.name == LOGGING.name else contender.name}"] = f"{peak:,}"
        yield row


def _hard_position() -> str:
    """One that the largest budget does not decide, so that its tables fill."""
    game, rng = find_game("solitaire-wiegleb"), Random(0)
    state = game.opening
    for _ in range(9):
        state = game.apply(state, rng.choice(game.actions(state)))
    return game.write(state)
