"""Makes a puzzle's exam by playing backwards from a solution, so that each position has one.

`python -m bestmove.grading.backward GAME` prints a game's `exam.csv`.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice

from bestmove.games import find_game
from bestmove.games.interface import A, Puzzle, S

QUESTIONS = 400
SEED = 1000
SHORTEST = 0.3  # of a whole game: the few positions nearer the end must be left for training


def sample(game: Puzzle[S, A], seed: int) -> Iterator[tuple[S, A]]:
    """Solvable states, no two alike up to symmetry, each with an action that keeps a solution.

    A walk takes back a random number of moves, or as many as it can.
    """
    rng, seen = random.Random(seed), {game.canonical(game.opening)}
    shortest = round(SHORTEST * game.length)
    while True:
        state, actions = rng.choice(game.solutions), []
        for _ in range(rng.randint(shortest, game.length)):
            if earlier := game.earlier(state):
                state, action = rng.choice(earlier)
                actions.append(action)
        if len(actions) >= shortest and game.canonical(state) not in seen:
            seen.add(game.canonical(state))
            yield state, actions[-1]


def write_exam(game: Puzzle[S, A]) -> str:
    asked = islice(sample(game, SEED), QUESTIONS)
    rows = (f"backward,{game.write(state)},{action}\n" for state, action in asked)
    return "kind,state,winning_actions\n" + "".join(rows)


if __name__ == "__main__":
    puzzle = find_game(sys.argv[1])
    assert isinstance(puzzle, Puzzle)
    sys.stdout.write(write_exam(puzzle))
