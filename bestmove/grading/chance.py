"""The floor for a game that has none of its own: well above what moves at random would score."""

from random import Random
from statistics import fmean

from bestmove.games.interface import SOLVED, A, Game, S
from bestmove.grading.exams import questions
from bestmove.grading.question import Question

# How much of the way from chance to a full score. A small game can be learned by heart.
LEAD, SMALL_LEAD = 0.25, 0.75


def floor(game: Game[S, A]) -> float:
    rng = Random(0)
    chance = fmean(_chance(game, question, rng) for question in questions(game))
    return round(chance + (SMALL_LEAD if game.small else LEAD) * (1 - chance), 3)


def _chance(game: Game[S, A], question: Question[S, A], rng: Random) -> float:
    """The rules take a move that ends the game well, whatever the network says."""
    state = question.state
    while after := [game.apply(state, action) for action in game.actions(state)]:
        if any(game.outcome(each) in (SOLVED, game.player(state) or SOLVED) for each in after):
            return 1
        if game.players:
            return len(question.right) / len(after)
        going = [each for each in after if not game.outcome(each)] or after
        state = going[int(rng.random() * len(going))]
    return 0
