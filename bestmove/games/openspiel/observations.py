"""Turns OpenSpiel's observations into a network's inputs, which are all 0 or 1.

Each number of an observation gives one input, which says whether it is above 0. A count, as in
Mancala, also gives one for each higher value that it has reached: a thermometer code. The last
input says who is to move, which most observations leave out. Where they are not from the mover's
side, player 1's is turned to look like player 0's, so that what is learned of one serves the other.
"""

import threading
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from open_spiel.python.observation import make_observation

from bestmove.games.interface.encoding import Floats

NOISE = 1.15  # of orders that are within this factor of the best, the plainest is taken
MOST_STEPS = 48  # thresholds for one count


class Observer(threading.local):
    """Writes observations into one buffer, which is ten times as fast. Each thread has its own."""

    def __init__(self, spiel: Any) -> None:
        self.observation = make_observation(spiel)

    def __call__(self, state: Any, player: int) -> Floats:
        """The observation, which the next call overwrites."""
        self.observation.set_from(state, player)
        tensor: Floats = self.observation.tensor
        return tensor


class InputLayout(NamedTuple):
    orders: NDArray[np.intc]  # for each mover, the order in which to take the observation
    # And a further input for each of these places in it: whether it has reached its threshold.
    places: NDArray[np.intc]
    thresholds: Floats


def fit_orders(shape: Sequence[int], changes: NDArray[np.float64]) -> NDArray[np.intc]:
    """Find the turn of the board and the order of planes that make the players' moves most alike.

    `changes` has, for each player, how each number of their observation changes on average.
    Any order would lose nothing, so a wrong one only fails to help.
    """
    places = np.arange(changes.shape[1]).reshape(shape)
    orders = [places.ravel()]
    for transposed, down, right in product((False, True), (1, -1), (1, -1)):
        if len(shape) == 3 and (shape[1] == shape[2] or not transposed):
            turned = places.swapaxes(1, 2) if transposed else places
            planes = list(turned[:, ::down, ::right].reshape(shape[0], -1))
            wanted, chosen = changes[0].reshape(shape[0], -1), {}
            for plane in np.argsort(-np.abs(wanted).sum(axis=1), kind="stable"):
                errors = [np.abs(changes[1][each] - wanted[plane]).sum() for each in planes]
                chosen[plane] = planes.pop(int(np.argmin(errors)))
            orders.append(np.concatenate([chosen[plane] for plane in range(shape[0])]))
    errors = [np.abs(changes[1][order] - changes[0]).sum() for order in orders]
    close = (
        order for order, error in zip(orders, errors, strict=True) if error <= NOISE * min(errors)
    )
    return np.array([orders[0], next(close)], np.intc)


def fit_thermometer(
    observations: Floats, plies: NDArray[np.intp]
) -> tuple[NDArray[np.intc], Floats]:
    """Choose thresholds from sampled observations, which were made after so many plies."""
    places, thresholds, seen = list[int](), list[float](), set[bytes]()
    _, firsts, same_ply = np.unique(plies, return_index=True, return_inverse=True)
    counts = ((observations != 0) & (observations != 1)).any(axis=0)
    for place in np.flatnonzero(counts):
        column = observations[:, place]
        is_clock = (column == column[firsts][same_ply]).all()  # it tells nothing new
        if not is_clock and column.tobytes() not in seen:  # a whole plane may hold one count
            seen.add(column.tobytes())
            values = np.unique(column)
            steps = [*values[values <= 0][1:], *values[values > 0][1:]]
            steps = steps[:: 1 + len(steps) // MOST_STEPS]
            places += [int(place)] * len(steps)
            thresholds += steps
    return np.array(places, np.intc), np.array(thresholds, np.float32)
