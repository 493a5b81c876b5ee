"""Iterative deepening: ranks a position's actions one ply deeper each round, within the budget.

Those in `Focus` get exact values. Any other is searched only until it is known to be worse.
"""

import math
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Generic, NamedTuple

from bestmove.games.interface import A, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice, Proof
from bestmove.search.budget import NodeBudget
from bestmove.search.two_player.alphabeta import AlphaBeta, Score

ONE, PROVEN, WIN = map(int, (Score.ONE, Score.PROVEN, Score.WIN))
NOT_FINITE = -ONE - 1
MAX_DEPTH = 64
MATE_BUDGET = 10_000  # from this budget up, no win in two is missed
ASPIRATION = 0.06  # how near to the last round's best score the next is first looked for
RESERVE = 1 / 16  # of the budget, to finish a round in which the best move has changed


class Result(NamedTuple, Generic[A]):
    score: float
    line: tuple[A, ...]
    sure: bool = False  # the score owes nothing to the network
    exact: bool = True  # or else the action is worth at most this

    @property
    def proven(self) -> Proof | None:
        if abs(self.score) >= PROVEN:
            return "win" if self.score > 0 else "loss"
        return "draw" if self.sure and self.exact else None


class Focus(NamedTuple, Generic[A]):
    """Which actions get exact values."""

    lines: int | None  # the best so many; None is all
    margin: float = 0  # and any that is this near to them, as `narrowed` has it
    action: A | None = None  # and this one
    among: Collection[A] = ()  # the only actions to rank, if any are given


def narrowed(distance: float, value: float) -> float:
    """What a distance near 0 comes to at this value: the scale is compressed towards ±1."""
    return distance * (1 - min(abs(value), 1))


class _Spent(Exception):
    """The budget ran out in the middle of a round."""


def rank(
    network: Evaluator[S, A], state: S, budget: NodeBudget, focus: Focus[A]
) -> list[Choice[A]]:
    return _choices(deque(_rounds(network, state, budget, focus), maxlen=1)[0])


def rankings(
    network: Evaluator[S, A], state: S, budget: NodeBudget, focus: Focus[A]
) -> Iterator[list[Choice[A]]]:
    """The ranking with no search, and then after each round, of which the last may be cut short."""
    return map(_choices, _rounds(network, state, budget, focus))


def _rounds(
    network: Evaluator[S, A], state: S, budget: NodeBudget, focus: Focus[A]
) -> Iterator[list[Result[A]]]:
    results = _rate_each(network, state, focus.among or network.game.actions(state))
    budget.nodes += len(results)
    yield results
    if budget.limit > budget.nodes:
        yield from _Deepening(network, state, budget, focus, results).run()


def _choices(results: list[Result[A]]) -> list[Choice[A]]:
    # Adding 0.0 turns the -0.0 of a negated draw into 0.0.
    return [
        Choice(each.line, min(max(each.score / ONE, -1), 1) + 0.0, each.proven, each.exact)
        for each in _best_first(results)
    ]


def _rate_each(network: Evaluator[S, A], state: S, actions: Collection[A]) -> list[Result[A]]:
    """With no search: the rules score an action that ends the game, and the network any other."""
    game, results, going = network.game, list[Result[A]](), dict[A, S]()
    for action in actions:
        if game.outcome(after := game.apply(state, action)):
            results.append(Result(game.reward(after) * (WIN - 1), (action,), sure=True))
        else:
            going[action] = after
    outputs = network.evaluate(list(going.values())).tolist() if going else []
    for action, output in zip(going, outputs, strict=True):
        score = -ONE * min(max(output, -1), 1) if math.isfinite(output) else NOT_FINITE
        results.append(Result(score, (action,)))
    return results


def _best_first(results: list[Result[A]]) -> list[Result[A]]:
    return sorted(results, key=lambda each: (-each.score, not each.exact, each.line[0]))


class _Deepening(Generic[S, A]):
    def __init__(
        self,
        network: Evaluator[S, A],
        state: S,
        budget: NodeBudget,
        focus: Focus[A],
        results: list[Result[A]],
    ) -> None:
        self.search, self.budget, self.focus = AlphaBeta(network, state, budget), budget, focus
        self.lines = focus.lines or len(results)
        self.best_only = self.lines == 1 and not focus.margin and focus.action is None
        self.selective = network.game.pruning.reductions
        self.results = _best_first(results)  # of the latest whole round, in the order to search
        self.wins_within = 1  # plies, up to which every win has been found

    def run(self) -> Iterator[list[Result[A]]]:
        with suppress(_Spent):
            for depth in range(MAX_DEPTH):
                if self.selective:
                    self._find_quick_wins(depth)
                if self._decided():
                    break
                if depth:
                    yield self.results
                self._deepen(depth)
        yield self.results

    def _decided(self) -> bool:
        wins = sum(each.proven == "win" for each in self.results)
        unproven = [each.line[0] for each in self.results if not each.proven]
        return not unproven or (wins >= self.lines and self.focus.action not in unproven)

    def _deepen(self, depth: int) -> None:
        """Scores from different depths do not compare, so only a whole round replaces the last."""
        done = [each for each in self.results if each.proven]
        waiting = [each for each in self.results if not each.proven]
        self.budget.hold_back(RESERVE if self.best_only and depth > 1 else 0)
        try:
            while waiting:
                done.append(self._score(waiting[0].line[0], depth, done))
                del waiting[0]
        except _Spent:
            self.budget.hold_back(0)
            self._finish_early(done, waiting, depth)
            raise
        # A bound says little about which move is next best, so those keep their order.
        self.results = sorted(done, key=lambda each: -each.score if each.exact else WIN)

    def _finish_early(self, done: list[Result[A]], waiting: list[Result[A]], depth: int) -> None:
        """Keep what an unfinished round has proven, and a new best move if it has found one."""
        every = all(each.exact for each in self.results)  # or else a bound could come first
        proofs = {e.line[0]: e for e in done if e.proven == "win" or (e.proven and every)}
        self.results = [proofs.get(each.line[0], each) for each in self.results]
        best = max(done, key=lambda each: each.score, default=None)
        if not self.best_only or not best or depth < 2:
            return
        if best.line[0] != self.results[0].line[0] or best.proven == "loss":
            for each in waiting:
                worse = each.score < min(best.score, ONE) and best.score > -ONE
                done.append(each if worse else self._score(each.line[0], depth - 2, done))
            self.results = done

    def _score(self, action: A, depth: int, rivals: list[Result[A]]) -> Result[A]:
        """Exact if the action is in focus, given the rivals so far, and else a bound."""
        scores = sorted((each.score for each in rivals if each.exact), reverse=True)
        # Values are shown clipped to ±1, and a bound must be below the best even then.
        last = min(scores[self.lines - 1], ONE) if len(scores) >= self.lines else -ONE
        if last <= -ONE or action == self.focus.action:
            return self._exactly(action, depth, None if rivals else self.results[0].score)
        alpha = int(last - ONE * narrowed(self.focus.margin, last / ONE)) - 1
        late = self.selective * ((depth > 3 and len(rivals) > 2) + (depth > 5 and len(rivals) > 7))
        score, sure = self._ask(action, depth - late, alpha, alpha + 1)
        if score > alpha and late:
            score, sure = self._ask(action, depth, alpha, alpha + 1)
        if score > alpha:
            score, sure = self._ask(action, depth, alpha, WIN)
        if score <= -PROVEN:  # a proof is never searched again, so it must be exact now
            score, sure = self._ask(action, depth, alpha := -WIN, WIN)
        exact = score > alpha
        return Result(score, self.search.line() if exact else (action,), sure, exact)

    def _exactly(self, action: A, depth: int, guess: float | None) -> Result[A]:
        """A narrow window around a guess is quicker, and widens until the score is inside."""
        low, high, reach = -WIN, WIN, ONE
        if self.selective and depth > 3 and guess is not None and abs(guess) < ONE:
            reach = int(ONE * narrowed(ASPIRATION, guess / ONE)) + 1
            low, high = int(guess) - reach, int(guess) + reach
        while True:
            score, sure = self._ask(action, depth, low, high)
            if low < score < high:
                return Result(score, self.search.line(), sure)
            reach *= 3
            if score <= low:
                low = score - reach if score - reach > -ONE else -WIN
            else:
                high = score + reach if score + reach < ONE else WIN

    def _find_quick_wins(self, depth: int) -> None:
        """Reductions may hide a win. Try every line for one in two, or quicker than the best."""
        best = max(each.score for each in self.results)
        longest = WIN - best - 2 if best >= PROVEN else 3 * (self.budget.limit >= MATE_BUDGET)
        while depth and self.wins_within + 2 <= longest:
            self.wins_within = plies = self.wins_within + 2
            for at, each in enumerate(self.results):
                window = WIN - plies - 1, WIN
                if each.score < WIN - plies and each.proven in (None, "win"):
                    score, sure = self._ask(each.line[0], plies - 1, *window, thorough=True)
                    if score > window[0]:
                        self.results[at], longest = Result(score, self.search.line(), sure), 0

    def _ask(
        self, action: A, depth: int, alpha: int, beta: int, *, thorough: bool = False
    ) -> tuple[int, bool]:
        if not (found := self.search.score(action, depth, alpha, beta, thorough)):
            raise _Spent
        return found
