"""Seeded games at the levels of one network. Each begins at the opening, as a person's would."""

from bestmove.games.interface.rules import DRAW, SOLVED
from bestmove.search import best_move


def at_level(network, level):
    return lambda state, history, seed: best_move(network, state, level=level, seed=seed).action


def duel(game, player, rival, games):
    """The first player's scores. The two take turns to start."""
    scores = []
    for seed in range(games):
        side, state, history = game.players[seed % 2], game.opening, []
        while not (outcome := game.outcome(state)):
            history.append((player if game.player(state) == side else rival)(state, history, seed))
            state = game.apply(state, history[-1])
        scores.append({side: 1, DRAW: 0.5}.get(outcome, 0))
    return scores


def solved(network, level, games):
    """How many games of a puzzle end well."""
    game, count = network.game, 0
    for seed in range(games):
        state = game.opening
        # Once it is lost, the rest could only decide how many pegs are left.
        while (answer := best_move(network, state, level=level, seed=seed)).proven != "loss":
            if game.outcome(state):
                break
            state = game.apply(state, answer.action)
        count += game.outcome(state) == SOLVED
    return count
