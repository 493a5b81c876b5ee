"""Whether values are winning chances: in checkers by the games' results, in chess by Stockfish."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from benchmarks.page import Row
from benchmarks.results.chess_reviews import judged_games
from bestmove import best_move, load_network
from bestmove.matches.openings import openings
from tests.positions import CHECKERS, CHESS

GAMES, BUDGET = 200, 2000
BANDS = (0.55, 0.65, 0.75, 0.85, 0.95)


def calibration() -> Iterator[Row]:
    yield {"game": "`chess`", **_by_band(_beside_stockfish())}
    yield {"game": "`checkers`", **_by_band(_beside_results())}


def _by_band(pairs: Iterable[tuple[float, float]]) -> Row:
    """For the positions where we give the leader about each chance, the mean of the true ones."""
    found = defaultdict(list)
    for ours, truth in pairs:
        band = BANDS[min(int(5 * abs(ours)), 4)]
        found[band].append(0.5 + math.copysign(0.5, ours) * truth)
    return {
        f"{band - 0.05:.0%} to {band + 0.05:.0%}": f"{fmean(found[band]):.0%}" for band in BANDS
    }


def _beside_stockfish() -> Iterator[tuple[float, float]]:
    network = load_network(CHESS)
    for moves, losses in judged_games():
        state, values = CHESS.opening, [-0.95]
        for loss in reversed(losses):
            values.append(loss - values[-1])
        for move, value in zip(moves, reversed(values), strict=False):
            yield best_move(network, state, budget=BUDGET).chosen.value, value
            state = CHESS.apply(state, move)


def _beside_results() -> Iterator[tuple[float, float]]:
    network = load_network(CHECKERS)
    for number in range(GAMES):
        state, said = CHECKERS.replay(CHECKERS.opening, openings(CHECKERS, 0)[number]), []
        while not (outcome := CHECKERS.outcome(state)):
            slips = len(said) < number % 30  # so that many games are won
            answer = best_move(
                network,
                state,
                budget=BUDGET,
                lines=1,
                level="easy" if slips else "best",
                seed=number,
            )
            said.append((None if slips else answer.chosen, CHECKERS.player(state)))
            state = CHECKERS.apply(state, answer.action)
        for choice, player in said:
            if choice and not choice.proven:
                yield choice.value, {player: 1, "draw": 0}.get(outcome, -1)
