"""Makes the exam of a two-player game from its rules alone, with every answer proven.

It plays at random, and tries to solve positions near the end of each game. One is asked if a wrong
move can be shown to be worse than a right one. Nothing here uses the search, so the same rules
give the same exam in every release, and training can keep clear of the one that a registry holds.
"""

import math
from itertools import count
from random import Random
from typing import Generic

from bestmove.games.game import Game
from bestmove.games.interface.rules import LONGEST_GAME, A, S
from bestmove.grading.question import Question

QUESTIONS = 400
WORK, WORK_EACH = 600_000, 400  # moves to try in all, and beyond two plies for one position
DEEPEST = 7  # plies
LAST_PLIES, ASKED_EACH_GAME = 12, 2
LOSS, WIN = -1, 1
Bounds = tuple[int, int]
"""The least and the most that the mover is proven to get."""


def make_exam(game: Game[S, A]) -> list[Question[S, A]]:
    prover, asked = Prover(game), dict[S, Question[S, A]]()
    for rng in map(Random, count()):
        states = [game.opening]
        while len(states) < LONGEST_GAME and (actions := game.actions(states[-1])):
            states.append(prover.apply(states[-1], actions[int(rng.random() * len(actions))]))
        before = len(asked)
        for state in sorted(states[1:-1][-LAST_PLIES:], key=lambda _: rng.random()):
            if len(asked) < before + ASKED_EACH_GAME and (right := prover.right_moves(state)):
                asked[state] = Question(state, right)
        if len(asked) >= QUESTIONS or prover.work > WORK:
            break
    return list(asked.values())[:QUESTIONS]


class Prover(Generic[S, A]):
    def __init__(self, game: Game[S, A]) -> None:
        self.game, self.work, self._until = game, 0, math.inf
        self._proven: dict[S, int] = {}

    def apply(self, state: S, action: A) -> S:
        self.work += 1
        return self.game.apply(state, action)

    def right_moves(self, state: S) -> frozenset[A]:
        """The proven best moves; empty if unproven, over half of all, or if one wins at once."""
        game = self.game
        after = {action: self.apply(state, action) for action in game.actions(state)}
        if any(game.reward(each) == WIN for each in after.values()):
            return frozenset()
        self._proven, self._until = {}, self.work + len(after) ** 2 + WORK_EACH
        for depth in range(1, DEEPEST):
            worths = {action: self._worth(each, depth) for action, each in after.items()}
            if self.work > self._until:
                break
            # Where all other moves are proven to lose, the one that is left is the best there is.
            most = max(high for _, high in worths.values())
            right = frozenset(action for action, (_, high) in worths.items() if high == most)
            sure = len(right) == 1 or all(worths[action][0] == most for action in right)
            wrong = max((worths[action][1] for action in worths.keys() - right), default=WIN)
            if sure and (wrong == LOSS or min(worths[action][0] for action in right) >= wrong):
                return right if 2 * len(right) <= len(worths) else frozenset()
        return frozenset()

    def _worth(self, state: S, depth: int) -> Bounds:
        """The proven bounds on a state's result, for the side that has just moved."""
        if state not in self._proven and self.game.outcome(state):
            self._proven[state] = self.game.reward(state)
        if state in self._proven:
            return self._proven[state], self._proven[state]
        if not depth or self.work > self._until:
            return LOSS, WIN
        low = high = LOSS  # for the side that is to move
        for action in self.game.actions(state):
            least, most = self._worth(self.apply(state, action), depth - 1)
            low, high = max(low, least), max(high, most)
            if low == WIN:
                break
        if low == high:
            self._proven[state] = -low
        return -high, -low
