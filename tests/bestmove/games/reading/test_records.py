import io
import re
from contextlib import suppress
from random import Random

import chess.pgn
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove.errors import BestmoveError, IllegalAction, InvalidRequest
from bestmove.games.built_in import GAMES
from bestmove.games.reading.moves import play_through
from bestmove.games.reading.records import read_records
from bestmove.matches.play import at_random, play_game
from bestmove.matches.records import write_record
from tests.depth import scaled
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
        "1. e4 e5 ; Nf3 is best here\n2. Nf3 Nc6 3. Bb5 a6 4. O-O",
        "e4 e5 2 Nf3 Nc6 3 Bb5 a6 4 O-O",
        "e2 e4,e7 e5,g1 f3,b8 c6,f1 b5,a7 a6,e1 h1",
        "e2 - e4 e7 -> e5 g1f3 b8c6 f1b5 a7a6 e1g1\n",
        '["e4", "e5", "Nf3", "Nc6", "Bb5", "a6", {"from": "e1", "to": "g1"}]',
    ],
    ids=range(21),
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
        (CHECKERS, "1 11-15 23-19 2 8-11", ["11-15", "23-19", "8-11"]),
        (CHECKERS, '[Variant "English draughts"] 1.11 - 15 23 - 19', ["11-15", "23-19"]),
        (TIC_TAC_TOE, "1. 4 0 2. 8 *", [4, 0, 8]),
        (TIC_TAC_TOE, "1. 4 1... 0 2. c3 ; a corner", [4, 0, 8]),
        (TIC_TAC_TOE, "b2 a1 2. c3", [4, 0, 8]),
        (TIC_TAC_TOE, "0, 3, 1, 4, 2, 1-0", [0, 3, 1, 4, 2]),
        (TIC_TAC_TOE, "1,b2,a1,2,c3", [1, 4, 0, 2, 8]),
        (TIC_TAC_TOE, '[Event "not begun"] {no move yet} *', []),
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
        ('[GameType "21"]\n1. 11-15', "gametype tag says '21'.* line 1"),
        ("My best games\n\n" + CLEAN, "Line 3 has the first tag, and there is text before it"),
        ("1. 2. 3.", "no move"),
        ("{e4 e5}", "no move"),
        (CLEAN.encode("utf-16").decode("utf-8", "replace"), "UTF-16"),
    ],
    ids=range(16),
)
def test_text_that_is_not_one_game_is_refused_with_the_cause(text, cause):
    with pytest.raises(InvalidRequest, match=cause):
        CHESS.replay(CHESS.opening, text)


@pytest.mark.parametrize("text", ["1. e4 -- 2. d4", "1. e4 e4", "e4 0-0", "e4 1-0 e5", "e4 7 e5"])
def test_no_word_that_may_be_a_move_is_passed_over(text):
    with pytest.raises(IllegalAction, match=r"history\[1\]"):
        CHESS.replay(CHESS.opening, text)


@pytest.mark.parametrize(
    ("game", "text"),
    [
        *((TIC_TAC_TOE, text) for text in ("1 b2 a1 2 c3", "4. 0. 8.", "4. 0 8", "1.")),
        *((TIC_TAC_TOE, text) for text in ("1. 4 0 2.", "1. 4 0 3. 8", "1. 4; 0\n2. 8; 2")),
        (TIC_TAC_TOE, "b2 a1 2 c3"),
        (CHESS, "1. e4; e5"),
        (CHESS, "1. e4 e5 2. N f3"),
        (CHESS, "1. e4 e5; 2. Nf3 Nc6;\n3. a3 a6"),
    ],
)
def test_a_word_with_two_readings_is_refused(game, text):
    with pytest.raises(IllegalAction, match="could be a move here, or a"):
        game.replay(game.opening, text)


@pytest.mark.parametrize(
    "move", ["Dxe5", "De5", "DXE5", "Fxe5", "Sf3", "Cbd2", "Tfe1", "\u041af3", "a8=D", "Pf3"]
)
def test_a_piece_letter_of_another_language_is_named_as_one(move):
    state = CHESS.read("6k1/P7/8/4p3/3P1P2/8/4QP2/4K1N1 w - - 0 1")
    with pytest.raises(IllegalAction, match="piece letter of another language"):
        CHESS.step(state, move)


@pytest.mark.parametrize("move", ["EXD5", "Exd5", "E4D5", "E4-d5", "Pxd5"])
def test_a_capital_that_can_only_be_a_pawns_is_read(move):
    assert CHESS.replay(CHESS.opening, f"e4 d5 {move}") == CHESS.replay(CHESS.opening, "e4 d5 exd5")


@pytest.mark.parametrize("move", ["--", "Z0", "0000", "@@@@"])
def test_a_null_move_is_named_as_one(move):
    with pytest.raises(IllegalAction, match=r"history\[1\]: .* is a null move"):
        CHESS.replay(CHESS.opening, f"1. e4 {move} 2. d4")


def test_later_moves_settle_a_short_jump_and_without_them_it_is_refused():
    start = CHECKERS.read("B:W14,15,22,23:B1,10")
    for answer, jump in (("14-9", "10x19x26"), ("15-11", "10x17x26")):
        assert CHECKERS.replay(start, ["10x26", answer]) == CHECKERS.replay(start, [jump, answer])
    with pytest.raises(IllegalAction, match=r"history\[0\].* 10x17x26, 10x19x26"):
        CHECKERS.replay(start, "1. 10x26 *")


@pytest.mark.parametrize(
    "faulty",
    [
        CLEAN.replace("Nc6", "{ Nc6"),
        CLEAN.replace("Nc6", "( Nc6"),
        CLEAN.replace("Nc6", ") Nc6"),
        CLEAN.replace("1. e4", "1. {e4"),
        CLEAN.replace('"a"', "a"),
        CLEAN.replace('"1-0"', "1-0"),
        CLEAN + "White won\n",
    ],
    ids=range(7),
)
def test_a_fault_in_one_game_names_its_line_and_leaves_the_other_games_whole(faulty):
    first, second, third = read_records(f"\n{CLEAN}\n{faulty}\n{CLEAN}")
    line = int(re.search(r"[Ll]ine (\d+)", second.fault)[1])
    assert (faulty.splitlines()[line - 8] in CLEAN.splitlines(), line >= 8) == (False, True)
    for record in (first, third):
        assert play_through(CHESS, CHESS.opening, record.checked()).actions == SPANISH


@pytest.mark.parametrize(
    ("game", "text"),
    [(TIC_TAC_TOE, "1-1"), (TIC_TAC_TOE, "4, 0-2"), (CHESS, "e4, 1-0, e5"), (CHESS, "1-0")],
)
def test_a_word_like_a_result_is_passed_over_only_where_a_game_ends(game, text):
    with pytest.raises(IllegalAction, match=r"'[01]-[012]' is not"):
        game.replay(game.opening, text)


def test_a_fault_among_tags_invents_no_game():
    faulty = CLEAN.replace('"1-0"]', '"1-0"] )')
    assert [bool(each.fault) for each in read_records(faulty + CLEAN)] == [True, False]


def test_without_tags_a_variation_that_is_never_closed_ends_with_its_paragraph():
    first, second = read_records("1. e4 (1. d4 e5\n\n1. d4 d5")
    assert "never closed" in first.fault
    assert play_through(CHESS, CHESS.opening, second.checked()).actions == ["d2d4", "d7d5"]


def test_an_illegal_move_names_its_line():
    with pytest.raises(IllegalAction, match=r"history\[4\]: 'Bb6' .* line 7\.$"):
        CHESS.replay(CHESS.opening, "\r\n\r\n" + CLEAN.replace("Bb5", "Bb6"))


def test_a_saved_checkers_game_says_which_draughts_it_is():
    assert '[GameType "21"]' in write_record(CHECKERS, ["11-15"], {})


@given(st.sampled_from([TIC_TAC_TOE, CHECKERS, CHESS]), st.integers(0, 999), st.booleans())
def test_numbered_text_gives_the_game_that_was_played_or_is_refused(game, seed, stops):
    actions = play_game(game, [at_random(game)] * 2, seed, number=0).actions[:30]
    state, words = game.opening, []
    for ply, action in enumerate(actions):
        number = f"{ply // 2 + 1}{'.' if stops else ''}"
        words += [game.name(state, action)] if ply % 2 else [number, game.name(state, action)]
        state = game.apply(state, action)
    if game is TIC_TAC_TOE and not stops:
        with pytest.raises(IllegalAction):
            game.replay(game.opening, " ".join(words))
    else:
        assert game.replay(game.opening, " ".join(words)) == state


def test_a_fen_tag_says_where_the_game_began_and_may_not_contradict_the_state():
    text = '[SetUp "1"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 9"]\n\n9... Kd7 10. e4'
    assert CHESS.write(CHESS.replay(CHESS.opening, text)) == "8/3k4/8/8/4P3/8/8/4K3 b - - 0 10"
    with pytest.raises(InvalidRequest, match="FEN tag"):
        CHESS.replay(CHESS.read("4k3/8/8/8/8/4P3/8/4K3 b"), text)


@pytest.mark.parametrize("seed", range(5))
def test_what_python_chess_writes_is_read_to_the_same_position(seed):
    rng = Random(seed)
    node = game = chess.pgn.Game()
    for _ in range(scaled(60)):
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
