"""Labelled positions, for people who train with other tools. Nothing here needs torch."""

from collections.abc import Hashable
from itertools import count

import numpy as np

from bestmove import best_move, load_network
from bestmove.errors import InvalidRequest
from bestmove.games.game import AnyGame, Game
from bestmove.games.interface.encoding import Floats
from bestmove.games.interface.rules import A, S
from bestmove.games.solitaire.rules import Solitaire
from bestmove.grading.exams import held_out
from bestmove.grading.solver import Solution
from bestmove_training.solitaire.arrays import BoardArrays
from bestmove_training.solitaire.solver import Solvable


def labelled_positions(game: AnyGame, most: int, seed: int) -> tuple[Floats, Floats]:
    """Up to `most` different positions in random order, and what a network should say of each."""
    rng = np.random.default_rng(seed)
    if isinstance(game, Solitaire):
        return _pegs(game, most, rng)
    if not (game.small or game.built_in):
        raise InvalidRequest(f"{game.id} is too large to solve, and has no starter to label with.")
    solved = list((Solution(game).values if game.small else _estimated(game, most, seed)).items())
    states, values = zip(*(solved[i] for i in rng.permutation(len(solved))[:most]), strict=True)
    return game.encode(states), np.array(values, np.float32)


def _estimated(game: Game[S, A], most: int, seed: int) -> dict[S, float]:
    """Positions from the starter's games at level `easy`, each with its best move's value."""
    network, values = load_network(game), dict[S, float]()
    exam, seen = set(map(game.position, held_out(game))), set[Hashable]()
    for number in count(seed << 32):
        state = game.opening
        while not game.outcome(state):
            answer = best_move(network, state, budget=0, level="easy", seed=number)
            if (position := game.position(state)) not in exam and position not in seen:
                seen.add(position)
                values[state] = answer.ranking[0].value
            state = game.apply(state, answer.line[0])
        if len(values) >= most:
            break
    return values


def _pegs(game: Solitaire, most: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Sample the children of solvable positions, labelled 1 if they are solvable and 0 if not.

    Each number of pegs gets the same share. An even sample would have hardly any endgames.
    """
    pegs = BoardArrays(game)
    solvable = Solvable(pegs)
    share = 1 + most // len(solvable.layers)
    boards = np.concatenate([rng.choice(layer, share) for layer in solvable.layers])
    _, children = pegs.children(pegs.mirror(boards[~pegs.held_out(boards)], rng))
    children = rng.permutation(np.unique(children[~pegs.held_out(children)]))[:most]
    return pegs.encode(children), solvable.labels(children).astype(np.float32)
