"""Exact answers by the plainest method, sharing nothing with the code under test but the rules."""

from functools import cache

from tests.positions import SOLITAIRE, TIC_TAC_TOE


@cache
def solitaire_endings(state):
    """Every final position that can be reached."""
    after = [SOLITAIRE.apply(state, action) for action in SOLITAIRE.actions(state)]
    return frozenset().union(*map(solitaire_endings, after)) if after else frozenset([state])


def solvable(state):
    return SOLITAIRE.goal in solitaire_endings(state)


@cache
def minimax(state, action):
    """0 if a tic-tac-toe action draws, 10 less the plies to a win, and minus that for a loss."""
    after = TIC_TAC_TOE.apply(state, action)
    if outcome := TIC_TAC_TOE.outcome(after):
        return 0 if outcome == "draw" else 9
    reply = max(minimax(after, each) for each in TIC_TAC_TOE.actions(after))
    return 0 if reply == 0 else 1 - reply if reply > 0 else -1 - reply


def result(state, action):
    score = minimax(state, action)
    return "win" if score > 0 else "loss" if score < 0 else "draw"
