"""One `go`: a search on its own thread, which reports each iteration and then its move."""

import math
from collections.abc import Callable
from threading import Event, Thread
from time import monotonic
from typing import Any, NamedTuple

from bestmove.matches.uci import centipawns
from bestmove.network.runtime import Network
from bestmove.search import budget_for
from bestmove.search.answer import Choice
from bestmove.search.budget import NodeBudget
from bestmove.search.levels import BEST, choose, margin
from bestmove.search.two_player.alphabeta import SearchMemory
from bestmove.search.two_player.root import Focus, rankings
from bestmove_cli.uci.limits import Limits

LAST_ROUND = 0.6  # the share of a move's time after which a new iteration would seldom finish


class Options(NamedTuple):
    lines: int
    level: str
    seed: int | None
    memory: SearchMemory | None


class Thinking:
    """A search on a background thread, which the constructor starts."""

    def __init__(
        self,
        network: Network[Any, str],
        state: Any,
        limits: Limits,
        options: Options,
        say: Callable[[str], None],
    ) -> None:
        # If a draw could be claimed here, asking for a move means that it was not: play on.
        rules = network.game.without_claims() if network.game.outcome(state) else network.game
        self._network, self._state = network.playing(rules), state
        self._limits, self._options, self._say = limits, options, say
        self._started = self._timed_from = monotonic()
        self._stopped, self._released = False, Event()  # set once it may give its move
        if not limits.waits:
            self._released.set()
        self._thread = Thread(target=self._run, name="search", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped = True
        self._released.set()
        self._thread.join()

    def finish(self) -> None:
        """Wait for the search's move. A search that is waiting for `stop` is stopped."""
        if self._released.is_set():
            self._thread.join()
        self.stop()

    def start_clock(self) -> None:
        """Start timing the search, at `ponderhit`: the move that it pondered on was played."""
        self._timed_from = monotonic()
        self._released.set()

    def _run(self) -> None:
        line: tuple[str, ...] = ()
        try:
            line = self._search()
        finally:
            self._released.wait()
            self._say(f"bestmove {' ponder '.join(line[:2]) or '(none)'}")

    def _search(self) -> tuple[str, ...]:
        game, limits, (lines, level, seed, memory) = self._network.game, self._limits, self._options
        if not (legal := game.actions(self._state)):
            self._say(f"info depth 0 score {'mate' if game.reward(self._state) else 'cp'} 0")
            return tuple(game.searchable(self._state).actions()[:1])  # a dead draw still has moves
        among = [move for move in legal if move in limits.among] or legal
        most = limits.nodes if level == BEST else budget_for(self._network, None, None, level)
        seconds = math.inf if limits.waits else limits.seconds
        budget = NodeBudget(min(most, limits.nodes), seconds, math.inf, self._goes_on)
        focus = Focus(lines, margin(game, self._state, level), among=among)
        whole = 0
        for depth, ranking in enumerate(
            rankings(self._network, self._state, budget, focus, memory)
        ):
            cut = budget.out_of_time or budget.nodes >= budget.limit
            whole = max(1, whole if cut else depth)
            if depth or budget.nodes >= budget.limit:
                self._report(ranking[:lines], whole, budget.nodes)
            forced = limits.on_clock and len(legal) == 1
            if depth and (depth >= limits.depth or forced or self._too_late_for_a_round()):
                break
        return choose(game, self._state, ranking, level, seed, searched=True).line

    def _used(self) -> float:
        """The share of its time that has gone. Its clock does not run while it ponders."""
        if not self._released.is_set():
            return 0
        return (monotonic() - self._timed_from) / self._limits.seconds

    def _too_late_for_a_round(self) -> bool:
        return self._limits.on_clock and self._used() > LAST_ROUND

    def _goes_on(self) -> bool:
        return not self._stopped and self._used() < 1

    def _report(self, ranking: list[Choice[str]], depth: int, nodes: int) -> None:
        seconds = max(monotonic() - self._started, 1e-3)
        effort = f"nodes {nodes} nps {int(nodes / seconds)} time {int(1000 * seconds)}"
        for place, choice in enumerate(ranking, 1):
            score = _score(choice) if choice.exact else f"{_score(choice)} upperbound"
            line = " ".join(choice.line)
            self._say(f"info depth {depth} multipv {place} score {score} {effort} pv {line}")


def _score(choice: Choice[str]) -> str:
    if choice.proven in ("win", "loss"):
        moves = (len(choice.line) + 1) // 2
        return f"mate {moves}" if choice.proven == "win" else f"mate -{moves}"
    return f"cp {centipawns(choice.value)}"
