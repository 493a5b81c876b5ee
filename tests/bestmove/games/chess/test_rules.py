import json
import random

import chess
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove.errors import IllegalAction, InvalidState
from tests.depth import scaled
from tests.oracles import perft
from tests.positions import CHESS as GAME
from tests.positions import shared_lines

OPENING = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
PIECES = OPENING.split()[0]
BUSY = "r3k2r/1P6/8/3pP3/8/1N3N2/2p5/RB2K2R w KQkq d6 0 20"  # with every special move
CLAIMS = {"fifty_moves": "no_progress", "threefold_repetition": "repetition"}


def test_move_counts_match_the_published_ones():
    assert [perft(GAME, GAME.opening, depth) for depth in (1, 2, 3, 4)] == [20, 400, 8902, 197281]
    for line in shared_lines("chess-perft.epd"):
        fen, *counts = line.split(" ;")
        for depth, count in enumerate(counts, start=1):
            assert f"D{depth} {perft(GAME, GAME.read(fen), depth)}" == count


@pytest.mark.parametrize("start", [OPENING, BUSY])
def test_random_games_agree_with_python_chess_where_each_draw_is_claimed_at_once(start):
    rng, endings = random.Random(0), set()
    for _ in range(scaled(10)):
        ours, theirs = GAME.read(start), chess.Board(start)
        while not (theirs.outcome() or theirs.is_fifty_moves() or theirs.is_repetition()):
            assert GAME.actions(ours) == sorted(move.uci() for move in theirs.legal_moves)
            move = rng.choice(list(theirs.legal_moves))
            assert GAME.name(ours, move.uci()) == theirs.san(move)
            assert GAME.meanings(ours, theirs.lan(move)) == [move.uci()]
            ours = GAME.step(ours, theirs.san_and_push(move))
            assert GAME.write(ours) == theirs.fen()
            assert GAME.board(ours) == GAME.board(pasted := GAME.read(theirs.fen(en_passant="fen")))
            assert (GAME.position(pasted), GAME.write(pasted)) == (
                GAME.position(ours),
                theirs.fen(),
            )
        winner = {"1-0": "white", "0-1": "black"}.get(theirs.result(), "draw")
        assert (GAME.outcome(ours), GAME.actions(ours)) == (winner, [])
        cause = theirs.outcome(claim_draw=True).termination.name.lower()
        assert GAME.ending(ours) == CLAIMS.get(cause, cause)
        endings.add(cause)
    assert len(endings) > 1


@pytest.mark.parametrize(
    ("fen", "outcome"),
    [
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "draw"),
        ("7k/8/8/8/8/8/8/K7 w - -", "draw"),
        ("7k/8/8/8/8/8/8/KN6 w - -", "draw"),
        ("6bk/8/8/8/8/8/8/KB6 w - -", "draw"),
        ("5b1k/8/8/8/8/8/8/KB6 w - -", None),
        ("6nk/8/8/8/8/8/8/KN6 w - -", None),
        ("7k/8/8/8/8/8/8/KNN5 w - -", None),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", None),
        ("7k/8/8/8/8/8/8/KR6 w - - 100 80", "draw"),
        ("7k/8/8/8/8/8/8/KR6 w - - 140 99", "draw"),
        ("R6k/8/7K/8/8/8/8/8 b - - 100 80", "white"),
    ],
)
def test_how_a_game_ends(fen, outcome):
    state = GAME.read(fen)
    assert (GAME.outcome(state), GAME.write(state)[: len(fen)]) == (outcome, fen)


@pytest.mark.parametrize(
    ("before", "to_and_fro", "plies"),
    [
        ("", "Nf3 Nf6 Ng1 Ng8", 8),
        ("e4", "Nf6 Nf3 Ng8 Ng1", 8),  # no pawn could take en passant, so the first time counts
        ("e4 a6 e5 d5", "Nf3 Nf6 Ng1 Ng8", 9),  # here one could
        ("Nf3 Nf6", "Rg1 Rg8 Rh1 Rh8", 10),  # and here the right to castle is lost on the way
    ],
)
def test_the_third_time_draws_if_the_same_moves_were_possible(before, to_and_fro, plies):
    history = before.split() + (to_and_fro.split() * 3)[:plies]
    assert GAME.outcome(GAME.replay(GAME.opening, history[:-1])) is None
    assert GAME.outcome(GAME.replay(GAME.opening, history)) == "draw"


def test_a_rook_that_takes_a_rook_in_its_corner_costs_both_sides_that_right():
    state = GAME.read("rnbqk1nr/ppp1ppb1/6p1/3p4/8/2N5/PPPPPPP1/R1BQKBNR w KQkq - 0 5")
    assert GAME.write(GAME.step(state, "h1h8")).split()[2] == "Qq"


@pytest.mark.parametrize(
    "pasted",
    [
        f"{PIECES} w KQkq -",
        f"{PIECES} w KQkq e6 0",
        f"\u2018{OPENING}\u2019",
        f"{PIECES} w KQkq - 0 0",
        f"\ufeff  {PIECES}\t W  qkQK\u00a0\u2013 0 1\r\n",
        OPENING.replace(" ", "_"),
        f'[FEN "{OPENING}"]',
        f"position fen {OPENING}",
        "startpos",
        f"{PIECES} w KQkq",
        f'{PIECES} w KQkq - bm e4 d4; id "a; hmvc 3";',
        f"{OPENING} ;D1 20 ;D2 400",
        f"\u201c{OPENING}\u201d",
    ],
)
def test_a_fen_is_read_as_people_paste_it(pasted):
    assert GAME.read(pasted) == GAME.opening


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        (
            "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b Kkqe3 1 2",
            "castling field is 'Kkqe3', which lacks a space before the en passant",
        ),
        ("", "piece placement field is missing"),
        ("8/8/8 w - -", "piece placement field is 8 ranks"),
        ("k7/8/8/8/8/8/9/K7 w - -", "piece placement field has '9' in rank 2"),
        ("k7/8/8/8/8/8/7/K7 w - -", "piece placement field has 7 squares in rank 2"),
        (f"{PIECES}w KQkq - 0 1", "piece placement field has 'w' in rank 1"),
        ("8/8/8/8/8/8/8/K7 w - -", "0 black kings"),
        ("k7/8/8/8/8/8/8/K6P w - -", "a pawn on h1"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w - -", "more than 8 pawns"),
        ("8/8/8/8/8/8/8/Kk6 w - -", "next to each other"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "the side that has just moved is in check"),
        (PIECES, "side to move field is missing"),
        (f"{PIECES} x KQkq -", "side to move field is w or b, not 'x'"),
        (f"{PIECES} w KKq -", "castling field is a dash or any of KQkq"),
        (f"{PIECES} w", "castling field is missing, and this board leaves it open. Add KQkq"),
        (f"{OPENING[:-4]} bm e4;\n{OPENING[:-4]} bm d4;", "holds 2 positions"),
        (f"{OPENING} moves e2e4;", "After its fullmove number comes 'moves'"),
        (f"{PIECES} w KQkq e3", "en passant field is a dash or, with w to move, .* rank 6"),
        (f"{PIECES} w KQkq - -1 1", "halfmove clock field is a whole number"),
        (f"{PIECES} w KQkq - 0 {'9' * 3000}", "fullmove number field is a whole number"),
        (f"{OPENING} moves e2e4", "After its fullmove number comes 'moves'"),
        ([None] * 64, "is a FEN"),
    ],
    ids=lambda text: str(text)[-24:],
)
def test_a_malformed_fen_is_refused_by_its_field(fen, cause):
    with pytest.raises(InvalidState, match=cause):
        GAME.read(fen)


@given(st.integers(0, len(BUSY)), st.integers(0, 3), st.text('kKpPrq18/ wb-_ed36"]\n', max_size=3))
def test_a_damaged_fen_is_refused_or_is_one_that_can_be_played(at, cut, put):
    try:
        state = GAME.read(BUSY[:at] + put + BUSY[at + cut :])
    except InvalidState:
        return
    theirs = chess.Board(GAME.write(state))
    assert GAME.actions(state) in ([], sorted(move.uci() for move in theirs.legal_moves))


def test_an_epd_lines_counters_are_read_and_stale_castling_letters_dropped():
    state = GAME.read("r3k3/8/8/8/8/8/8/4K2R b KQkq - hmvc 7; fmvn 9;")
    assert GAME.write(state) == "r3k3/8/8/8/8/8/8/4K2R b Kq - 7 9"


def test_an_array_is_no_state_since_it_does_not_say_who_may_castle():
    board = GAME.board(GAME.opening)
    for sent in (board, json.dumps(board), np.array(board)):
        with pytest.raises(InvalidState, match="is a FEN"):
            GAME.read(sent, "white")


def test_player_must_agree_with_the_fen():
    assert GAME.read(OPENING, "White") == GAME.read(OPENING, "w") == GAME.opening
    with pytest.raises(InvalidState, match="white is to move, and `player` 'b'"):
        GAME.read(OPENING, "b")


@pytest.mark.parametrize(
    ("action", "spellings"),
    [
        ("e1g1", ["O-O", "0-0", "o-o", "O\u2013O", "OO", "E1G1", "Kg1", "e1h1", "e1-h1q"]),
        ("e5d6", ["exd6", "exd6 e.p.", "ed6", "e5xd6", "20. exd6!?", "EXD6"]),
        ("b7a8q", ["bxa8=Q+", "bxa8Q", "b7a8Q", "b7xa8=q", "bxa8(Q)"]),
        ("b7b8n", ["b8=N", "B8=N", "b7-b8n"]),
        ("f3d4", ["Nfd4", "nfd4", "Nf3d4", "Nf3-d4", "\u2658fd4"]),
        ("b1c2", ["Bxc2", "Bc2", "bxc2", "b1c2", "B1C2", "b1c2q", "b1->c2 $1"]),
    ],
)
def test_a_move_is_read_as_people_type_it(action, spellings):
    state = GAME.read(BUSY)
    assert {each: GAME.meanings(state, each) for each in spellings} == {
        each: [action] for each in spellings
    }


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Nd4", r"more than one action here. Choose from b3d4 \(Nbd4\), f3d4 \(Nfd4\)\.$"),
        ("b7b8", r"more than one action here. Choose from b7b8b \(b8=B\), b7b8n"),
        ("O-O-O", "not a legal action"),
        ("e1a1", "not a legal action"),
        ("Rxh1", "not a legal action"),
        ("b8e8", "not a legal action"),  # from an empty square
        ("Ba2=Q", "not a legal action"),
        ("Bxa8=Q", "not a legal action"),  # a capital B is never the pawn
        ("d6", "not a legal action"),
        ("e9", "not written like a chess move"),
        (12, "not written like a chess move"),
    ],
)
def test_a_move_that_is_ambiguous_illegal_or_malformed_is_told_which(typed, cause):
    with pytest.raises(IllegalAction, match=cause) as raised:
        GAME.step(state := GAME.read(BUSY), typed)
    assert raised.value.actions == GAME.actions(state)


def test_a_small_b_is_a_bishop_where_no_pawn_is_written_so():
    state = GAME.replay(GAME.opening, ["e4", "e5", "Bc4", "Nc6"])
    assert [GAME.meanings(state, each) for each in ("bb3", "b3")] == [["c4b3"], ["b2b3"]]


def test_a_path_and_a_check_name_their_cells():
    state, cell = GAME.read(BUSY), [each.name for each in GAME.cells].index
    assert GAME.path(state, "e5d6") == {
        "from": cell("e5"),
        "to": cell("d6"),
        "captured": [cell("d5")],
    }
    assert GAME.path(state, "e1g1") == {"from": cell("e1"), "to": cell("g1"), "captured": []}
    assert GAME.highlights(state) == {"check": []}
    assert GAME.highlights(GAME.step(state, "Rxa8+")) == {"check": [cell("e8")]}


def test_a_network_sees_the_mover_below_with_its_king_on_the_right():
    def seen(board):
        return GAME.encode([GAME.read(board.fen())])[0]

    board = chess.Board("8/1p6/8/2k5/8/8/6Q1/7K w - - 0 1")
    inputs = [
        f"{'PNBRQKpnbrqk'[at // 64]}{GAME.cells[at % 64].name}" for at in seen(board).nonzero()[0]
    ]
    assert inputs == ["Qg2", "Kh1", "pb7", "kc5"]
    for image in (board.mirror(), board.transform(chess.flip_horizontal)):
        assert np.array_equal(seen(image), seen(board))


@pytest.mark.parametrize(
    ("fen", "quiet"),
    [
        (OPENING, True),
        ("4k3/8/4p3/3p4/4P3/8/8/4K3 w - -", True),  # an even exchange
        ("4k3/8/4p3/3p4/8/8/8/3QK3 w - -", True),  # a losing one
        ("4k3/8/8/3p4/8/8/8/3QK3 w - -", False),
        ("4k3/8/4p3/3n4/4P3/8/8/4K3 w - -", False),
        ("4k3/P7/8/8/8/8/8/4K3 w - -", False),
        ("4k2r/P7/8/8/8/8/6b1/4K3 w - -", True),  # the new queen would be taken
        ("4k3/8/8/8/8/8/8/r3K3 w - -", False),
    ],
)
def test_a_position_is_quiet_unless_the_mover_is_in_check_or_wins_material(fen, quiet):
    assert bool(GAME.quiet_ends(GAME.read(fen), [[]])[0]) == quiet
