"""Finds the symmetries of a game that declares none, by replaying random games in a mirror."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

import numpy as np
from numpy.typing import NDArray

from bestmove.games import grids
from bestmove.games.game import Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import A, S

LEAST_PLIES = 300  # of whole games, in all of which a symmetry must hold


def find_symmetries(game: Game[S, A], places: NDArray[np.intp]) -> list[grids.Permutation]:
    """The orders of the inputs that give a position's images, or none if it has no other.

    `places` has the inputs that show the board, by plane and cell.
    """
    played, found = _sample(game), []
    rows = game.encode(played)
    for cells in grids.symmetries([cell[1:] for cell in game.cells], grids.SQUARE):
        twins = list(_mirror(game, played, cells))
        if len(twins) == len(played) and (order := _fit(rows, game.encode(twins), places, cells)):
            found.append(order)
    return sorted(found) if len(found) > 1 else []


def _sample(game: Game[S, A]) -> list[S]:
    """Every position of one random game after another."""
    played, rng = [game.opening], Random(0)
    while (actions := game.actions(played[-1])) or len(played) < LEAST_PLIES:
        played.append(game.apply(played[-1], rng.choice(actions)) if actions else game.opening)
    return played


def _mirror(game: Game[S, A], played: Sequence[S], cells: grids.Permutation) -> Iterator[S]:
    """Each position's image, for as long as a move reaches one that has the same outcome."""
    twin = game.opening
    for state in played:
        board = game.board(state)
        wanted = [board[at] for at in cells], game.outcome(state)
        children = map(partial(game.apply, twin), game.actions(twin))
        reached = [state] if state is game.opening else children
        images = (each for each in reached if (game.board(each), game.outcome(each)) == wanted)
        if (image := next(images, None)) is None:
            return
        yield (twin := image)


def _fit(
    rows: Floats, images: Floats, places: NDArray[np.intp], cells: grids.Permutation
) -> grids.Permutation | None:
    """The order of the inputs that turns the rows into their images, if there is one.

    Planes may change places too: in Hex, those for stones that are joined to opposite edges do.
    """
    order, turned = np.arange(rows.shape[1]), list(places[:, cells])
    for plane in places:
        fits = [np.array_equal(rows[:, each], images[:, plane]) for each in turned]
        order[plane] = turned.pop(int(np.argmax(fits)))
    return tuple(order.tolist()) if np.array_equal(rows[:, order], images) else None
