"""How a position of a puzzle stands, and the value that a client is shown for it."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from bestmove.games.interface import A, S
from bestmove.network.runtime import Evaluator
from bestmove.search.answer import Choice

LOST, OPEN, WON = range(3)
Value: TypeAlias = tuple[int, float]
"""LOST with the best merit that it is known to reach, OPEN with the network's estimate, or WON."""


def estimate(network: Evaluator[S, A], states: Sequence[S]) -> list[float]:
    """The network's outputs, with any that is not finite below all the others."""
    outputs: list[float] = network.evaluate(states).tolist() if states else []
    if math.isfinite(sum(outputs)):
        return outputs
    return [each if math.isfinite(each) else -math.inf for each in outputs]


def choices(lines: Sequence[tuple[Value, tuple[A, ...]]]) -> list[Choice[A]]:
    """Estimates keep the network's own scale; wins go above them and losses below."""
    finite = [0.0, *[value for (kind, value), _ in lines if kind == OPEN and value > -math.inf]]
    top, bottom = max(finite), min(finite)
    made = []
    for (kind, value), line in lines:
        if kind == OPEN:
            made.append(Choice(line, value if value >= bottom else bottom - 1, None))
        elif kind == WON:
            made.append(Choice(line, 1.0 if top < 1 else top + 1, "win"))
        else:
            made.append(Choice(line, bottom + value, "loss"))
    return made
