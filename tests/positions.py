"""The two games, and positions in them for the tests to share."""

from functools import cache

from hypothesis import strategies as st

from bestmove import find_game

SOLITAIRE, TIC_TAC_TOE = find_game("solitaire"), find_game("tic-tac-toe")
OPENING = "111111111111111101111111111111111"


def pegs(*names):
    """The solitaire state with pegs on these cells."""
    return SOLITAIRE.read([int(cell.name in names) for cell in SOLITAIRE.cells])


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
def endgames(draw):
    """Solitaire positions of up to ten pegs, solvable or a few careless jumps from it."""
    state = SOLITAIRE.goal
    for _ in range(draw(st.integers(1, 9))):
        earlier = [
            state ^ (1 << source | 1 << over | 1 << target)
            for source, over, target in SOLITAIRE.jumps
            if state >> target & 1 and not state & (1 << source | 1 << over)
        ]
        state = draw(st.sampled_from(earlier or [state]))
    for _ in range(draw(st.integers(0, 2))):
        following = [SOLITAIRE.apply(state, action) for action in SOLITAIRE.actions(state)]
        state = draw(st.sampled_from([s for s in following if SOLITAIRE.actions(s)] or [state]))
    return state
