"""Boards as people send them: read as the canonical one, or refused with the cause."""

import json
from contextlib import suppress
from itertools import groupby

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bestmove import find_game
from bestmove.errors import InvalidState
from bestmove.games.built_in import GAMES
from bestmove.games.interface.looks import draw
from tests.depth import scaled
from tests.positions import BOARDS, OPENING, SOLITAIRE, TIC_TAC_TOE, TRIANGLE, tic_tac_toe_states


def joined(cell, row, left="", right=""):
    return lambda rows: row.join(left + cell.join(each) + right for each in rows)


def ruled(line, cell, left="", right="", top=None, bottom=None):
    def write(rows):
        inner = joined(cell, f"\n{line}\n", left, right)(rows)
        return "\n".join(filter(None, (top, inner, bottom)))

    return write


def flat(rows):
    return [item for row in rows for item in row]


ARRAYS = [list, flat, json.dumps, lambda rows: json.dumps(flat(rows), indent=2)]
TEXTS = [
    *(joined("", row) for row in ("", "\n", "\r\n", "/", ";", "|", ",", r"\n")),
    *(joined(cell, cell) for cell in (",", ", ", "|", ";", "\t")),
    *(joined(cell, row) for cell in (",", "|", " | ", " ", "\t") for row in ("\n", "\r\n")),
    joined(",", ";"),
    joined(",", "/"),
    joined("|", "\n", right="|"),
    joined("][", "\n", "[", "]"),
    joined("", "\n", "[", "]"),
    joined("", "\n", "|", "|"),
    joined(" ", "\n", "|", "|"),
    joined("", "", right="/"),
    lambda rows: joined(" | ", "\n", "| ", " |")(rows).replace("\n", "\n|---|:-:|\n", 1),
    lambda rows: f"[{joined(' ', chr(10), '[', ']')([map(repr, row) for row in rows])}]",  # NumPy
    lambda rows: ["".join(rows[0]), *rows[1:]],
    joined(" | ", "\n", "| ", " |"),
    ruled("---+---+---", " | ", " ", " "),
    ruled("-+-+-", "|"),
    ruled("-----", "|"),
    ruled("=========", " | "),
    ruled("|---|---|---|", " | ", "| ", " |"),
    ruled("+---+---+", " | ", "| ", " |", "+---+---+", "+---+---+"),
    ruled("├───┼───┤", " │ ", "│ ", " │", "┌───┬───┐", "└───┴───┘"),
    lambda rows: f"-------\n{joined(' ', chr(10), '| ', ' |')(rows)}\n-------",
    lambda rows: ["".join(row) for row in rows],
    lambda rows: "\ufeff" + joined("", "\r\n")(rows) + "\r\n",
    str,
    *ARRAYS,
]
crosses = st.sampled_from([*tic_tac_toe_states("x"), *tic_tac_toe_states("o")])


def assert_read(state, spell, write):
    board = TIC_TAC_TOE.board(state)
    cells = [spell(mark, cell) for cell, mark in enumerate(board)]
    sent = write([cells[:3], cells[3:6], cells[6:]])
    assert TIC_TAC_TOE.read(sent, TIC_TAC_TOE.player(state)) == state, sent


@settings(max_examples=scaled(400))
@given(
    crosses,
    st.sampled_from(TEXTS),
    st.sampled_from(["xo", "XO", "❌⭕"]),
    st.sampled_from(" ._-+?"),
)
def test_tic_tac_toe_as_text(state, write, letters, empty):
    marks = {"x": letters[0], "o": letters[1], None: empty}
    assume(empty != " " or None in TIC_TAC_TOE.board(state)[2::3])  # or it may have been trimmed
    assert_read(state, lambda mark, _: marks[mark], write)


@settings(max_examples=scaled(100))
@given(
    crosses,
    st.sampled_from([*ARRAYS, np.array]),
    st.sampled_from(
        [
            *((1, other, 0) for other in (-1, 2, 4)),
            (1.0, -1.0, -0.0),
            ("1", "-1", "0"),
            (1, 2, None),
            *(("X", "O", empty) for empty in (None, "", " ", "null", "Empty")),
        ]
    ),
)
def test_tic_tac_toe_as_an_array(state, write, marks):
    assert_read(state, lambda mark, _: marks[["x", "o", None].index(mark)], write)


@given(crosses, st.sampled_from(TEXTS), st.sampled_from([0, 1]))
def test_empty_cells_may_hold_their_numbers(state, write, first):
    assume(first or TIC_TAC_TOE.actions(state) != [0])
    assume(first or TIC_TAC_TOE.board(state).count(None) > 1)
    assert_read(state, lambda mark, cell: mark or str(cell + first), write)


@st.composite
def pegs(draw):
    game = draw(st.sampled_from(BOARDS))
    return game, draw(st.integers(1, 2 ** len(game.cells) - 2))


def rows_of(game, state, peg, hole, filler=..., margin=0):
    marks = {cell[1:]: peg if state >> at & 1 else hole for at, cell in enumerate(game.cells)}
    if filler is ...:
        return [[marks[at] for at in row] for _, row in groupby(marks, lambda at: at[0])]
    span = range(-margin, game.cells[-1].row + 1 + margin)
    return [[marks.get((row, column), filler) for column in span] for row in span]


@settings(max_examples=scaled(400))
@given(
    pegs(),
    st.sampled_from(TEXTS),
    st.sampled_from(["10", "*o", "o.", "XO", "X0", "x.", "●○", "O_", "PE"]),
    st.sampled_from([..., *" #-29"]),
)
def test_solitaire_as_text(position, write, marks, filler):
    game, state = position
    sent = write(rows_of(game, state, *marks, filler))
    assume(state.bit_count() > 1 or "o" not in marks.lower())  # or it may be the other way round
    assert game.read(sent) == state, sent


@settings(max_examples=scaled(100))
@given(
    pegs(),
    st.sampled_from(ARRAYS),
    st.sampled_from([(1, 0), (True, False), (1.0, 0.0), (1, -1), ("peg", "empty"), ("X", None)]),
    st.sampled_from([..., None, -1, 0, 2, 9, -1.0, "", "#", "wall"]),
    st.integers(0, 2),
)
def test_solitaire_as_an_array(position, write, marks, filler, margin):
    game, state = position
    assert game.read(write(rows_of(game, state, *marks, filler, margin))) == state


@given(st.sampled_from([TIC_TAC_TOE, *BOARDS]), st.randoms())
def test_our_own_drawing_is_read_back(game, rng):
    state = game.opening
    for _ in range(rng.randrange(4)):
        state = game.apply(state, rng.choice(game.actions(state)))
    assert game.read(draw(game, state, marked=[rng.randrange(9)])) == state


@pytest.mark.parametrize(
    ("sent", "state"),
    [
        ("  0 1 2\n0 x . .\n1 . o .\n2 . . .", "x...o...."),
        ("  1 2 3\nA x . .\nB . o .\nC . . .", "x...o...."),
        ("1 2 3\n4 x 6\n7 8 9", "....x...."),
        ("o\t\t\nx\t\t\n\t\tx\n", "o..x....x"),
        ("x   o   x", "x...o...x"),
        ("|x..|.o.|...|", "x...o...."),
        ("| | | |\n|---|---|---|\n|x| | |\n| |o| |\n| | | |", "x...o...."),
        ("[['O' 'X' '']\n ['' 'O' 'X']\n ['X' 'O' '']]", "ox..oxxo."),
        ("['x  ', ' o ', '   ']", "x...o...."),
        ("x . . . o . . . x", "x...o...x"),
        ("x.. .o. ... o", "x...o.... o"),
        ("x,,,,o,,,,", "x...o...."),
        ("x…o…x", "x...o...x"),
        ("_X_|___|___\n___|_O_|___\n   |   |   ", "x...o...."),
        ("x|-|-\n-|-|-\n-|o|-\n-|-|-\n-|-|-", "x...o...."),
        ("\n    x . .\n    . o .\n    . . .\n    ", "x...o...."),
        ("[[ 1.  0.  0.]\n [ 0. -1.  0.]\n [ 0.  0.  0.]]", "x...o...."),
        ("1 0 0 0 \N{MINUS SIGN}1 0 0 0 0", "x...o...."),
        (" | |\n | |\n_|_|_\n | |\n |X|\n_|_|_\n | |\n | |\n | |", "....x...."),
        (["X", 0, 0, 0, "O", 0, 0, 0, 0], "x...o...."),
        (["x", None, ".", "", "o", " ", None, None, None], "x...o...."),
        ([0, "O", "X", "X", "X", "O", "O", "X", "O"], ".oxxxooxo"),
        ([1, 0, 0, 0, 10, 0, 0, 0, 0], "x...o...."),
        (list(range(9)), "........."),
    ],
)  # fmt: skip
def test_tic_tac_toe_worked_by_hand(sent, state):
    assert TIC_TAC_TOE.write(TIC_TAC_TOE.read(sent)) == state


@pytest.mark.parametrize(
    "sent",
    [
        "    .\n   o o\n  o o o\n o o o o\no o o o o",
        "0 11 111 1111 11111",
        ["####0####", "###1#1###", "##1#1#1##", "#1#1#1#1#", "1#1#1#1#1"],
    ],
)
def test_the_triangle_may_stand_upright(sent):
    assert TRIANGLE.read(sent) == TRIANGLE.opening


FRENCH, ASYMMETRIC = find_game("solitaire-french"), find_game("solitaire-asymmetric")
LOPSIDED = rows_of(ASYMMETRIC, ASYMMETRIC.opening, 1, 0, -1)


@pytest.mark.parametrize(
    ("game", "sent", "cause"),
    [
        (TIC_TAC_TOE, ["  x", "x o", "x o"], "can be read as"),
        (TIC_TAC_TOE, [1, 0, *[-1] * 7], "say so in `marks`"),
        (TIC_TAC_TOE, "x000o0000", "b1 holds '0'.*Which is which"),
        (TIC_TAC_TOE, "0oxxxooxo", "Which is which"),
        (TIC_TAC_TOE, ["x", 0, *[None] * 7], "Which is which"),
        (TIC_TAC_TOE, [1, 0, *[None] * 7], "Which is which"),
        (TIC_TAC_TOE, [True, False, *[None] * 7], "Which is which"),
        (TIC_TAC_TOE, [3, 5, *[2] * 7], "a1 holds 3, b1 holds 5"),
        (TIC_TAC_TOE, [7, *[0] * 8], "a1 holds 7"),
        (TIC_TAC_TOE, [1.5, *[0] * 8], "1.5"),
        (TIC_TAC_TOE, "789/4x6/123", "Which is which"),
        (TIC_TAC_TOE, "x o . x o", "holds ' '"),
        (TIC_TAC_TOE, "x   o     o", "9 cells"),
        (TIC_TAC_TOE, "O X\n  O X\nX O", "rows of 3, 3, 3"),
        (TIC_TAC_TOE, "[o]\n[x]\n[ ]", "rows of 3, 3, 3"),
        (TIC_TAC_TOE, ["+", "o", *[None] * 7], "Which is which"),
        (TIC_TAC_TOE, "⬛⬜⬜⬜⬜⬜⬜⬜⬜", "Which is which"),
        (TIC_TAC_TOE, "x,o,x,o,x", "9 cells; this one has 5"),
        (TIC_TAC_TOE, "x o . x o .", "9 cells; this one has 6"),
        (TIC_TAC_TOE, "xx.oo... o", "9 cells"),
        (TIC_TAC_TOE, "xo\n....\n...", "rows of 3, 3, 3 cells; this one has 2, 4, 3"),
        (TIC_TAC_TOE, [["x", "o"], [None] * 4, [None] * 3], "this one has 2, 4, 3"),
        (TIC_TAC_TOE, "x--\n---\n---\n---", "3 rows; this one has 4"),
        (TIC_TAC_TOE, "x..\n...\n..." + "\n" * 99 + "o..", "lines"),
        (TIC_TAC_TOE, [[None] * 5] * 5, "3 rows; this one has 5"),
        (TIC_TAC_TOE, "  a b c\n3 x . .\n2 . . .\n1 . . .", "rows of 3, 3, 3"),
        (TIC_TAC_TOE, "_,,_,_,x,x_,o,o,x", "c2 holds 'x_'"),
        (TIC_TAC_TOE, "o|.|.\nx|x|o\no|x|\n x", "rows"),
        (TIC_TAC_TOE, "\u2026" * 4000, "up to 4096"),
        (TIC_TAC_TOE, "undefined", "holds 'i'"),
        (TIC_TAC_TOE, [{"mark": "x"}] * 9, "one mark"),
        (TIC_TAC_TOE, "x" * 4097, "up to 4096"),
        (TIC_TAC_TOE, [[0] * 99] * 99, "up to 4096"),
        (SOLITAIRE, OPENING.replace("1", "O").replace("0", "o"), "Which is which"),
        (SOLITAIRE, OPENING.replace("1", "·").replace("0", "o"), "Which is which"),
        (SOLITAIRE, OPENING.replace("1", "x").replace("0", "*"), "Which is which"),
        (SOLITAIRE, [None, *OPENING[1:]], "one mark for each of peg, hole"),
        (SOLITAIRE, rows_of(SOLITAIRE, SOLITAIRE.opening, 1, 2, 0), "d4 holds 2"),
        (
            SOLITAIRE,
            rows_of(SOLITAIRE, SOLITAIRE.opening, 1, 0, 1),
            "Outside the board there is '1'",
        ),
        (SOLITAIRE, rows_of(FRENCH, FRENCH.opening, 1, 0, -1), "the right game"),
        (SOLITAIRE, rows_of(FRENCH, FRENCH.opening, 1, 0), "this one has 3, 5, 7"),
        (FRENCH, rows_of(SOLITAIRE, SOLITAIRE.opening, 1, 0, -1), "one mark for each of peg, hole"),
        (ASYMMETRIC, [row[::-1] for row in LOPSIDED], "one mark for each of peg, hole"),
        (ASYMMETRIC, joined(" ", "\n")(rows_of(ASYMMETRIC, 1, "1", "0")[::-1]), "rows of"),
    ],
    ids=lambda value: getattr(value, "id", None) or ascii(value)[:30],
)
def test_what_the_rules_do_not_settle_is_refused_with_its_cause(game, sent, cause):
    with pytest.raises(InvalidState, match=cause):
        game.read(sent)


@settings(max_examples=scaled(100))
@given(crosses, st.sampled_from(TEXTS), st.integers(0, 8), st.booleans())
def test_a_cell_too_few_or_too_many_is_never_read(state, write, at, extra):
    cells = list(TIC_TAC_TOE.write(state)[:9])
    rows = [cells[:3], cells[3:6], cells[6:]]
    rows[at // 3][at % 3 : at % 3 + 1] = [cells[at], "."] if extra else []
    with pytest.raises(InvalidState):
        TIC_TAC_TOE.read(write(rows))


@settings(max_examples=scaled(200))
@given(crosses, pegs(), st.sampled_from(TEXTS), st.randoms())
def test_a_slip_of_the_finger_never_moves_a_mark(state, position, write, rng):
    """With one separator or space put in or left out, a board is refused or still the same."""
    cells = list(TIC_TAC_TOE.write(state)[:9])
    for game, sent, wanted in [
        (TIC_TAC_TOE, write([cells[:3], cells[3:6], cells[6:]]), TIC_TAC_TOE.board(state)),
        (position[0], write(rows_of(*position, "x", "o")), position[0].board(position[1])),
    ]:
        assume(isinstance(sent, str))
        at = rng.randrange(len(sent))
        cut = sent[at] in " ,;/|\n" and rng.random() < 0.5
        slipped = sent[:at] + ("" if cut else rng.choice(" ,;/|\n") + sent[at]) + sent[at + 1 :]
        with suppress(InvalidState):
            assert game.board(game.read(slipped)) == wanted, slipped


@settings(max_examples=scaled(500))
@given(
    crosses | st.integers(0, 8).map(lambda cell: TIC_TAC_TOE.apply(TIC_TAC_TOE.opening, cell)),
    st.sampled_from(["", " ", "  "]),
    st.sampled_from(
        [
            *((row,) for row in ("\n", "\n\n", " ", " / ", " | ", ", ")),
            *(("\n", *edges) for edges in [("    ", " "), ("  |", "|"), ("| ", " |"), "[]"]),
        ]
    ),
)
def test_spaces_for_empty_cells_never_move_a_mark(state, between_cells, rows):
    with suppress(InvalidState):
        assert_read(state, lambda mark, _: mark or " ", joined(between_cells, *rows))


noise = st.text("xoXO01 .-_|,;/[]\n\t+#abc'\ufeff") | st.text()
anything = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | noise, st.lists)


@settings(max_examples=scaled(100))
@given(st.sampled_from(GAMES), anything)
def test_anything_is_read_or_refused(game, sent):
    with suppress(InvalidState):
        state = game.read(sent)
        assert game.read(game.write(state)) == state
