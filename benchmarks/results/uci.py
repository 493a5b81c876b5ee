"""Whether `bestmove uci` keeps to its clock, under python-chess's engine client."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import chess
from chess.engine import Limit, SimpleEngine

from benchmarks.page import Row
from benchmarks.results.matches import tally
from bestmove.matches.uci import find_engine

GAMES, SECONDS, INCREMENT = 100, 10, 0.1
RIVAL_ELO, RIVAL_LIMIT = 2000, Limit(time=0.01)


def on_the_clock() -> Iterator[Row]:
    """The client raises an error for an illegal move."""
    command = [str(Path(sys.executable).with_name("bestmove")), "uci"]
    with (
        TemporaryDirectory() as home,
        SimpleEngine.popen_uci(
            command, timeout=60, env=os.environ | {"BESTMOVE_HOME": home}
        ) as ours,
        SimpleEngine.popen_uci(find_engine("stockfish")) as rival,
    ):
        rival.configure({"UCI_LimitStrength": True, "UCI_Elo": RIVAL_ELO})
        scores, moves, least = zip(*(_play(ours, rival, n) for n in range(GAMES)), strict=True)
    yield {
        "our moves": f"{sum(moves):,}",
        "losses on time": str(sum(each < 0 for each in least)),
        "least time left": f"{min(least):.2f} s",
        **tally(list(scores)),
    }


def _play(ours: SimpleEngine, rival: SimpleEngine, number: int) -> tuple[float, int, float]:
    """Our score, how many moves we made, and the least that our clock showed."""
    board, side = chess.Board(), number % 2 == 0
    clock = least = SECONDS
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        if board.turn != side:
            board.push(rival.play(board, RIVAL_LIMIT, game=number).move)
            continue
        limit = Limit(
            white_clock=clock, black_clock=clock, white_inc=INCREMENT, black_inc=INCREMENT
        )
        started = monotonic()
        board.push(ours.play(board, limit, game=number).move)
        clock -= monotonic() - started
        least, clock = min(least, clock), clock + INCREMENT
    score = float(board.turn != side) if board.is_checkmate() else 0.5
    return score, (board.ply() + side) // 2, least
