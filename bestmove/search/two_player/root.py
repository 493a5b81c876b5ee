"""Iterative deepening: ranks a position's actions one ply deeper each iteration, within the budget.

Those in `Focus` get exact values. Any other is searched only until it is known to be worse.
"""

import math
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Generic, NamedTuple

from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.games.interface.settings import Tuning
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice, Proof
from bestmove.search.budget import NodeBudget
from bestmove.search.two_player.alphabeta import AlphaBeta, Score, SearchMemory

ONE, PROVEN, WIN = map(int, (Score.ONE, Score.PROVEN, Score.WIN))
NOT_FINITE = -ONE - 1
MAX_DEPTH = 64
SAFE_DEPTH = 3  # once an iteration this deep has begun, every score has seen the reply
EXTRA_TURNS = 2  # of the mover's, that `quick_loss` looks through: their orders are too many
# No win in so many plies is missed, from this budget up.
SURE_WINS = {3: 10_000, 5: 50_000}
ASPIRATION_WINDOW = 0.06  # on each side of the previous iteration's score, at first
ASPIRATION_DEPTH = 4  # the least depth at which it is used
ASPIRATION_GROWTH = 3  # how many times wider it gets after each failure
RESERVE = 1 / 16  # the share of the budget kept to finish an iteration whose best move changed


class RootMove(NamedTuple, Generic[A]):
    score: float
    line: tuple[A, ...]
    by_rules: bool = False  # the score owes nothing to the network
    exact: bool = True  # False if the score is only an upper bound

    @property
    def proven(self) -> Proof | None:
        if abs(self.score) >= PROVEN:
            return "win" if self.score > 0 else "loss"
        return "draw" if self.by_rules and self.exact else None


class Focus(NamedTuple, Generic[A]):
    """Which actions get exact values."""

    lines: int | None  # this many of the best; None is all
    margin: float = 0  # and any that is this near to them, as `narrowed` has it
    among: Collection[A] = ()  # the only actions to rank, if any are given


def narrowed(distance: float, value: float) -> float:
    """Scale down a distance between values, since the network's scale is compressed towards ±1."""
    return distance * (1 - min(abs(value), 1))


class _OutOfBudget(Exception):
    """The budget ran out in the middle of an iteration."""


def rank(
    network: Evaluator[S, A],
    state: S,
    budget: NodeBudget,
    focus: Focus[A],
    memory: SearchMemory | None = None,
) -> list[Choice[A]]:
    return _choices(deque(_iterations(network, state, budget, focus, memory), maxlen=1)[0])


def quick_loss(
    game: Game[S, A], state: S, action: A, extra_turns: int = EXTRA_TURNS
) -> tuple[A, ...]:
    """The line by which an action loses at once, or to the opponent's next move; else empty."""
    after = game.apply(state, action)
    if not (actions := game.actions(after)):
        return (action,) if game.reward_for(state, after) < 0 else ()
    if game.keeps_turn(state, after):  # it is lost only if each way to go on is
        if not extra_turns:
            return ()
        onward = (quick_loss(game, after, each, extra_turns - 1) for each in actions)
        lines = list(takewhile(bool, onward))
        return (action, *max(lines, key=len)) if len(lines) == len(actions) else ()
    wins = (each for each in actions if game.reward_for(after, game.apply(after, each)) > 0)
    return next(((action, each) for each in wins), ())


def rankings(
    network: Evaluator[S, A],
    state: S,
    budget: NodeBudget,
    focus: Focus[A],
    memory: SearchMemory | None = None,
) -> Iterator[list[Choice[A]]]:
    """The ranking with no search, and then after each iteration. The last may be cut short."""
    return map(_choices, _iterations(network, state, budget, focus, memory))


def _iterations(
    network: Evaluator[S, A],
    state: S,
    budget: NodeBudget,
    focus: Focus[A],
    memory: SearchMemory | None,
) -> Iterator[list[RootMove[A]]]:
    results = _static_scores(network, state, focus.among or network.game.actions(state))
    budget.nodes += len(results)
    yield results
    depth = 0
    if budget.limit > budget.nodes:
        engine = AlphaBeta(network, state, budget, memory)
        deepening = _IterativeDeepening(engine, budget, focus, results, network.game.tuning)
        yield from deepening.run()
        results, depth = deepening.results, deepening.depth
    if budget.limit and depth < SAFE_DEPTH:
        yield _without_quick_loss(network.game, state, results)


def _without_quick_loss(
    game: Game[S, A], state: S, results: list[RootMove[A]]
) -> list[RootMove[A]]:
    """Prove the best moves lost for as long as they allow a win in one, which no budget excuses."""
    while not (best := _best_first(results)[0]).proven:
        if not (line := quick_loss(game, state, best.line[0])):
            break
        lost = RootMove(len(line) - WIN, line, by_rules=True)
        results = [lost if each is best else each for each in results]
    return results


def _choices(results: list[RootMove[A]]) -> list[Choice[A]]:
    # Adding 0.0 turns the -0.0 of a negated draw into 0.0.
    return [
        Choice(each.line, min(max(each.score / ONE, -1), 1) + 0.0, each.proven, each.exact)
        for each in _best_first(results)
    ]


def _static_scores(network: Evaluator[S, A], state: S, actions: Collection[A]) -> list[RootMove[A]]:
    """Score actions with no search: by the rules if the game ends, or else by the network."""
    game, results, going = network.game, list[RootMove[A]](), dict[A, S]()
    for action in actions:
        if game.outcome(after := game.apply(state, action)):
            results.append(
                RootMove(game.reward_for(state, after) * (WIN - 1), (action,), by_rules=True)
            )
        else:
            going[action] = after
    outputs = network.evaluate(list(going.values())).tolist() if going else []
    for (action, after), output in zip(going.items(), outputs, strict=True):
        sign = 1 if game.keeps_turn(state, after) else -1
        score = sign * ONE * min(max(output, -1), 1) if math.isfinite(output) else NOT_FINITE
        results.append(RootMove(score, (action,)))
    return results


def _best_first(results: list[RootMove[A]]) -> list[RootMove[A]]:
    return sorted(results, key=lambda each: (-each.score, not each.exact, each.line[0]))


class _IterativeDeepening(Generic[A]):
    def __init__(
        self,
        engine: AlphaBeta,
        budget: NodeBudget,
        focus: Focus[A],
        results: list[RootMove[A]],
        tuning: Tuning,
    ) -> None:
        self.engine, self.budget, self.focus = engine, budget, focus
        self.lines = focus.lines or len(results)
        self.best_only = self.lines == 1 and not focus.margin
        self.selective, self.window = tuning.reductions, ASPIRATION_WINDOW * tuning.steepness
        self.results = _best_first(results)  # of the latest whole iteration, in the order to search
        self.depth = 0  # of the latest iteration
        self.wins_within = 1  # every win within this many plies has been found

    def run(self) -> Iterator[list[RootMove[A]]]:
        with suppress(_OutOfBudget):
            for depth in range(MAX_DEPTH):
                if self.selective:
                    self._search_short_mates(depth)
                if self._decided():
                    break
                if depth:
                    yield self.results
                self.depth = depth
                self._iterate(depth)
        yield self.results

    def _decided(self) -> bool:
        wins = sum(each.proven == "win" for each in self.results)
        return wins >= self.lines or all(each.proven for each in self.results)

    def _iterate(self, depth: int) -> None:
        """Search each move at this depth. Only a whole iteration replaces the last one."""
        done = [each for each in self.results if each.proven]
        waiting = [each for each in self.results if not each.proven]
        self.budget.hold_back(RESERVE if self.best_only and depth > 1 else 0)
        try:
            while waiting:
                done.append(self._score_move(waiting[0].line[0], depth, done))
                del waiting[0]
        except _OutOfBudget:
            self.budget.hold_back(0)
            self._keep_partial(done, waiting, depth)
            raise
        # A bound says little about which move is next best, so those keep their order.
        self.results = sorted(done, key=lambda each: -each.score if each.exact else WIN)

    def _keep_partial(
        self, done: list[RootMove[A]], waiting: list[RootMove[A]], depth: int
    ) -> None:
        """Keep what an unfinished iteration has proven, and any new best move."""
        # Losses and draws are kept only if all scores are exact, or a mere bound could come first.
        every = all(each.exact for each in self.results)
        proofs = {e.line[0]: e for e in done if e.proven == "win" or (e.proven and every)}
        self.results = [proofs.get(each.line[0], each) for each in self.results]
        best = max(done, key=lambda each: each.score, default=None)
        if not self.best_only or not best or depth < 2:
            return
        if best.line[0] != self.results[0].line[0] or best.proven == "loss":
            for each in waiting:
                worse = each.score < min(best.score, ONE) and best.score > -ONE
                done.append(each if worse else self._score_move(each.line[0], depth - 2, done))
            self.results = done

    def _score_move(self, action: A, depth: int, rivals: list[RootMove[A]]) -> RootMove[A]:
        """An exact score if the action is in focus, given the moves searched so far; else a bound.

        As in PVS, a reduced null-window search comes first.
        """
        scores = sorted((each.score for each in rivals if each.exact), reverse=True)
        # Values are shown clipped to ±1, and a bound must be below the best even then.
        last = min(scores[self.lines - 1], ONE) if len(scores) >= self.lines else -ONE
        if last <= -ONE:
            return self._aspiration_search(action, depth, None if rivals else self.results[0].score)
        alpha = int(last - ONE * narrowed(self.focus.margin, last / ONE)) - 1
        reduction = self.engine.root_reduction(len(rivals), depth)
        score, by_rules = self._search(action, depth - reduction, alpha, alpha + 1)
        if score > alpha and reduction:
            score, by_rules = self._search(action, depth, alpha, alpha + 1)
        if score > alpha:
            score, by_rules = self._search(action, depth, alpha, WIN)
        if score <= -PROVEN:  # a proof is never searched again, so it must be exact now
            score, by_rules = self._search(action, depth, alpha := -WIN, WIN)
        exact = score > alpha
        return RootMove(score, self.engine.line() if exact else (action,), by_rules, exact)

    def _aspiration_search(self, action: A, depth: int, previous: float | None) -> RootMove[A]:
        """An exact score, from a window around the previous one that widens until it holds."""
        alpha, beta, delta = -WIN, WIN, ONE
        if (
            self.selective
            and depth >= ASPIRATION_DEPTH
            and previous is not None
            and abs(previous) < ONE
        ):
            delta = int(ONE * narrowed(self.window, previous / ONE)) + 1
            alpha, beta = int(previous) - delta, int(previous) + delta
        while True:
            score, by_rules = self._search(action, depth, alpha, beta)
            if alpha < score < beta:
                return RootMove(score, self.engine.line(), by_rules)
            delta *= ASPIRATION_GROWTH
            if score <= alpha:
                alpha = score - delta if score - delta > -ONE else -WIN
            else:
                beta = score + delta if score + delta < ONE else WIN

    def _search_short_mates(self, depth: int) -> None:
        """Search exhaustively for a short win, or a quicker win, which reductions may hide."""
        best = max(each.score for each in self.results)
        if best >= PROVEN:
            longest = WIN - best - 2
        else:
            due = (
                x for x, least in SURE_WINS.items() if self.budget.limit >= least and depth >= x - 2
            )
            longest = max(due, default=0)
        while depth and self.wins_within + 2 <= longest:
            self.wins_within = plies = self.wins_within + 2
            for at, each in enumerate(self.results):
                window = WIN - plies - 1, WIN
                if each.score < WIN - plies and each.proven in (None, "win"):
                    score, by_rules = self._search(
                        each.line[0], plies - 1, *window, exhaustive=True
                    )
                    if score > window[0]:
                        self.results[at], longest = RootMove(score, self.engine.line(), by_rules), 0

    def _search(
        self, action: A, depth: int, alpha: int, beta: int, *, exhaustive: bool = False
    ) -> tuple[int, bool]:
        if not (found := self.engine.score(action, depth, alpha, beta, exhaustive)):
            raise _OutOfBudget
        return found
