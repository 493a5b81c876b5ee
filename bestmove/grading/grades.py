"""Puts a network through its game's exam."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from statistics import fmean
from typing import Generic, NamedTuple, NotRequired, TypedDict

import numpy as np

from bestmove import search
from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.rules import SOLVED, A, S
from bestmove.grading import chance
from bestmove.grading.exams import questions
from bestmove.grading.question import Question
from bestmove.grading.strength import strength
from bestmove.network.runtime import Evaluator, Network, random_play
from bestmove.search import best_move, default_budget

REVISION = 5  # goes up with any change to the exams or to how they are marked
SEARCH_BUDGET = 1_000  # small, so that search cannot hide a weak network
SEARCHES = 100  # questions asked with search: few, since a weak network spends its whole budget
OUTLIERS = 0.02  # the share of outputs, at each end, that is left out of their range
MISTAKES = 3  # kept with a grade, as examples


class Mistake(TypedDict):
    """A failed question, with the move played and the right ones, all by name."""

    state: str
    budget: int
    played: str
    right: list[str]


class Grade(TypedDict):
    """A model's exam result, with scores from 0 to 1. Only grades of the same `exam` compare."""

    exam: str
    positions: int
    score: float  # the mean of `alone` and `with_search`
    alone: float  # at budget 0: puzzles played to their solution, or moves that keep the result
    with_search: float  # at SEARCH_BUDGET: puzzles proven won, or moves that keep the result
    budget: int  # the default budget that the model is served with
    slowed_by: NotRequired[str]  # what in its graph rules out the dense evaluator
    strength: NotRequired[float]  # in a small game: how it does in whole games
    rules: NotRequired[str]  # in a game that is not built in, the fingerprint that it was graded by
    floor: NotRequired[float]  # in such a game, the least `alone` that may go live
    outputs: list[float]  # the lowest and the highest on the exam's positions, outliers aside
    mistakes: list[Mistake]


def exam_id(game: AnyGame) -> str:
    rules = f"/rules-{game.fingerprint}" if game.fingerprint else ""
    return f"{game.id}/exam-{REVISION}/search-{search.REVISION}{rules}"


class Attempt(NamedTuple, Generic[S, A]):
    question: Question[S, A]
    budget: int
    action: A
    passed: bool


def grade(network: Evaluator[S, A]) -> Grade:
    return grade_attempts(network, list(take_exam(network)))


def grade_attempts(network: Evaluator[S, A], attempts: list[Attempt[S, A]]) -> Grade:
    game = network.game
    alone = [each for each in attempts if not each.budget]
    shares = [_share([each.passed for each in part]) for part in (alone, attempts[len(alone) :])]
    wrong = [a for a in attempts if not (a.passed or a.action in a.question.right)]
    asked = [each.question for each in alone] or questions(game)  # an exam may be all unmarked
    states = [question.state for question in asked]
    if game.exam.generated:
        states += [state for question in asked for state in _from_both_sides(network, question)]
        # With extra turns, the winner may be the mover in all of those.
        states += islice(random_play(game), len(states))
    outputs = network.evaluate(states)
    result = Grade(
        exam=exam_id(game),
        positions=len(alone),
        score=_share(shares),
        alone=shares[0],
        with_search=shares[1],
        budget=default_budget(network),
        outputs=[float(f"{end:.4g}") for end in np.quantile(outputs, [OUTLIERS, 1 - OUTLIERS])],
        mistakes=[_mistake(game, each) for each in wrong[:MISTAKES]],
    )
    if isinstance(network, Network) and network.not_dense:
        result["slowed_by"] = network.not_dense
    if game.exam.whole:
        result["strength"] = round(strength(network), 5)
    if game.fingerprint:
        result["rules"] = game.fingerprint
    if game.exam.lead:
        result["floor"] = chance.floor(game, game.exam.lead)
    return result


def take_exam(network: Evaluator[S, A]) -> Iterator[Attempt[S, A]]:
    """Take the exam: every question with no search, and then a sample with a small one."""
    game, ending = network.game, play_out(network)
    exam = [question for question in questions(game) if question.right]
    sample = exam[:: len(exam) // SEARCHES or 1][:SEARCHES]
    for budget, asked in ((0, exam), (SEARCH_BUDGET, sample)):
        for question in asked:
            answer = best_move(network, question.state, budget=budget)
            action = answer.line[0]
            if game.players:
                passed = action in question.right
            elif budget:  # a search has to prove its solution
                passed = answer.proven == "win"
            else:  # and the network alone has to play on to one
                passed = game.outcome(ending(game.apply(question.state, action))) == SOLVED
            yield Attempt(question, budget, action, passed)


def play_out(network: Evaluator[S, A]) -> Callable[[S], S]:
    """A function that plays a state to its end with no search. It is cached, as games merge."""

    @cache
    def ending(state: S) -> S:
        action = best_move(network, state, budget=0).action
        return state if action is None else ending(network.game.apply(state, action))

    return ending


def _from_both_sides(network: Evaluator[S, A], question: Question[S, A]) -> Iterator[S]:
    """Yield positions for both sides, to measure the range of the network's outputs.

    They are the question and the position after a wrong move, each with the position that the
    network moves to.

    What is won for one side is then lost for the other. An exam that is made from the rules may
    hold only won positions or only drawn ones, and in most games few moves lead to a lost one.
    """
    game, state = network.game, question.state
    wrong = [action for action in game.actions(state) if action not in question.right]
    for start in [state, *(game.apply(state, action) for action in wrong[:1])]:
        action = best_move(network, start, budget=0).action
        if action is not None and not game.outcome(after := game.apply(start, action)):
            yield from (start, after)


def _mistake(game: Game[S, A], attempt: Attempt[S, A]) -> Mistake:
    question, state = attempt.question, attempt.question.state
    return Mistake(
        state=game.write(state),
        budget=attempt.budget,
        played=game.name(state, attempt.action),
        right=[game.name(state, each) for each in game.actions(state) if each in question.right],
    )


def _share(marks: Sequence[float]) -> float:
    return round(fmean(marks or [0]), 5)
