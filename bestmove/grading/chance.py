"""Computes the lowest passing score for a user's game, from what random moves would score."""

from random import Random
from statistics import fmean

from bestmove.games.game import Game
from bestmove.games.interface.rules import SOLVED, A, S
from bestmove.grading.exams import questions
from bestmove.grading.question import Question


def floor(game: Game[S, A], lead: float) -> float:
    """The score that lies the share `lead` of the way from random moves' score to 1."""
    rng = Random(0)
    if not (marked := [question for question in questions(game) if question.right]):
        return 0
    chance = fmean(_chance(game, question, rng) for question in marked)
    return round(chance + lead * (1 - chance), 3)


def _chance(game: Game[S, A], question: Question[S, A], rng: Random) -> float:
    """The chance that random moves pass a question; in a puzzle, the result of one try.

    A move that wins at once always counts, since the rules find it whatever the network says.
    """
    state = question.state
    while after := [game.apply(state, action) for action in game.actions(state)]:
        if any(game.outcome(each) in (SOLVED, game.player(state) or SOLVED) for each in after):
            return 1
        if game.players:
            return len(question.right) / len(after)
        going = [each for each in after if not game.outcome(each)] or after
        state = going[int(rng.random() * len(going))]
    return 0
