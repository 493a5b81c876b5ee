"""The compiled rules and the search survive any position that gets past the readers."""

from contextlib import suppress

import chess
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove import best_move
from bestmove.errors import InvalidState
from bestmove.games.chess.fen import write_placement
from bestmove.matches.baselines import Material
from tests.depth import scaled
from tests.positions import CHECKERS, CHESS


def assert_searched(game, state):
    answer = best_move(Material(game), state, budget=2000, lines=3)
    assert sorted(each.action for each in answer.ranking) == game.actions(state)
    for each in answer.ranking:
        game.replay(state, each.line)


@settings(max_examples=scaled(100))
@given(
    st.text("QQQRBNPP", max_size=15),
    st.text("qqqrbnpp", max_size=15),
    st.randoms(use_true_random=True),
    st.sampled_from(["w - -", "b - -", "w - d6", "b - e3 99 65535", "w - - 65535 1"]),
)
def test_any_chess_pieces_anywhere(white, black, rng, fields):
    board = list(f"Kk{white}{black}".ljust(64, "."))
    rng.shuffle(board)
    with suppress(InvalidState):
        state = CHESS.read(fen := f"{write_placement(''.join(board))} {fields}")
        if not CHESS.outcome(state):
            theirs = chess.Board(CHESS.write(state))
            assert CHESS.actions(state) == sorted(move.uci() for move in theirs.legal_moves), fen
        assert_searched(CHESS, state)


@settings(max_examples=scaled(100))
@given(st.text("bBB", max_size=12), st.text("wWW", max_size=12), st.randoms(use_true_random=True))
def test_any_checkers_pieces_anywhere(black, white, rng):
    board = [*black, *white, *[None] * 32][:32]
    rng.shuffle(board)
    with suppress(InvalidState):
        assert_searched(CHECKERS, CHECKERS.read(board, rng.choice(CHECKERS.players)))


def test_the_most_moves_that_are_known():
    state = CHESS.read("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -")
    assert len(CHESS.actions(state)) == 218
    assert_searched(CHESS, state)
