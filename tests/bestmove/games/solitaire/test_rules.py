import json

import numpy as np
import pytest
from hypothesis import given

from bestmove.errors import IllegalAction, InvalidState
from tests.positions import OPENING, SOLITAIRE, any_pegs, pegs
from tests.processes import ROOT


def test_the_recorded_games_have_the_same_valid_actions_and_rewards():
    records = (ROOT / "tests/data/solitaire-games.jsonl").read_text().splitlines()
    assert len(records) == 41
    for record in map(json.loads, records):
        state = SOLITAIRE.opening
        for action, valid in zip(record["actions"], record["valid"], strict=True):
            assert SOLITAIRE.actions(state) == valid
            assert (SOLITAIRE.outcome(state), SOLITAIRE.reward(state)) == (None, 0)
            state = SOLITAIRE.step(state, action)
        assert SOLITAIRE.actions(state) == []
        assert SOLITAIRE.reward(state) == record["reward"]
        assert SOLITAIRE.outcome(state) == ("solved" if record["reward"] == 0 else "stuck")


def test_the_board_has_76_jumps_and_opens_with_four():
    assert len(SOLITAIRE.jumps) == 76
    assert SOLITAIRE.write(SOLITAIRE.opening) == OPENING
    assert SOLITAIRE.actions(SOLITAIRE.opening) == [7, 31, 44, 68]
    assert SOLITAIRE.name(SOLITAIRE.opening, 7) == "d2-d4"
    assert SOLITAIRE.path(SOLITAIRE.opening, 7) == {"from": 4, "over": 9, "to": 16}


@pytest.mark.parametrize(
    ("cells", "outcome", "reward"),
    [(["d4"], "solved", 0), (["d1"], "stuck", -3), (["d4", "c1"], "stuck", -4)],
)
def test_only_a_lone_peg_on_the_centre_solves(cells, outcome, reward):
    assert (SOLITAIRE.outcome(pegs(*cells)), SOLITAIRE.reward(pegs(*cells))) == (outcome, reward)


def test_positions_up_to_symmetry_match_the_published_counts():
    layer, counts = {SOLITAIRE.opening}, []
    for _ in range(7):
        layer = {
            SOLITAIRE.canonical(SOLITAIRE.apply(state, action))
            for state in layer
            for action in SOLITAIRE.actions(state)
        }
        counts.append(len(layer))
    assert counts == [1, 2, 8, 39, 171, 719, 2757]


@given(any_pegs)
def test_every_form_of_a_state_agrees(state):
    text, board = SOLITAIRE.write(state), SOLITAIRE.board(state)
    for sent in (text, f" {text}\r\n", board, list(map(bool, board)), np.array(board, float)):
        assert SOLITAIRE.read(sent) == state
    assert SOLITAIRE.encode([state]).tolist() == [[float(digit) for digit in text]]


@given(any_pegs)
def test_a_jump_moves_one_peg_and_takes_another(state):
    for action in SOLITAIRE.actions(state):
        path, expected = SOLITAIRE.path(state, action), SOLITAIRE.board(state)
        assert [expected[cell] for cell in path.values()] == [1, 1, 0]
        expected[path["from"]], expected[path["over"]], expected[path["to"]] = 0, 0, 1
        assert SOLITAIRE.board(SOLITAIRE.step(state, SOLITAIRE.name(state, action))) == expected


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ("1" * 32, "has 33 cells; this one has 32"),
        ("0" * 33, "no peg"),
        ([2] + [1] * 32, "c1 holds 2"),
        ([0] + [1] * 31 + [None], "e7 holds null. Which is which"),
        ([[1] * 7] * 7, "Outside the board there is '1'"),
        (None, "not null. Leave it out"),
        (111, "not 111"),
    ],
)
def test_a_wrong_board_is_refused_with_its_cause(sent, cause):
    with pytest.raises(InvalidState, match=cause):
        SOLITAIRE.read(sent)


def test_only_a_number_may_be_written_as_a_float():
    assert SOLITAIRE.step(SOLITAIRE.opening, "7.0") == SOLITAIRE.step(SOLITAIRE.opening, "D2-D4")
    with pytest.raises(IllegalAction):
        SOLITAIRE.step(SOLITAIRE.opening, "d2-d4.0")


def test_an_illegal_action_in_a_history_is_named_with_the_legal_ones():
    with pytest.raises(IllegalAction, match=r"history\[1\]: 7 is not .* 13 \(b3-d3\)") as caught:
        SOLITAIRE.replay(SOLITAIRE.opening, [7, 7])
    assert caught.value.actions == [13, 27, 54]
