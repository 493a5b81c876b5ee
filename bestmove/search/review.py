"""Judges each move of a game against the best that the search finds in its place."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from time import monotonic
from typing import Generic, Literal, TypeAlias

from bestmove.games.interface import SOLVED, A, Game, Puzzle, S
from bestmove.games.moves import History
from bestmove.network.runtime import Evaluator
from bestmove.search import default_budget, settle_budget
from bestmove.search.answer import Choice
from bestmove.search.budget import NodeBudget
from bestmove.search.puzzle import root as puzzle
from bestmove.search.two_player import root as two_player

Judgement: TypeAlias = Literal["best", "good", "inaccuracy", "mistake", "blunder"]

MAX_PLIES, MAX_SECONDS = 600, 30
BUDGET_SHARE = 1 / 3  # of a two-player game's default, for each position
IN_DOUBT = 8  # after a puzzle's position that was left open, the next gets this much less
# The least that each loses. Values run from -1 to 1, so 0.1 is 5 points of winning chance.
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
    """For each position. By default, a game that can be solved whole is."""
    game = network.game
    if budget is not None or movetime is not None:
        return settle_budget(game, budget, movetime)
    if game.small:
        return game.budget.max
    return int(default_budget(network) * (BUDGET_SHARE if game.players else 1))


def review(
    network: Evaluator[S, A],
    history: History,
    *,
    budget: int | None = None,
    movetime: int | None = None,
    deadline: float | None = None,
    pause: Callable[[], bool] | None = None,
) -> Review[A]:
    """The limits are those of `best_move`. Where time is short, the positions share it."""
    game, limit = network.game, review_budget(network, budget, movetime)
    end, truncated = deadline or monotonic() + MAX_SECONDS, False
    wanted = movetime / 1000 if movetime else math.inf
    # A puzzle's last move is judged by the position after it.
    states, rankings = history.states[:-1] if game.players else history.states, []
    positions = limit
    for ply, state in enumerate(states):
        # In a puzzle one position takes most of the time: the first that is lost.
        share = 2 / (len(states) - ply + 1) if game.players else 1 / 2
        seconds = min(wanted, share * (end - monotonic()))
        going = (pause is None or pause()) and seconds > 0
        spending = NodeBudget(positions if going else 0, seconds, end, pause)
        rankings.append(ranking := _rank(network, state, spending, history.actions[ply : ply + 1]))
        truncated |= not going or spending.truncated or (spending.out_of_time and seconds < wanted)
        if ranking and not game.players:
            positions = limit if ranking[0].proven else limit // IN_DOUBT
    if isinstance(game, Puzzle):
        return Review(_judge_puzzle(game, history, rankings), truncated)
    return Review(list(map(_judge, rankings, history.actions)), truncated)


def _rank(
    network: Evaluator[S, A], state: S, budget: NodeBudget, played: list[A]
) -> list[Choice[A]]:
    if isinstance(game := network.game, Puzzle):
        return puzzle.rank(game, network, state, budget) if game.actions(state) else []
    if game.outcome(state):  # the players went on, and did not claim their draw
        network = _Unclaimed(network)
    state = network.game.without_harmless_past(state)  # play avoids any repetition
    focus = two_player.Focus(None if game.small else 1, action=played[0])
    return two_player.rank(network, state, budget, focus)


class _Unclaimed(Generic[S, A]):
    """The same evaluator, for the game in which nobody claims a draw."""

    def __init__(self, network: Evaluator[S, A]) -> None:
        self.game: Game[S, A] = network.game.without_claims()
        self.evaluate, self.dense = network.evaluate, getattr(network, "dense", None)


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
    """From the end, since a move is worth what the best one after it is.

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
    """A solution is worth 1, an estimate from 0 to 1, and a loss the merit of its ending."""
    if choice.proven == "loss":
        return replace(choice, value=game.merit(reduce(game.apply, choice.line, state)))
    return replace(choice, value=1.0 if choice.proven else min(max(choice.value, 0.0), 1.0))


def _fault(best: Choice[A], played: Choice[A]) -> Judgement:
    if best.proven != "win":
        return "good"
    return "blunder" if played.proven == "loss" else "inaccuracy"
