import io
from contextlib import suppress
from random import Random

import chess.pgn
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove.errors import BestmoveError, IllegalAction, InvalidRequest
from bestmove.games.built_in import GAMES
from bestmove.matches.play import at_random, play_game
from bestmove.matches.records import write_record
from tests.positions import CHECKERS, CHESS, SOLITAIRE, TIC_TAC_TOE

SPANISH = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "e1g1"]
CLEAN = '[Event "a"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 Nc6\n3. Bb5 a6 4. O-O 1-0\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n") + "\x1a",
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " ").replace(" ", "\u00a0"),
        CLEAN.replace('"a"', r'"the \"big\" ] one"'),
        CLEAN.replace('"a"', '"the "big" one (1. d4) {"'),
        CLEAN.replace('"a"', '"C:\\"'),
        "% saved by hand\n" + CLEAN.replace("e5 ", "e5 ; 2. f4 is rash {\n"),
        "1.e4 { [%clk 0:03:00] ) } 1...e5 2.Nf3!? $14 "
        "(2.f4 exf4 (2...d5 {(})) Nc6 3.Bb5 += a6 4.0-0 *",
        "1. e4 1. ... e5 2. \u2658f3 2\u2026\u265ec6 3. Bb5 N a6 4. O\u2013O \u00bd\u2013\u00bd",
        "1 e4 e5 2 Nf3 Nc6 3 Bb5 a6 4 O-O 1-0",
        "1. e4, e5; 2. Nf3, Nc6; 3. Bb5, a6; 4. O-O",
        "1. e4; e5; 2. Nf3; Nc6 ; 3. Bb5; a6; 4. O-O.",
        "1. e4 e5; 2. f4 exf4\n2. Nf3\u00b1 Nc6= 3. Bb5+- a6 4. O-O 1/2 - 1/2",
        '[Annotator "a"]\n[Annotator "b"]\n' + CLEAN.replace(" e5", " " * 60_000 + "e5"),
        "e4; e5; Nf3; Nc6; Bb5; a6; O-O",
        "e2 e4,e7 e5,g1 f3,b8 c6,f1 b5,a7 a6,e1 h1",
        "e2 - e4 e7 -> e5 g1f3 b8c6 f1b5 a7a6 e1g1\n",
        '["e4", "e5", "Nf3", "Nc6", "Bb5", "a6", {"from": "e1", "to": "g1"}]',
    ],
    ids=range(19),
)
def test_move_text_is_read_as_programs_save_it_and_people_type_it(text):
    assert CHESS.replay(CHESS.opening, text) == CHESS.replay(CHESS.opening, SPANISH)


@pytest.mark.parametrize(
    ("game", "text", "clean"),
    [
        (CHECKERS, '[GameType "21"]\r\n1.11-15 23-19* {x} 2.8-11! 2-0', ["11-15", "23-19", "8-11"]),
        (CHECKERS, '[Result "0-0"] 1. 11-15 0-0', ["11-15"]),
        (CHECKERS, "1.  9-14 22-17 2.  5- 9.", ["9-14", "22-17", "5-9"]),
        (TIC_TAC_TOE, "4, 0, 8.", [4, 0, 8]),
        (TIC_TAC_TOE, "1. 4 0 2.", [4, 0]),
        (CHECKERS, "11 15", ["11-15"]),
        (TIC_TAC_TOE, "1 2 0", [1, 2, 0]),
        (TIC_TAC_TOE, "4.0,1.0", [4, 1]),
        (SOLITAIRE, "1. d2d4 2. F3 to D3", ["d2-d4", "f3-d3"]),
    ],
)
def test_so_is_that_of_the_other_games(game, text, clean):
    assert game.replay(game.opening, text) == game.replay(game.opening, clean)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN * 3, "holds 3 games"),
        ("1. e4 e5\n1. d4 d5", "holds 2 games"),
        ('[Event "a"]\n\n[Event "b"]\n\n1. e4', "holds 2 games"),
        ("1. e4\n{ e5", "Line 2 .* a comment that is never closed"),
        ('1. e4 {good 1-0\r\n\r\n[Event "b"]\r\n1. d4 {too} d5', "Line 1 .* never closed"),
        ("1. e4 (1. d4 e5", "a variation that is never closed"),
        ("(e2,e4) (e7,e5)", "a variation, which follows a move"),
        ("1. e4 1-0 White resigns", "After a game's result comes 'White'"),
        ("1. e4 ) e5", r"a stray \)"),
        ("[Event a]\n1. e4", "a tag that is not like"),
        ('[Variant "Atomic"]\n1. e4', "variant tag says 'Atomic'"),
        ('[GameType "20"]\n1. 32-28', "gametype tag says '20'"),
        (CLEAN.encode("utf-16").decode("utf-8", "replace"), "UTF-16"),
    ],
    ids=range(13),
)
def test_text_that_is_not_one_game_is_refused_with_the_cause(text, cause):
    with pytest.raises(InvalidRequest, match=cause):
        CHESS.replay(CHESS.opening, text)


@pytest.mark.parametrize("text", ["1. e4 -- 2. d4", "1. e4 e4", "e4 0-0", "e4 1-0 e5", "e4 7 e5"])
def test_no_word_that_may_be_a_move_is_passed_over(text):
    with pytest.raises(IllegalAction, match=r"history\[1\]"):
        CHESS.replay(CHESS.opening, text)


def test_a_fen_tag_says_where_the_game_began_and_may_not_contradict_the_state():
    text = '[SetUp "1"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 9"]\n\n9... Kd7 10. e4'
    assert CHESS.write(CHESS.replay(CHESS.opening, text)) == "8/3k4/8/8/4P3/8/8/4K3 b - - 0 10"
    with pytest.raises(InvalidRequest, match="FEN tag"):
        CHESS.replay(CHESS.read("4k3/8/8/8/8/4P3/8/4K3 b"), text)


@pytest.mark.parametrize("seed", range(5))
def test_what_python_chess_writes_is_read_to_the_same_position(seed):
    rng = Random(seed)
    node = game = chess.pgn.Game()
    for _ in range(60):
        if moves := list(node.board().legal_moves):
            main, *asides = rng.sample(moves, min(len(moves), rng.choice([1, 1, 3])))
            following = node.add_variation(main, comment=rng.choice(["", "1-0 (a; b", "[%eval 1]"]))
            for aside in asides:
                node.add_variation(aside, nags=[rng.randrange(1, 140)])
            node = following
    assert chess.pgn.read_game(io.StringIO(text := str(game))).errors == []
    assert CHESS.write(CHESS.replay(CHESS.opening, text)) == node.board().fen()


@pytest.mark.parametrize("game", [each for each in GAMES if each.players], ids=lambda g: g.id)
def test_what_a_match_saves_is_read_back(game):
    actions = play_game(game, [at_random(game)] * 2, seed=1, number=0).actions
    text = write_record(game, actions, {"White": 'a "b" \\'})
    assert game.replay(game.opening, text) == game.replay(game.opening, actions)


@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.text('[]{}()";$.%1e4 \n\\,', max_size=4))
def test_damaged_text_is_read_or_refused(at, cut, put):
    with suppress(BestmoveError):
        assert CHESS.board(CHESS.replay(CHESS.opening, CLEAN[:at] + put + CLEAN[at + cut :]))
