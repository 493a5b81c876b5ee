"""Ranks the actions in a position of a puzzle, with or without a search."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import TypeAlias

from bestmove.games.game import Puzzle
from bestmove.games.interface.rules import SOLVED, A, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice
from bestmove.search.budget import NodeBudget
from bestmove.search.puzzle.beam import BeamSearch

LOST, OPEN, WON = range(3)
Value: TypeAlias = tuple[int, float]
"""LOST with the best merit that it is known to reach, OPEN with the network's estimate, or WON."""


def rank(
    game: Puzzle[S, A], network: Evaluator[S, A], state: S, budget: NodeBudget
) -> list[Choice[A]]:
    if budget.limit:
        lines = BeamSearch(network, state, budget).run()
    else:
        actions = game.actions(state)
        budget.nodes = len(actions)
        values = _rate_each(game, network, [game.apply(state, action) for action in actions])
        lines = [(value, (action,)) for action, value in zip(actions, values, strict=True)]
    return _choices(sorted(lines, key=itemgetter(0), reverse=True))


def _rate_each(game: Puzzle[S, A], network: Evaluator[S, A], states: list[S]) -> list[Value]:
    """Rate states with no search: by the rules if the game is over, or else by the network."""
    outcomes = list(map(game.outcome, states))
    going = [state for state, outcome in zip(states, outcomes, strict=True) if not outcome]
    outputs = iter(network.evaluate(going).tolist() if going else ())
    values: list[Value] = []
    for state, outcome in zip(states, outcomes, strict=True):
        if not outcome:
            values.append((OPEN, output if math.isfinite(output := next(outputs)) else -math.inf))
        else:
            values.append((WON, 0) if outcome == SOLVED else (LOST, game.merit(state)))
    return values


def _choices(lines: Sequence[tuple[Value, tuple[A, ...]]]) -> list[Choice[A]]:
    """Make the `Choice`s. Estimates keep the network's scale, with wins above and losses below."""
    finite = [0.0, *[value for (kind, value), _ in lines if kind == OPEN and value > -math.inf]]
    top, bottom = max(finite), min(finite)
    made = []
    for (kind, value), line in lines:
        if kind == OPEN:
            made.append(Choice(line, value if value >= bottom else bottom - 1, None))
        elif kind == WON:
            made.append(Choice(line, 1.0 if top < 1 else top + 1, "win"))
        else:
            made.append(Choice(line, bottom + value, "loss"))
    return made
