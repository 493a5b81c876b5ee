"""Judges each move of a game against the best that the search finds in its place."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from time import monotonic
from typing import Generic, Literal, TypeAlias

from bestmove.games.game import Game, Puzzle
from bestmove.games.interface.rules import SOLVED, A, S
from bestmove.games.reading.moves import History
from bestmove.network.runtime import Evaluator
from bestmove.search import default_budget, settle_budget
from bestmove.search.answer import Choice
from bestmove.search.budget import NodeBudget
from bestmove.search.puzzle import root as puzzle
from bestmove.search.two_player import root as two_player

Judgement: TypeAlias = Literal["best", "good", "inaccuracy", "mistake", "blunder"]

MAX_PLIES, MAX_SECONDS = 600, 30
PAUSE_SECONDS = 0.005
IN_DOUBT = 8  # after a puzzle position that stays unproven, the next budget is divided by this
# The least loss of value for each judgement. Values span 2, so 0.1 is 5 points of winning chance.
LOSSES: dict[Judgement, float] = {"blunder": 0.3, "mistake": 0.2, "inaccuracy": 0.1}


@dataclass(frozen=True)
class Judged(Generic[A]):
    played: Choice[A]
    best: Choice[A]  # the played move itself, where none is better
    judgement: Judgement


@dataclass(frozen=True)
class Review(Generic[A]):
    moves: list[Judged[A]]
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
    clock = _Clock(deadline or monotonic() + MAX_SECONDS, movetime, pause)
    if isinstance(game := network.game, Puzzle):
        moves = _judge_puzzle(game, history, _rank_puzzle(game, network, history, limit, clock))
    else:
        moves = list(map(_judge, _rank_game(network, history, limit, clock), history.actions))
    return Review(moves, clock.truncated)


@dataclass
class _Clock:
    """Shares a review's time among its searches, and notes whether any had too little."""

    end: float
    movetime: int | None
    pause: Callable[[], bool] | None
    truncated: bool = False
    paused: float = field(default_factory=monotonic)  # when `pause` was last called from here

    @contextmanager
    def search(self, positions: int, share: float) -> Iterator[NodeBudget]:
        """The budget of one search, which may take this share of the time that is left."""
        wanted = self.movetime / 1000 if self.movetime else math.inf
        seconds = min(wanted, share * (self.end - monotonic()))
        going = seconds > 0 and self._may_go_on()
        budget = NodeBudget(positions if going else 0, seconds, self.end, self.pause)
        yield budget
        self.truncated |= not going or budget.truncated or (budget.out_of_time and seconds < wanted)

    def _may_go_on(self) -> bool:
        """Call `pause` between searches too, since each may be too short to call it."""
        if self.pause is None or monotonic() - self.paused < PAUSE_SECONDS:
            return True
        if going := self.pause():
            self.paused = monotonic()
        return going


def _rank_game(
    network: Evaluator[S, A], history: History, limit: int, clock: _Clock
) -> Iterator[list[Choice[A]]]:
    """The ranking before each move, in which the move that was played has an exact value."""
    lines = None if network.game.tuning.review_share is None else 1
    for ply, (state, action) in enumerate(zip(history.states, history.actions, strict=False)):
        # If a claimable draw would have ended the game here, the players did not claim it.
        judge: Evaluator[S, A] = _Unclaimed(network) if network.game.outcome(state) else network
        state = judge.game.without_harmless_past(state)  # or any repetition would score as a draw
        with clock.search(limit, 2 / (len(history.actions) - ply + 1)) as budget:
            ranking = two_player.rank(judge, state, budget, two_player.Focus(lines, action=action))
        yield ranking


def _rank_puzzle(
    game: Puzzle[S, A], network: Evaluator[S, A], history: History, limit: int, clock: _Clock
) -> list[list[Choice[A]]]:
    """The ranking in each position, the last included, by which the last move is judged."""
    rankings, positions = [], limit
    for state in history.states:
        # One position takes most of the time: the first that is lost.
        with clock.search(positions, 1 / 2) as budget:
            ranking = puzzle.rank(game, network, state, budget) if game.actions(state) else []
        rankings.append(ranking)
        if ranking:
            positions = limit if ranking[0].proven else limit // IN_DOUBT
    return rankings


class _Unclaimed(Generic[S, A]):
    """The same evaluator, for the game in which nobody claims a draw."""

    def __init__(self, network: Evaluator[S, A]) -> None:
        self.game: Game[S, A] = network.game.without_claims()
        self.evaluate, self.dense = network.evaluate, network.dense


def _judge(ranking: list[Choice[A]], action: A) -> Judged[A]:
    best, played = ranking[0], next(each for each in ranking if each.action == action)
    if played.worth == best.worth:
        return Judged(played, played, "best")
    if best.proven and played.proven:
        return Judged(played, best, "blunder" if best.proven != played.proven else "good")
    lost = best.value - played.value
    judgement = next((name for name, least in LOSSES.items() if lost >= least), None)
    return Judged(played, best, judgement or "good")


def _judge_puzzle(
    game: Puzzle[S, A], history: History, rankings: list[list[Choice[A]]]
) -> list[Judged[A]]:
    """Judge a puzzle's moves from last to first, since each is worth the best one after it.

    Only proofs make a fault, because a puzzle's estimates have no common scale.
    """
    final, judged = history.states[-1], list[Judged[A]]()
    ended = Choice[A]((), 0, "win" if game.outcome(final) == SOLVED else "loss")
    best = _on_scale(game, final, [*rankings[-1], ended][0])
    for ply, action in reversed([*enumerate(history.actions)]):
        ranking = [_on_scale(game, history.states[ply], each) for each in rankings[ply]]
        own = next(each for each in ranking if each.action == action)
        played = replace(best, line=(action, *best.line)) if best.proven else own
        rivals = (each for each in ranking if each is not own)
        best = max([played, *rivals], key=lambda each: (each.value, each.proven == "win"))
        judged.append(Judged(played, best, "best" if best is played else _fault(best, played)))
    return judged[::-1]


def _on_scale(game: Puzzle[S, A], state: S, choice: Choice[A]) -> Choice[A]:
    """Rescale a choice's value: 1 for a solution, 0 to 1 for an estimate, the merit for a loss."""
    if choice.proven == "loss":
        return replace(choice, value=game.merit(reduce(game.apply, choice.line, state)))
    return replace(choice, value=1.0 if choice.proven else min(max(choice.value, 0.0), 1.0))


def _fault(best: Choice[A], played: Choice[A]) -> Judgement:
    if best.proven != "win":
        return "good"
    return "blunder" if played.proven == "loss" else "inaccuracy"
