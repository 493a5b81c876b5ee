"""Judges each move of a game against the best that the search finds in its place."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Generic

from bestmove.games.game import Puzzle
from bestmove.games.interface.rules import A, S
from bestmove.games.reading.moves import History
from bestmove.network.runtime import Evaluator
from bestmove.search import default_budget, settle_budget
from bestmove.search.review import hindsight, puzzles
from bestmove.search.review.clock import Clock
from bestmove.search.review.judgements import Judged
from bestmove.search.review.turning import turning_point

MAX_PLIES, MAX_SECONDS = 600, 30


@dataclass(frozen=True)
class Review(Generic[A]):
    moves: list[Judged[A]]
    turning_point: int | None  # the index of the move that decided the game
    truncated: bool  # some positions had less than their budget, for want of time


def review_budget(network: Evaluator[S, A], budget: int | None, movetime: int | None) -> int:
    """The budget for each position of a review. By default, enough to solve a small game."""
    game = network.game
    if budget is not None or movetime is not None:
        return settle_budget(game, budget, movetime)
    if (share := game.tuning.review_share) is None:
        return game.budget.max
    return int(share * default_budget(network))


def review(
    network: Evaluator[S, A],
    history: History,
    *,
    budget: int | None = None,
    movetime: int | None = None,
    deadline: float | None = None,
    pause: Callable[[], bool] | None = None,
) -> Review[A]:
    """Judge each move. The limits are those of `best_move`; the positions share the time."""
    limit = review_budget(network, budget, movetime)
    clock = Clock(deadline or monotonic() + MAX_SECONDS, limit, movetime, pause)
    if isinstance(game := network.game, Puzzle):
        moves = puzzles.judge(game, network, history, clock)
        return Review(moves, puzzles.turning_point(moves), clock.truncated)
    moves = hindsight.judge(network, history, clock)
    return Review(moves, turning_point(game, history, moves), clock.truncated)
