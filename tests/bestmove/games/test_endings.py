import chess
import pytest

from bestmove import best_move, find_game, load_network
from bestmove.errors import IllegalAction
from tests.positions import CHECKERS, CHESS, SOLITAIRE, TIC_TAC_TOE, pegs

KNIGHTS, KINGS = "Nf3 Nf6 Ng1 Ng8 ", "1-5 32-28 5-1 28-32 "
ROOK = "7k/8/8/8/8/8/8/KR6 w - - {} 99"


@pytest.mark.parametrize(
    ("game", "state", "history", "claimed", "unclaimed"),
    [
        (CHESS, "startpos", "f3 e5 g4 Qh4", "checkmate", "checkmate"),
        (CHESS, "7k/5Q2/6K1/8/8/8/8/8 b", "", "stalemate", "stalemate"),
        (CHESS, "7k/8/8/8/8/8/8/KN6 w", "", "insufficient_material", "insufficient_material"),
        (CHESS, "startpos", KNIGHTS * 2, "repetition", None),
        (CHESS, "startpos", KNIGHTS * 2 + "e4", None, None),
        (CHESS, "startpos", KNIGHTS * 4, "repetition", "repetition"),
        (CHESS, ROOK.format(99), "Rb2", "no_progress", None),
        (CHESS, ROOK.format(149), "Rb2", "no_progress", "no_progress"),
        (CHESS, "7k/8/6K1/8/8/8/8/1R6 w - - 149 99", "Rb8", "checkmate", "checkmate"),
        (CHECKERS, "B:W14:B9", "9x18", "no_moves", "no_moves"),
        (CHECKERS, "B:WK32:BK1", KINGS * 2, "repetition", None),
        (CHECKERS, "B:WK32:BK1", KINGS * 499, "no_progress", None),
        (TIC_TAC_TOE, "xx.oo....", "c1", "line", "line"),
        (TIC_TAC_TOE, "xoxxooox.", "c3", "full_board", "full_board"),
        (TIC_TAC_TOE, "xoxoxoox.", "c3", "line", "line"),
        (SOLITAIRE, SOLITAIRE.write(pegs("d2", "d3")), "d2-d4", "solved", "solved"),
        (SOLITAIRE, SOLITAIRE.write(pegs("d2", "d3")), "d3-d1", "no_moves", "no_moves"),
    ],
    ids=lambda value: str(getattr(value, "id", value))[:24],
)
def test_a_game_says_why_it_ended_with_claims_and_without(game, state, history, claimed, unclaimed):
    for rules, ending in ((game, claimed), (find_game(game.id, claim_draws=False), unclaimed)):
        after = rules.replay(rules.read(state), history)
        assert (rules.ending(after), bool(rules.actions(after))) == (ending, not ending)


def test_no_history_goes_past_a_draw_that_needs_no_claim():
    with pytest.raises(IllegalAction, match=r"history\[16\].*The game is over"):
        CHESS.replay(CHESS.opening, KNIGHTS * 4 + "e4")


def test_a_long_quiet_game_ends_where_python_chess_ends_it():
    game, board = find_game("chess", claim_draws=False), chess.Board("5r1k/8/8/8/8/8/8/KR6 w - -")
    ours = [f"b{rank}" for rank in (2, 3, 4, 5, 6, 7, 1)]
    theirs = [f"{file}8" for file in "cdef"]
    state, turn = game.read(board.fen()), 0
    while not board.is_game_over():
        for square in (ours[turn % 7], theirs[turn % 4]):
            if not board.is_game_over():
                state = game.step(state, board.push_san(f"R{square}").uci())
                assert bool(game.outcome(state)) == board.is_game_over()
        turn += 1
    assert (board.ply(), game.ending(state)) == (150, "no_progress")


def test_without_claims_the_search_plays_on_to_a_mate():
    state = CHESS.read("7k/8/5K2/8/8/8/8/1R6 w - - 99 99")
    answers = [
        best_move(load_network(find_game("chess", claim_draws=x)), state) for x in (True, False)
    ]
    assert [each.proven for each in answers] == ["draw", "win"]
