"""The games, and positions in them for the tests to share."""

import json
from functools import cache
from pathlib import Path

import pytest
from hypothesis import strategies as st

from bestmove import find_game
from tests.processes import lacking

SOLITAIRE, TIC_TAC_TOE = find_game("solitaire"), find_game("tic-tac-toe")
TRIANGLE, CHECKERS = find_game("solitaire-triangle"), find_game("checkers")
CHESS = find_game("chess")
PUBLISHED = json.loads((Path(__file__).parent / "data/solitaire-boards.json").read_text())
BOARDS = [find_game(game_id) for game_id in PUBLISHED["boards"]]
GOAL = 1 << 16
each_board = pytest.mark.parametrize("game", BOARDS, ids=lambda game: game.id)
OPENING = "111111111111111101111111111111111"


def shared_lines(name):
    """Public data that the project may not hold. Without it the test skips, or in CI fails."""
    if not (path := Path(__file__).parents[2] / "shared/data" / name).exists():
        lacking(f"{name} is not in ../shared/data")
    return path.read_text().splitlines()


def pegs(*names, game=SOLITAIRE):
    """The solitaire state with pegs on these cells."""
    return game.read([int(cell.name in names) for cell in game.cells])


@cache
def tic_tac_toe_states(first="x"):
    """Every position that can come up when `first` starts."""
    states = [TIC_TAC_TOE.read(".........", first)]
    seen = set(states)
    for state in states:
        for action in TIC_TAC_TOE.actions(state):
            if (after := TIC_TAC_TOE.apply(state, action)) not in seen:
                seen.add(after)
                states.append(after)
    return states


def open_tic_tac_toe_states(first="x"):
    return [state for state in tic_tac_toe_states(first) if not TIC_TAC_TOE.outcome(state)]


any_pegs = st.integers(1, 2**33 - 1)


@st.composite
def endgames(draw, game=SOLITAIRE):
    """Solitaire positions of up to ten pegs, solvable or a few careless jumps from it."""
    state = draw(st.sampled_from(game.solutions))
    for _ in range(draw(st.integers(1, 9))):
        earlier = [
            state ^ (1 << source | 1 << over | 1 << target)
            for source, over, target in game.jumps
            if state >> target & 1 and not state & (1 << source | 1 << over)
        ]
        state = draw(st.sampled_from(earlier or [state]))
    for _ in range(draw(st.integers(0, 2))):
        following = [game.apply(state, action) for action in game.actions(state)]
        state = draw(st.sampled_from([s for s in following if game.actions(s)] or [state]))
    return state
