"""Puts a network through its game's exam."""

from collections.abc import Sequence
from statistics import fmean
from typing import NotRequired, TypedDict

from bestmove import search
from bestmove.games.interface import SOLVED, A, AnyGame, Game, S
from bestmove.grading.exams import Question, questions
from bestmove.network import Network
from bestmove.search import best_move
from bestmove.search.answer import Answer

REVISION = 1  # goes up with any change to the exams or to how they are marked
SEARCH_BUDGET = 1_000  # small, so that search cannot hide a weak network
SEARCH_STRIDE = 5  # a search costs more, so it is given every fifth position
MISTAKES = 3  # kept with a grade, as examples


class Mistake(TypedDict):
    """A move that throws away a win or a draw. Actions are given by name."""

    state: str
    budget: int
    played: str
    right: list[str]


class Grade(TypedDict):
    """Only grades with the same `exam` compare. Every figure but `positions` is a share, 0 to 1."""

    exam: str
    positions: int
    score: float  # the mean of `alone` and `with_search`
    alone: float  # at budget 0: puzzles played to their solution, or moves that keep the result
    with_search: float  # at SEARCH_BUDGET: puzzles proven won, or moves that keep the result
    mistakes: NotRequired[list[Mistake]]  # 0.1.0 kept none


def exam_id(game: AnyGame) -> str:
    return f"{game.id}/exam-{REVISION}/search-{search.REVISION}"


def grade(network: Network[S, A]) -> Grade:
    game = network.game
    exam = [question for question in questions(game) if question.right]
    shares, mistakes = [], list[Mistake]()
    for budget, asked in ((0, exam), (SEARCH_BUDGET, exam[::SEARCH_STRIDE])):
        marks = []
        for question in asked:
            answer = best_move(network, question.state, budget=budget)
            right = answer.action in question.right
            marks.append(
                right and (bool(game.players) or _solves(network, question, answer, budget))
            )
            if not right and len(mistakes) < MISTAKES:
                mistakes.append(_mistake(game, question, answer, budget))
        shares.append(_share(marks))
    return Grade(
        exam=exam_id(game),
        positions=len(exam),
        score=_share(shares),
        alone=shares[0],
        with_search=shares[1],
        mistakes=mistakes,
    )


def _solves(
    network: Network[S, A], question: Question[S, A], answer: Answer[A], budget: int
) -> bool:
    """A search has to prove its solution. The network alone has to play on to one."""
    if budget:
        return answer.proven == "win"
    game, state = network.game, question.state
    while answer.action is not None:
        state = game.apply(state, answer.action)
        answer = best_move(network, state, budget=0)
    return game.outcome(state) == SOLVED


def _mistake(game: Game[S, A], question: Question[S, A], answer: Answer[A], budget: int) -> Mistake:
    state = question.state
    return Mistake(
        state=game.write(state),
        budget=budget,
        played=game.name(state, answer.ranking[0].action),
        right=[game.name(state, each) for each in game.actions(state) if each in question.right],
    )


def _share(marks: Sequence[float]) -> float:
    return round(fmean(marks), 5)
