"""Makes the exam of a two-player game that is too large to solve.

    python -m bestmove.grading.making.tactics GAME > bestmove/games/GAME/exam.csv

It asks for moves that keep the most material, where at least half of the moves give some away. The
labels come from a search that counts material, so they owe nothing to any network.
"""

import sys
from collections.abc import Iterator
from itertools import count, islice
from random import Random

from bestmove.games import find_game
from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.grading.question import Question
from bestmove.matches.baselines import Material
from bestmove.search import best_move

POSITIONS = 500
PLAY, SIFT, LABEL = 60, 500, 10_000  # the budgets to play games, shortlist positions and label them
LONGEST = 90  # plies
SLIPS = 0.5  # the average number of random moves by each side in a game


def sample(game: Game[S, A], seed: int) -> Iterator[Question[S, A]]:
    """Yield at most one question from each of a series of games with random mistakes."""
    counter, asked = Material(game), set()
    for number in count(seed):
        rng, state, passed = Random(number), game.opening, list[S]()
        while not game.outcome(state) and len(passed) < LONGEST:
            passed.append(game.read(game.write(state)))
            answer = best_move(counter, state, budget=PLAY, seed=number)
            slips = rng.random() < SLIPS / game.length
            state = game.apply(state, rng.choice(game.actions(state)) if slips else answer.line[0])
        for state in rng.sample(passed, len(passed)):
            if state not in asked and _keeping(counter, state, SIFT):
                if right := _keeping(counter, state, LABEL):
                    asked.add(state)
                    yield Question(state, right)
                break


def _keeping(counter: Material[S, A], state: S, budget: int) -> frozenset[A]:
    """The moves that are within less than a piece of the best; none if that is most of them."""
    if len(counter.game.actions(state)) < 3:
        return frozenset()
    ranking = best_move(counter, state, budget=budget).ranking
    right = frozenset(
        each.action for each in ranking if each.value > ranking[0].value - counter.UNIT
    )
    return right if 2 * len(right) <= len(ranking) else frozenset()


if __name__ == "__main__":
    examined = find_game(sys.argv[1])
    print("state,winning_actions")
    for question in islice(sample(examined, 0), POSITIONS):
        right = " ".join(map(str, sorted(question.right)))
        print(f'"{examined.write(question.state)}",{right}', flush=True)
