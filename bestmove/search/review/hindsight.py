"""Judges the moves of a two-player game, with hindsight.

Each position is searched for the best move other than the one that was played, from the last
position back and with one table. The played move is worth what the next position is. So whatever a
later search finds, a proof included, reaches the earlier moves that led to it.
"""

from dataclasses import replace
from typing import Generic

from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.games.reading.moves import History
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice, Proof
from bestmove.search.review.clock import Clock
from bestmove.search.review.judgements import LOSSES, Judged
from bestmove.search.two_player.alphabeta import SearchMemory
from bestmove.search.two_player.root import Focus, rank

FIRST_EFFORT = 0.4  # for every position; the rest goes to those where the value swings
SWINGING = 0.25  # the share of the positions that are then searched again, at most
SWING = 0.07  # the least loss of value that gets a move searched again
LEAST_POSITIONS = 400  # with fewer, a search may take any capture for a gain
TABLE_ENTRIES = 2**19
LONGEST_LINE = 16  # plies, unless it is a proof
RESULTS: dict[int, Proof] = {1: "win", 0: "draw", -1: "loss"}


def judge(network: Evaluator[S, A], history: History, clock: Clock) -> list[Judged[A]]:
    hindsight, plies = _Hindsight(network, history, clock), [*range(len(history.states))]
    if network.game.tuning.review_share is None:
        hindsight.search(plies, 1)
    else:
        hindsight.search(plies, FIRST_EFFORT)
        swings = _swings(hindsight.judged())[: max(2, int(SWINGING * len(plies)))]
        hindsight.search(sorted(swings), (1 - FIRST_EFFORT) / SWINGING)
    return hindsight.judged()


def _swings(moves: list[Judged[A]]) -> list[int]:
    """The positions whose searches set the doubtful judgements, the most doubtful first.

    For each such move, those are its own and the next in which a better move was found.
    """
    doubtful = [ply for ply, move in enumerate(moves) if move.loss >= SWING and not move.proven]
    plies = []
    for ply in sorted(doubtful, key=lambda ply: abs(moves[ply].loss - LOSSES["mistake"])):
        later = (at for at in range(ply + 1, len(moves)) if moves[at].judgement != "best")
        plies += [ply, next(later, len(moves))]
    return [*dict.fromkeys(plies)]


class _Hindsight(Generic[S, A]):
    def __init__(self, network: Evaluator[S, A], history: History, clock: Clock) -> None:
        self.states, self.actions, self.clock = history.states, history.actions, clock
        # If a claimable draw would have ended the game in a position, the players did not claim it.
        self.networks: list[Evaluator[S, A]] = [
            _Unclaimed(network) if network.game.outcome(state) else network for state in self.states
        ]
        self.memory = SearchMemory(min(clock.positions * len(self.states), TABLE_ENTRIES))
        self.others: list[list[Choice[A]]] = [[] for _ in self.states]  # the unplayed moves, ranked
        self.starved: set[int] = set()  # the plies whose searches were too short to trust

    def search(self, plies: list[int], effort: float) -> None:
        for left, ply in reversed([*enumerate(plies, 1)]):
            game, played = self.networks[ply].game, self.actions[ply : ply + 1]
            # With all its past, any repetition would score as a draw.
            state = game.without_harmless_past(self.states[ply])
            if others := [action for action in game.actions(state) if action not in played]:
                focus = Focus(1 if game.tuning.review_share else None, among=others)
                with self.clock.search(effort, 2 / (left + 1), LEAST_POSITIONS) as budget:
                    ranking = rank(self.networks[ply], state, budget, focus, self.memory)
                cut_short = not budget.limit or budget.out_of_time
                if not (cut_short and budget.nodes < LEAST_POSITIONS):
                    self.others[ply] = ranking
                    self.starved.discard(ply)
                elif not self.others[ply]:
                    self.others[ply] = ranking
                    self.starved.add(ply)

    def judged(self) -> list[Judged[A]]:
        choices, moves = self.others[-1], []
        for ply in reversed(range(len(self.actions))):
            played = self._played(ply, choices)
            choices = [played, *self.others[ply]]
            move = Judged.by_value(played, max(choices, key=_preference))
            if self.starved & {ply, ply + 1} and move.judgement in LOSSES and not move.proven:
                move = replace(move, judgement="good")
            moves.append(move)
        return moves[::-1]

    def _played(self, ply: int, replies: list[Choice[A]]) -> Choice[A]:
        """The move at this ply, valued by the choices in the position after it."""
        game, action, (state, after) = (
            self.networks[ply].game,
            self.actions[ply],
            self.states[ply : ply + 2],
        )
        if game.outcome(after):
            reward = game.reward_for(state, after)
            return Choice((action,), float(reward), RESULTS[reward])
        best, sign = max(replies, key=_preference), 1 if game.keeps_turn(state, after) else -1
        played = Choice((action, *best.line), sign * best.value + 0.0, None)
        if best.proven == "win" or all(each.proven for each in replies):
            return replace(played, proven=RESULTS[round(played.value)])
        return replace(played, line=played.line[:LONGEST_LINE])


def _preference(choice: Choice[A]) -> tuple[float, float]:
    """Sorts by value, and then a quicker win and a slower loss higher."""
    sign = {"win": 1, "loss": -1}.get(choice.proven or "", 0)
    return choice.value, sign / len(choice.line)


class _Unclaimed(Generic[S, A]):
    """The same evaluator, for the game in which nobody claims a draw."""

    def __init__(self, network: Evaluator[S, A]) -> None:
        self.game: Game[S, A] = network.game.without_claims()
        self.evaluate, self.dense = network.evaluate, network.dense
