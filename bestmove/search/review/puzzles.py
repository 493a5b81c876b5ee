"""Judges the moves of a puzzle, by which of them lost its solution."""

from dataclasses import replace
from functools import reduce

from bestmove.games.game import Puzzle
from bestmove.games.interface.rules import SOLVED, A, S
from bestmove.games.reading.moves import History
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice
from bestmove.search.puzzle import root
from bestmove.search.review.clock import Clock
from bestmove.search.review.judgements import Judged, Judgement

IN_DOUBT = 1 / 8  # the effort for a position that follows an unproven one


def judge(
    game: Puzzle[S, A], network: Evaluator[S, A], history: History, clock: Clock
) -> list[Judged[A]]:
    return _back_up(game, history, _rank(game, network, history, clock))


def turning_point(moves: list[Judged[A]]) -> int | None:
    return next((ply for ply, move in enumerate(moves) if move.judgement == "blunder"), None)


def _rank(
    game: Puzzle[S, A], network: Evaluator[S, A], history: History, clock: Clock
) -> list[list[Choice[A]]]:
    """The ranking in each position, the last included, by which the last move is judged."""
    rankings, effort = [], 1.0
    for state in history.states:
        # One position takes most of the time: the first that is lost.
        with clock.search(effort, 1 / 2) as budget:
            ranking = root.rank(game, network, state, budget) if game.actions(state) else []
        rankings.append(ranking)
        if ranking:
            effort = 1 if ranking[0].proven else IN_DOUBT
    return rankings


def _back_up(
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
