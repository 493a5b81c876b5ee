"""The starters of the six solitaire boards."""

from collections.abc import Iterator
from itertools import islice
from statistics import median
from time import process_time

from benchmarks.page import Row, count
from bestmove import best_move, load_network
from bestmove.games.solitaire.boards import BOARDS
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.making.backward import sample
from bestmove.starters import starter

GAMES = [Solitaire(board) for board in BOARDS]
POSITIONS = 200


def starters() -> Iterator[Row]:
    for game in GAMES:
        network, shipped = load_network(game), starter(game)
        solved, milliseconds = [], []
        for state in [game.opening, *(state for state, _ in islice(sample(game, 0), POSITIONS))]:
            started = process_time()
            line = best_move(network, state).line
            milliseconds.append(1000 * (process_time() - started))
            solved.append(game.replay(state, line) in game.solutions)
        yield {
            "game": f"`{game.id}`",
            "opening": f"solved in {milliseconds[0]:.0f} ms" if solved[0] else "not solved",
            "backward play": count(solved[1:]),
            "median ms": f"{median(milliseconds[1:]):.2f}",
            "exam, alone": f"{shipped.grade['alone']:.1%}",
            "size": f"{len(shipped.model) / 1000:.0f} KB",
            "training, CPU-s": f"{shipped.card['training']['cpu_seconds']:,.0f}",
        }
