"""Seeded games between the levels of one network."""

from collections import Counter

from bestmove.games.interface import DRAW, SOLVED, STUCK, A, S
from bestmove.network.runtime import Evaluator
from bestmove.search import best_move


def match(
    network: Evaluator[S, A], level: str, rival: str | None = None, *, games: int
) -> Counter[str]:
    """The `wins`, `draws` and `losses` of `level`. Sides swap; a puzzle has no rival."""
    game, results = network.game, Counter[str]()
    for seed in range(games):
        side, state = game.players[seed % 2] if game.players else None, game.opening
        while not (outcome := game.outcome(state)):
            mover = level if game.player(state) == side else rival
            answer = best_move(network, state, level=mover, seed=seed)
            if not game.players and answer.ranking[0].proven == "loss":
                break  # the rest could only decide how many pegs are left
            state = game.apply(state, answer.line[0])
        results[{side or SOLVED: "wins", DRAW: "draws"}.get(outcome or STUCK, "losses")] += 1
    return results
