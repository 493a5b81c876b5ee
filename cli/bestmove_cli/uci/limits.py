"""Reads the words after `go`, and decides how much of its clock a move may take."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bestmove.search import NO_LIMIT

MOVES_LEFT = 22  # the moves that are assumed to remain, unless `movestogo` gives fewer
INCREMENT_SHARE = 0.8
MOST_OF_CLOCK = 0.5
NUMBER = re.compile(r"-?[0-9]{1,12}(\.[0-9]*)?")
MOVE = re.compile(r"([a-h][1-8]){2}[qrbn]?")


@dataclass(frozen=True)
class Limits:
    seconds: float
    nodes: int
    depth: float  # plies
    among: list[str]  # the only moves to search, if any are given
    waits: bool  # whether it holds its move until `stop` or `ponderhit`
    on_clock: bool


def read_limits(words: Sequence[str], white: bool, overhead: int) -> Limits:
    """Parse the words after `go`. Its times and `overhead`, each move's lag, are milliseconds."""
    pairs = pairwise(words)
    given = {name: float(text) for name, text in pairs if NUMBER.fullmatch(text)}
    side, time = "w" if white else "b", given.get("movetime", math.inf)
    if (left := given.get(f"{side}time")) is not None:
        moves = min(max(given.get("movestogo") or MOVES_LEFT, 1), MOVES_LEFT)
        increment = given.get(f"{side}inc", 0)
        share = left / moves + INCREMENT_SHARE * increment
        # The overhead comes out of each move's share, but never leaves it with nothing.
        time = min(
            time, max(share - overhead, share / 4), MOST_OF_CLOCK * max(left - overhead, left / 8)
        )
    # For `go mate N`, search past 2N plies, since pruning may hide a mate at its own depth.
    depth = given.get("depth", 2 * given.get("mate", math.inf) + 6)
    unlimited = time == depth == math.inf and "nodes" not in given
    return Limits(
        seconds=math.inf if "infinite" in words else max(time, 1) / 1000,
        nodes=int(max(given.get("nodes", NO_LIMIT), 0)),
        depth=depth,
        among=list(filter(MOVE.fullmatch, words)),
        waits=unlimited or not {"infinite", "ponder"}.isdisjoint(words),
        on_clock=left is not None,
    )
