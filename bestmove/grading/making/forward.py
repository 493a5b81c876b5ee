"""Makes the exam of a two-player game from its rules alone, with every wrong answer proven.

The players of its games take a win in one and allow none, and otherwise move at random. From each
stage of a game one position is searched, and asked if a quarter or more of its moves lose by force.
Nothing here uses the engine's search, so the same rules give the same questions in every release,
and training can keep clear of the exam that a registry holds.
"""

from collections import Counter
from itertools import chain, count
from random import Random
from typing import Generic

from bestmove.games.game import Game
from bestmove.games.interface.rules import LONGEST_GAME, A, S
from bestmove.grading.question import Question

QUESTIONS = 400
FEWEST = 30  # with fewer, no score would mean anything, and no question is marked
WORK_EACH = 5000  # moves to try, for one position
LEAST_WORK, MICROSECONDS = 300_000, 10_000_000  # for the whole exam, by the game's `pace`
DEEPEST = 15  # plies
MOST_RIGHT = 0.75  # the share of a question's moves
PATIENCE = 25  # a stage is given up after so many tries for each question that it has given
CAREFUL_ACTIONS = 64  # in a position with more, the players look for no win in one


def make_exam(game: Game[S, A]) -> list[Question[S, A]]:
    """A position's stage is the logarithm of the plies that its game went on for."""
    prover, asked, unmarked = Prover(game), dict[S, Question[S, A]](), dict[S, Question[S, A]]()
    tries, given = Counter[int](), Counter[int]()
    for rng in map(Random, count()):
        states = _play(prover, rng)[:-1]
        for stage in range(1, len(states).bit_length()):
            within = states[::-1][2**stage : 2 ** (stage + 1)]
            if within and tries[stage] < PATIENCE * (1 + given[stage]):
                state = within[int(rng.random() * len(within))]
                unmarked[state] = Question(state, frozenset())
                tries[stage] += 1
                if state not in asked and (right := prover.right_moves(state)):
                    asked[state] = Question(state, right)
                    given[stage] += 1
        if len(asked) >= QUESTIONS or prover.work > max(LEAST_WORK, MICROSECONDS / game.pace):
            break
    return list((asked if len(asked) >= FEWEST else unmarked).values())[:QUESTIONS]


class _OutOfWork(Exception):
    pass


class Prover(Generic[S, A]):
    def __init__(self, game: Game[S, A]) -> None:
        self.game, self.work, self._until = game, 0, 0
        self._safe_for: dict[S, int] = {}  # the plies within which the victim is known not to lose
        self._lost: set[S] = set()
        self._killers: dict[int, A] = {}  # by plies left: the move that last settled a position

    def apply(self, state: S, action: A) -> S:
        self.work += 1
        return self.game.apply(state, action)

    def right_moves(self, state: S) -> frozenset[A]:
        """The moves that are not proven to lose, unless that is nearly all of them.

        It is empty too where a look at the opponent's replies would do, as the engine takes one.
        """
        victim, self._until = self.game.player(state), self.work + WORK_EACH
        self._safe_for, self._lost = {}, set()
        right = {action: self.apply(state, action) for action in self.game.actions(state)}
        if victim is None or victim in map(self.game.outcome, right.values()):
            return frozenset()
        plausible = len(right)
        try:
            for plies in range(1, DEEPEST):
                if not (
                    safe := {a: x for a, x in right.items() if not self._loses(x, victim, plies)}
                ):
                    return frozenset()
                right, plausible = safe, len(safe) if plies == 1 else plausible
        except _OutOfWork:
            pass
        return frozenset(right if len(right) <= MOST_RIGHT * plausible else ())

    def _loses(self, state: S, victim: str, plies: int) -> bool:
        """Whether the other side can force a win within so many plies."""
        if outcome := self.game.outcome(state):
            return outcome != victim and outcome in self.game.players
        if not plies or self._safe_for.get(state, 0) >= plies:
            return False
        if state in self._lost:
            return True
        if self.work > self._until:
            raise _OutOfWork
        attacking, killer = self.game.player(state) != victim, self._killers.get(plies)
        lost = not attacking
        for action in sorted(self.game.actions(state), key=lambda each: each != killer):
            if self._loses(self.apply(state, action), victim, plies - 1) == attacking:
                lost, self._killers[plies] = attacking, action
                break
        if lost:
            self._lost.add(state)
        else:
            self._safe_for[state] = plies
        return lost


def _play(prover: Prover[S, A], rng: Random) -> list[S]:
    """The states of one game."""
    game, states = prover.game, [prover.game.opening]

    def children(state: S) -> list[S]:
        return [prover.apply(state, action) for action in game.actions(state)]

    def winning(state: S, following: list[S]) -> list[S]:
        mover = game.player(state)
        return [each for each in following if game.outcome(each) == mover]

    while len(states) < LONGEST_GAME and (actions := game.actions(state := states[-1])):
        if len(actions) > CAREFUL_ACTIONS:
            states.append(prover.apply(state, actions[int(rng.random() * len(actions))]))
            continue
        choices = sorted(children(state), key=lambda _: rng.random())
        safe = (x for x in choices if game.keeps_turn(state, x) or not winning(x, children(x)))
        states.append(next(chain(winning(state, choices), safe, choices)))
    return states
