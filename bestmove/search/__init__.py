"""Finds the best move with a network, and as much search as the budget allows."""

import math
from collections.abc import Callable

from bestmove.errors import InvalidRequest, LimitExceeded, quote
from bestmove.games.game import AnyGame, Puzzle
from bestmove.games.interface.rules import A, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Answer
from bestmove.search.budget import NodeBudget
from bestmove.search.levels import BEST, LEVELS, choose, margin, settle_level
from bestmove.search.puzzle import root as puzzle
from bestmove.search.two_player import root as two_player

REVISION = 7
"""Goes up when a change to rules or search alters an answer at level `best`.

Cache keys, grades and the checkpoints of matches hold it.
"""
MAX_MOVETIME = 10_000  # milliseconds
NO_LIMIT = 2**40  # positions


def settle_budget(game: AnyGame, budget: int | None, movetime: int | None = None) -> int:
    """Check the requested budget, or give the default: with a `movetime`, as large as is safe."""
    if movetime is not None and not 1 <= movetime <= MAX_MOVETIME:
        error = InvalidRequest if movetime < 1 else LimitExceeded
        raise error(f"A `movetime` runs from 1 to {MAX_MOVETIME} ms, not {quote(movetime)}.")
    if budget is None and movetime:  # a puzzle's search keeps every position, so it needs a limit
        return NO_LIMIT if game.tuning.spends_budget else game.budget.max
    if budget is None:
        return game.budget.default
    if not 0 <= budget <= game.budget.max:
        error = InvalidRequest if budget < 0 else LimitExceeded
        raise error(f"A {game.id} budget runs from 0 to {game.budget.max}, not {quote(budget)}.")
    return budget


def default_budget(network: Evaluator[S, A]) -> int:
    """The game's default budget, capped for a network without the faster dense evaluator."""
    game = network.game
    if network.dense:
        return game.budget.default
    return int(min(game.budget.default, game.tuning.onnx_budget))


def budget_for(
    network: Evaluator[S, A], budget: int | None, movetime: int | None, level: str = BEST
) -> int:
    """How many positions a search may visit, given what was asked for."""
    usual = default_budget(network)
    asked = usual
    if budget is not None or movetime is not None:
        asked = settle_budget(network.game, budget, movetime)
    return asked if level == BEST else min(asked, int(LEVELS[level].share * usual))


def settle_lines(game: AnyGame, lines: int | None) -> int | None:
    if lines is not None and lines < 1:
        raise InvalidRequest(f"`lines` is at least 1, not {quote(lines)}.")
    return lines or game.tuning.lines


def best_move(
    network: Evaluator[S, A],
    state: S,
    *,
    budget: int | None = None,
    level: str | None = None,
    seed: int | None = None,
    lines: int | None = None,
    movetime: int | None = None,
    deadline: float = math.inf,
    pause: Callable[[], bool] | None = None,
) -> Answer[A]:
    """Rank the legal actions in `state`, and choose one.

    `budget` is how many positions may be visited; with 0 the network alone decides. It counts
    positions so that the same question gets the same answer, which `movetime`, in milliseconds,
    does not. With two players, the best `lines` actions get exact values. `seed` picks among
    equally good moves, and among the plausible ones of a `level` below `best`, which searches less.

    An answer is `truncated` if it is cut short by `deadline`, on the clock of `time.monotonic`, or
    by `pause`, which is called every few milliseconds, may block, and says whether to go on.
    """
    game, level, lines = network.game, settle_level(level), settle_lines(network.game, lines)
    seconds = movetime / 1000 if movetime else math.inf
    spending = NodeBudget(budget_for(network, budget, movetime, level), seconds, deadline, pause)
    if game.outcome(state):
        return Answer(ranking=(), chosen=None, nodes=0, truncated=False)
    if isinstance(game, Puzzle):
        ranking = puzzle.rank(game, network, state, spending)
    else:
        ranking = two_player.rank(
            network, state, spending, two_player.Focus(lines, margin(game, state, level))
        )
    chosen = choose(game, state, ranking, level, seed, searched=spending.limit > 0)
    return Answer(tuple(ranking), chosen, spending.nodes, spending.truncated)
