"""A client says what its marks are; without that, what can be read two ways is refused."""

import json
import re
from contextlib import suppress
from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove.errors import InvalidRequest, InvalidState
from bestmove.games.interface.looks import draw
from tests.depth import scaled
from tests.positions import (
    BOARDS,
    CHECKERS,
    CHESS,
    SOLITAIRE,
    TIC_TAC_TOE,
    each_board,
    tic_tac_toe_states,
)

ANY_MARK = st.sampled_from([0, 1, -1, 0.5, "0", "1", True, False, None, "", "o", "O", "x", "red"])
CHARACTERS = st.sampled_from("01xXoO.-+_#*")


def pegs_drawn(game, state, peg, hole):
    return "".join(peg if mark else hole for mark in game.board(state))


@given(
    st.sampled_from(tic_tac_toe_states()),
    st.lists(ANY_MARK, min_size=3, max_size=3, unique_by=repr),
)
def test_any_three_marks_make_a_tic_tac_toe_array(state, three):
    marks = dict(zip(("x", "o", "empty"), three, strict=True))
    sent = [marks[mark or "empty"] for mark in TIC_TAC_TOE.board(state)]
    assert TIC_TAC_TOE.read(sent, marks=marks) == state


@given(
    st.sampled_from(tic_tac_toe_states()),
    st.lists(CHARACTERS, min_size=3, max_size=3, unique=True),
    st.sampled_from(["", ",", "|", " "]),
)
def test_any_three_characters_make_a_tic_tac_toe_drawing(state, three, gap):
    marks = dict(zip(("x", "o", "empty"), three, strict=True))
    cells = [marks[mark or "empty"] for mark in TIC_TAC_TOE.board(state)]
    sent = "\n".join(gap.join(cells[at : at + 3]) for at in (0, 3, 6))
    assert TIC_TAC_TOE.read(sent, marks=marks) == state


@given(st.sampled_from(BOARDS), st.data(), st.sampled_from(["01", "oO", "ox", ".o", "|.", "x "]))
def test_any_two_marks_make_a_solitaire_board(game, data, two):
    state = data.draw(st.integers(1, 2 ** len(game.cells) - 2))
    assert game.read(pegs_drawn(game, state, *two), marks={"peg": two[0], "hole": two[1]}) == state


@each_board
@pytest.mark.parametrize("two", ["ox", "OX", "o*", "o#", ".o"])
def test_an_opening_is_never_taken_for_a_solved_board_and_the_message_has_its_marks(game, two):
    sent = pegs_drawn(game, game.opening, *two)
    with pytest.raises(InvalidState, match="`marks`") as refusal:
        game.read(sent)
    marks = json.loads(re.search("{.*}", str(refusal.value))[0])
    assert game.read(sent, marks=marks) == game.opening


@each_board
def test_our_own_drawing_of_a_solved_board_needs_no_marks(game):
    assert game.read(draw(game, game.solutions[0])) == game.solutions[0]


def test_with_marks_nothing_else_is_a_mark():
    with pytest.raises(InvalidState, match=r"a1 holds 'x': not in `marks`"):
        TIC_TAC_TOE.read("x........", marks={"x": 1, "o": 0, "empty": "."})


@pytest.mark.parametrize(
    ("game", "marks", "cause"),
    [
        (TIC_TAC_TOE, {}, "each of x, o, empty"),
        (TIC_TAC_TOE, {"x": 1, "o": 1, "empty": 0}, "a different mark"),
        (TIC_TAC_TOE, {"x": [1], "o": 2, "empty": 0}, "a different mark"),
        (SOLITAIRE, {"peg": 1, "empty": 0}, "each of peg, hole"),
        (CHECKERS, {"b": 1}, "no use"),
        (CHESS, {"K": 1}, "no use"),
    ],
)
def test_marks_that_do_not_fit_the_game_are_refused(game, marks, cause):
    with pytest.raises(InvalidRequest, match=cause):
        game.read(game.write(game.opening), marks=marks)


EDITS = st.sampled_from([str.rstrip, str.strip, lambda row: indent(row, " ").rstrip()])


@settings(max_examples=scaled(200))
@given(st.sampled_from(tic_tac_toe_states()), st.sampled_from(["", " ", "|", " | "]), EDITS)
def test_a_drawing_whose_rows_were_trimmed_is_never_another_board(state, gap, edit):
    cells = [mark or " " for mark in TIC_TAC_TOE.board(state)]
    sent = "\n".join(edit(gap.join(cells[at : at + 3])) for at in (0, 3, 6))
    with suppress(InvalidState):
        assert TIC_TAC_TOE.read(sent) == state, sent
