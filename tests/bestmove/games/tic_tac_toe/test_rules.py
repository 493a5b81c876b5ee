import csv
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import product

import pyspiel
import pytest

from bestmove.errors import IllegalAction, InvalidState
from tests.positions import TIC_TAC_TOE as GAME
from tests.positions import shared_lines, tic_tac_toe_states


def test_all_5478_positions_agree_with_openspiel():
    seen = set()

    def compare(theirs, ours):
        assert GAME.write(ours) == str(theirs).replace("\n", "")
        if ours in seen:
            return
        seen.add(ours)
        assert GAME.actions(ours) == theirs.legal_actions()
        if theirs.is_terminal():
            assert GAME.outcome(ours) == {1: "x", 0: "draw", -1: "o"}[theirs.returns()[0]]
            assert (GAME.player(ours), GAME.reward(ours)) == (None, max(theirs.returns()))
        else:
            assert (GAME.outcome(ours), GAME.reward(ours)) == (None, 0)
            assert GAME.player(ours) == "xo"[theirs.current_player()]
        for action in theirs.legal_actions():
            compare(theirs.child(action), GAME.step(ours, action))

    compare(pyspiel.load_game("tic_tac_toe").new_initial_state(), GAME.opening)
    assert len(seen) == 5478


@pytest.mark.parametrize(("first", "second"), ["xo", "ox"])
def test_there_are_255168_games_whoever_starts(first, second):
    @cache
    def games(state):
        if outcome := GAME.outcome(state):
            return Counter([outcome])
        return sum((games(GAME.apply(state, each)) for each in GAME.actions(state)), Counter())

    counts = games(GAME.read(".........", first))
    assert counts.total() == 255_168
    assert counts == {first: 131_184, second: 77_904, "draw": 46_080}


def test_the_final_boards_are_the_958_uci_endgames():
    rows = csv.reader(shared_lines("tic-tac-toe-endgames.csv"))
    theirs = {"".join(row[:9]).replace("b", "."): row[9] == "positive" for row in rows}
    assert len(theirs) == 958
    assert {board: GAME.outcome(GAME.read(board)) == "x" for board in theirs} == theirs
    assert {GAME.write(s) for s in tic_tac_toe_states() if GAME.outcome(s)} == theirs.keys()


def test_exactly_the_positions_that_can_come_up_are_read():
    accepted = set()
    for board, player in product(product("xo.", repeat=9), "xo"):
        with suppress(InvalidState):
            accepted.add(GAME.read("".join(board), player))
    assert accepted == {*tic_tac_toe_states("x"), *tic_tac_toe_states("o")}
    for state in accepted:
        assert GAME.read(GAME.write(state)) == state
        assert GAME.read(GAME.board(state), GAME.player(state)) == state


@pytest.mark.parametrize(
    ("sent", "player", "state", "to_move"),
    [
        ("xx.oo....", None, "xx.oo....", "x"),
        ("xx.oo....", "o", "xx.oo.... o", "o"),
        ("XX.OO.... O\n", "O", "xx.oo.... o", "o"),
        ("xx.oo.... x", None, "xx.oo....", "x"),
        ("x........ o", None, "x........", "o"),
        ("ox..o....", None, "ox..o....", "x"),
        ("o.oxxx.o.", None, "o.oxxx.o. o", None),  # x made the last move, so o started
    ],
)
def test_the_turn_comes_from_the_counts_the_suffix_or_the_player(sent, player, state, to_move):
    read = GAME.read(sent, player)
    assert (GAME.write(read), GAME.player(read)) == (state, to_move)


@pytest.mark.parametrize(
    ("sent", "player", "cause"),
    [
        ("x.o.", None, "has 9 cells; this one has 4"),
        ("x0.......", None, "b1 holds '0'"),
        ("xx.......", None, "x has 2 marks and o has 0"),
        ("ooo...xxx", None, "Both x and o have a line"),
        ("xxxoo.oo.", None, "went on after x had won"),
        ("x........", "x", "cannot be x's turn"),
        ("xx.oo.... o", "x", "`player` the other"),
        (".........", "white", "'x' or 'o', not 'white'"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(sent, player, cause):
    with pytest.raises(InvalidState, match=cause):
        GAME.read(sent, player)


def test_a_full_board_with_two_lines_is_a_win_and_shows_both():
    state = GAME.read("xxxoxoxoo")
    assert GAME.outcome(state) == "x"
    assert GAME.highlights(state) == {"winning_cells": [0, 1, 2, 4, 6]}


def test_nobody_moves_after_a_win():
    with pytest.raises(IllegalAction, match="The game is over"):
        GAME.step(GAME.read("xxxoo...."), 5)


def test_the_encoding_puts_the_movers_marks_first():
    [row] = GAME.encode([GAME.read("x...o...x")]).tolist()
    assert row == [*(0, 0, 0, 0, 1, 0, 0, 0, 0), *(1, 0, 0, 0, 0, 0, 0, 0, 1)]
