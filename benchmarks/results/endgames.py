"""Whether the checkers starter wins with three kings against two, against the best defence."""

from collections.abc import Iterator
from itertools import combinations, product
from statistics import median

import numpy as np

from benchmarks.page import Row, count
from bestmove import best_move, find_game, load_network

GAME = find_game("checkers")
SQUARES = {cell[1:]: 1 << at for at, cell in enumerate(GAME.cells)}
DIAGONALS = [
    [bit, *(SQUARES.get((row + n * down, column + n * right), 0) for n in (1, 2))]
    for (row, column), bit in SQUARES.items()
    for down, right in product((-1, 1), repeat=2)
]
WON = 100  # less the plies that it takes


def three_against_two() -> Iterator[Row]:
    keys, values = solve()

    def worth(state) -> int:
        """For the side that has just moved."""
        mine, theirs = (
            sum(1 << at for at, mark in enumerate(GAME.board(state)) if mark == king)
            for king in ("BW", "WB")[state.turn]
        )
        return -int(values[keys.searchsorted(np.uint64(mine << 32 | theirs))])

    network, wins, extra = load_network(GAME), [], []
    for state in map(GAME.read, (GAME.folder / "held_out.txt").read_text().splitlines()):
        fewest, plies = WON + worth(state), 0
        while not GAME.outcome(state):
            after = [GAME.apply(state, action) for action in GAME.actions(state)]
            if plies % 2:  # the defence takes a draw by the rules, and else holds out longest
                state = max(after, key=lambda each: (GAME.outcome(each) == "draw", worth(each)))
            else:
                state = GAME.apply(state, best_move(network, state).action)
            plies += 1
        wins.append(GAME.outcome(state) == "black")
        if wins[-1]:
            extra.append(plies - fewest)
    yield {"won": count(wins), "median plies beyond the fewest": f"{median(extra or [0]):.0f}"}


def solve():
    """Every position of kings up to three against two, in order, and its value for the mover.

    A position is the mover's squares above the opponent's, in one number.
    """
    sets = [
        np.array([sum(c) for c in combinations(SQUARES.values(), n)], np.uint64) for n in range(4)
    ]
    pairs = (np.meshgrid(sets[a], sets[b]) for a, b in product(range(4), range(1, 4)) if a + b < 6)
    keys = np.sort(np.concatenate([(a << 32 | b)[a & b == 0] for a, b in pairs]))
    moves = [(at, keys.searchsorted(after).astype(np.int32)) for at, after in _moves(keys)]
    values = np.zeros(len(keys), np.int8)
    while True:
        worths, best = -values + np.sign(values), np.full(len(keys), -WON, np.int8)
        for origins, children in moves:
            best[origins] = np.maximum(best[origins], worths[children])
        if (best == values).all():
            return keys, values
        values = best


def _moves(keys):
    """Batches of moves, with at most one from a position: its index, and where the move leads."""
    mine, theirs = keys >> 32, keys & 2**32 - 1
    empty, free = ~(mine | theirs), np.ones(len(keys), bool)
    for origins, after in _jumps(np.arange(len(keys)), mine, theirs, mine):
        free[origins] = False
        yield origins, after
    for source, target, _ in DIAGONALS:
        origins = np.flatnonzero(free & (mine & source > 0) & (empty & target > 0))
        yield origins, theirs[origins] << 32 | mine[origins] ^ (source | target)


def _jumps(origins, mine, theirs, movers):
    for source, over, target in DIAGONALS:
        able = np.flatnonzero(movers & source)
        able = able[(theirs[able] & over > 0) & (~(mine[able] | theirs[able]) & target > 0)]
        if len(able):
            at, now, left = origins[able], mine[able] ^ (source | target), theirs[able] ^ over
            longer = list(_jumps(at, now, left, now & target))
            ends = ~np.isin(at, np.concatenate([at[:0], *(each for each, _ in longer)]))
            yield from [*longer, (at[ends], left[ends] << 32 | now[ends])]
