"""Puts a network through its game's exam."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean
from typing import TypedDict

import numpy as np

from bestmove import search
from bestmove.games.interface import SOLVED, A, AnyGame, Game, S
from bestmove.grading.exams import Question, questions
from bestmove.network.runtime import Evaluator
from bestmove.search import best_move
from bestmove.search.answer import Answer

REVISION = 3  # goes up with any change to the exams or to how they are marked
SEARCH_BUDGET = 1_000  # small, so that search cannot hide a weak network
SEARCHES = 100  # a weak network spends its whole budget on each, and must still finish in time
OUTLIERS = 0.02  # the share of a model's outputs, at each end, that says nothing of its scale
MISTAKES = 3  # kept with a grade, as examples


class Mistake(TypedDict):
    """A position that it fails, with a move that is not known to be right. Actions are names."""

    state: str
    budget: int
    played: str
    right: list[str]


class Grade(TypedDict):
    """Only grades with the same `exam` compare. The scores are shares, from 0 to 1."""

    exam: str
    positions: int
    score: float  # the mean of `alone` and `with_search`
    alone: float  # at budget 0: puzzles played to their solution, or moves that keep the result
    with_search: float  # at SEARCH_BUDGET: puzzles proven won, or moves that keep the result
    outputs: list[float]  # the lowest and the highest on the exam's positions, outliers aside
    mistakes: list[Mistake]


def exam_id(game: AnyGame) -> str:
    return f"{game.id}/exam-{REVISION}/search-{search.REVISION}"


def grade(network: Evaluator[S, A]) -> Grade:
    game, ending = network.game, play_out(network)
    exam = [question for question in questions(game) if question.right]
    sample = exam[:: len(exam) // SEARCHES][:SEARCHES]
    shares, mistakes = [], list[Mistake]()
    for budget, asked in ((0, exam), (SEARCH_BUDGET, sample)):
        marks = []
        for question in asked:
            answer = best_move(network, question.state, budget=budget)
            known = answer.action in question.right
            if game.players:
                marks.append(known)
            elif budget:  # a search has to prove its solution
                marks.append(answer.proven == "win")
            else:  # and the network alone has to play on to one
                after = game.apply(question.state, answer.line[0])
                marks.append(game.outcome(ending(after)) == SOLVED)
            if not (marks[-1] or known) and len(mistakes) < MISTAKES:
                mistakes.append(_mistake(game, question, answer, budget))
        shares.append(_share(marks))
    outputs = network.evaluate([question.state for question in exam])
    return Grade(
        exam=exam_id(game),
        positions=len(exam),
        score=_share(shares),
        alone=shares[0],
        with_search=shares[1],
        outputs=[float(f"{end:.4g}") for end in np.quantile(outputs, [OUTLIERS, 1 - OUTLIERS])],
        mistakes=mistakes,
    )


def play_out(network: Evaluator[S, A]) -> Callable[[S], S]:
    """Tells where the network alone ends up. It remembers, since games run into each other."""

    @cache
    def ending(state: S) -> S:
        action = best_move(network, state, budget=0).action
        return state if action is None else ending(network.game.apply(state, action))

    return ending


def _mistake(game: Game[S, A], question: Question[S, A], answer: Answer[A], budget: int) -> Mistake:
    state = question.state
    return Mistake(
        state=game.write(state),
        budget=budget,
        played=game.name(state, answer.line[0]),
        right=[game.name(state, each) for each in game.actions(state) if each in question.right],
    )


def _share(marks: Sequence[float]) -> float:
    return round(fmean(marks), 5)
