"""Puts a network through its game's exam."""

from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict

from bestmove import search
from bestmove.games.interface import SOLVED, A, S
from bestmove.grading.exams import Question, questions
from bestmove.network import Network
from bestmove.search import best_move

REVISION = 1  # goes up with any change to the exams or to how they are marked
SEARCH_BUDGET = 1_000  # small, so that search cannot hide a weak network
SEARCH_STRIDE = 5  # a search costs more, so it is given every fifth position


class Grade(TypedDict):
    """Only grades with the same `exam` compare. Every figure but `positions` is a share, 0 to 1."""

    exam: str
    positions: int
    score: float  # the mean of `alone` and `with_search`
    alone: float  # at budget 0: puzzles played to their solution, or moves that keep the result
    with_search: float  # at SEARCH_BUDGET: puzzles proven won, or moves that keep the result


def grade(network: Network[S, A]) -> Grade:
    game = network.game
    exam = [question for question in questions(game) if question.right]
    passes = _keeps_result if game.players else _solves
    alone = _share([passes(network, question, 0) for question in exam])
    searched = _share([passes(network, each, SEARCH_BUDGET) for each in exam[::SEARCH_STRIDE]])
    return Grade(
        exam=f"{game.id}/exam-{REVISION}/search-{search.REVISION}",
        positions=len(exam),
        score=_share([alone, searched]),
        alone=alone,
        with_search=searched,
    )


def _keeps_result(network: Network[S, A], question: Question[S, A], budget: int) -> bool:
    return best_move(network, question.state, budget=budget).action in question.right


def _solves(network: Network[S, A], question: Question[S, A], budget: int) -> bool:
    game, state = network.game, question.state
    if budget:
        return best_move(network, state, budget=budget).proven == "win"
    while (action := best_move(network, state, budget=0).action) is not None:
        state = game.apply(state, action)
    return game.outcome(state) == SOLVED


def _share(marks: Sequence[float]) -> float:
    return round(fmean(marks), 5)
