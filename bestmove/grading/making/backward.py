"""Makes a puzzle's exam by playing backwards from a solution, so that each position has one."""

import random
from collections.abc import Iterator
from itertools import islice

from bestmove.games.game import Puzzle
from bestmove.games.interface.rules import A, S
from bestmove.grading.question import Question

QUESTIONS = 400
SPARE = 4  # positions that backward play must find, for each one that is asked
WALKS = 20_000
SEED = 1000
SHORTEST = 0.3  # the fewest moves to undo, as a share of a game; later positions are for training


def sample(game: Puzzle[S, A], seed: int) -> Iterator[tuple[S, A]]:
    """Solvable states, no two alike up to symmetry, each with an action that keeps a solution.

    A walk takes back a random number of moves, or as many as it can.
    """
    rng, seen = random.Random(seed), {game.canonical(game.opening)}
    shortest = max(1, round(SHORTEST * game.length))
    for _ in range(WALKS):
        state, actions = rng.choice(game.solutions), []
        for _ in range(rng.randint(shortest, game.length)):
            if earlier := game.earlier(state):
                state, action = rng.choice(earlier)
                actions.append(action)
        if len(actions) >= shortest and game.canonical(state) not in seen:
            seen.add(game.canonical(state))
            yield state, actions[-1]


def make_exam(game: Puzzle[S, A]) -> list[Question[S, A]]:
    """Make the exam. A small board's is shorter, to leave most positions for training."""
    found = list(islice(sample(game, SEED), QUESTIONS * SPARE))
    return [Question(state, frozenset([action])) for state, action in found[: len(found) // SPARE]]
