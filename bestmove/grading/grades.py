"""Puts a network through its game's exam."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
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
from bestmove.network.runtime import Evaluator, Network
from bestmove.search import best_move, default_budget

REVISION = 5  # goes up with any change to the exams or to how they are marked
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
    budget: int  # the default that it is served with
    slowed_by: NotRequired[str]  # what in its graph made that lower than the game's
    strength: NotRequired[float]  # in a small game: how it does in whole games
    rules: NotRequired[str]  # in a game that is not built in, the fingerprint that it was graded by
    floor: NotRequired[float]  # and the least `alone` that may go live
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
    return marked(network, list(sit(network)))


def marked(network: Evaluator[S, A], attempts: list[Attempt[S, A]]) -> Grade:
    game = network.game
    alone = [each for each in attempts if not each.budget]
    shares = [_share([each.passed for each in part]) for part in (alone, attempts[len(alone) :])]
    wrong = [a for a in attempts if not (a.passed or a.action in a.question.right)]
    states = [each.question.state for each in alone]
    if game.exam.generated:
        states += [state for each in alone for state in _from_both_sides(network, each.question)]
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


def sit(network: Evaluator[S, A]) -> Iterator[Attempt[S, A]]:
    """Every question with no search, and then a sample of them with a little."""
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
    """Tells where the network alone ends up. It remembers, since games run into each other."""

    @cache
    def ending(state: S) -> S:
        action = best_move(network, state, budget=0).action
        return state if action is None else ending(network.game.apply(state, action))

    return ending


def _from_both_sides(network: Evaluator[S, A], question: Question[S, A]) -> Iterator[S]:
    """The position, and the one after a wrong move, each with the one that the network goes on to.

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
    return round(fmean(marks), 5)
