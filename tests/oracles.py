"""Exact answers by the plainest method, sharing nothing with the code under test but the rules."""

from functools import cache

from tests.positions import SOLITAIRE, TIC_TAC_TOE


@cache
def solitaire_endings(state, game=SOLITAIRE):
    """Every final position that can be reached."""
    after = [solitaire_endings(game.apply(state, each), game) for each in game.actions(state)]
    return frozenset().union(*after) if after else frozenset([state])


def solvable(state, game=SOLITAIRE):
    return any(game.outcome(ending) == "solved" for ending in solitaire_endings(state, game))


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


def perft(game, state, depth):
    """How many series of so many moves there are."""
    actions = game.actions(state)
    if depth == 1:
        return len(actions)
    return sum(perft(game, game.apply(state, action), depth - 1) for action in actions)


def forced(game, state, action, plies):
    """1 if the action wins by force within so many plies, -1 if it loses so, and else 0."""
    after = game.apply(state, action)
    if game.outcome(after) or plies == 1:
        return game.reward(after)
    return -max(forced(game, after, each, plies - 1) for each in game.actions(after))


@cache
def result_for(game, state, player):
    """1, 0 or -1: a player's result with best play, in a game that may have extra turns."""
    if outcome := game.outcome(state):
        return 0 if outcome == "draw" else 1 if outcome == player else -1
    results = (result_for(game, game.apply(state, each), player) for each in game.actions(state))
    return (max if game.player(state) == player else min)(results)


def forced_for(game, state, player, plies):
    """1 if the player wins by force within so many plies, -1 if it loses so, and else 0."""
    if game.outcome(state):
        return result_for(game, state, player)
    if not plies:
        return 0
    after = (game.apply(state, each) for each in game.actions(state))
    pick = max if game.player(state) == player else min
    return pick(forced_for(game, each, player, plies - 1) for each in after)
