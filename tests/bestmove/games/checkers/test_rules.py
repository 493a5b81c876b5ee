import random
import re
from pathlib import Path

import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove.errors import IllegalAction, InvalidState
from bestmove.games.interface.looks import draw
from tests.depth import scaled
from tests.oracles import perft
from tests.positions import CHECKERS as GAME

PERFT = (Path(__file__).parents[3] / "data/checkers-perft.txt").read_text().splitlines()
# OpenSpiel's first player sits at the bottom, and names squares as chess does.
NUMBERS = {f"{'hgfedcba'[cell.column]}{cell.row + 1}": cell.name for cell in GAME.cells}
KINGS, TO_AND_FRO = "B:WK32:BK1", ["1-5", "32-28", "5-1", "28-32"]


@pytest.mark.parametrize("line", PERFT, ids=lambda line: line.split()[0][:24])
def test_move_counts_match_the_published_ones(line):
    fen, *counts = line.split(" ;")
    for depth, count in enumerate(counts[:6], start=1):
        assert f"D{depth} {perft(GAME, GAME.read(fen), depth)}" == count


def whole_moves(theirs, path=()):
    """OpenSpiel makes each leg of a jump an action. Gives each whole move's squares and result."""
    for action in theirs.legal_actions():
        source, target = re.findall("[a-h][1-8]", theirs.action_to_string(action))
        squares, after = (*(path or [NUMBERS[source]]), NUMBERS[target]), theirs.child(action)
        if after.current_player() == theirs.current_player():
            yield from whole_moves(after, squares)
        else:
            yield squares, after


def test_random_games_agree_with_openspiel_until_either_calls_a_draw():
    """It draws after 40 plies with no capture, and knows no repetition."""
    rng, decided = random.Random(0), 0
    for _ in range(scaled(150)):
        ours, theirs = GAME.opening, pyspiel.load_game("checkers").new_initial_state()
        while not theirs.is_terminal() and GAME.outcome(ours) != "draw":
            moves = dict(whole_moves(theirs))
            actions = {tuple(re.split("[-x]", action)): action for action in GAME.actions(ours)}
            assert actions.keys() == moves.keys()
            squares = rng.choice(sorted(moves))
            ours, theirs = GAME.apply(ours, actions[squares]), moves[squares]
        if any(theirs.returns()):
            assert GAME.outcome(ours) == GAME.players[theirs.returns().index(1)]
            decided += 1
    assert decided > 100


def test_a_multiple_jump_is_one_move_and_crowning_ends_it():
    state = GAME.read("B:W14,23:B9")
    assert GAME.path(state, "9x18x27") == {"from": 8, "to": 26, "via": [17], "captured": [13, 22]}
    end = GAME.step(state, "9x27")
    assert (GAME.write(end), GAME.outcome(end), GAME.reward(end)) == ("W:W:B27", "black", 1)
    assert GAME.write(GAME.step(GAME.read("B:W26,27:B22"), "22x31")) == "W:W27:BK31"


def test_a_side_that_is_blocked_loses():
    assert GAME.outcome(GAME.read("W:W5:B1")) == "black"


@pytest.mark.parametrize("typed", ["9x18x27", " 9X27 ", "9-18-27", "9 x 27", "9:27", "09–27"])  # noqa: RUF001
def test_a_move_is_read_as_people_type_it(typed):
    assert GAME.write(GAME.step(GAME.read("B:W14,23:B9"), typed)) == "W:W:B27"


@pytest.mark.parametrize("typed", ["9x18", "9x17x27", "27x9", "9", "", 9, "9-" * 5000])
def test_part_of_a_jump_is_no_move(typed):
    with pytest.raises(IllegalAction, match=r"not a legal action here\. Choose from 9x18x27\."):
        GAME.step(GAME.read("B:W14,23:B9"), typed)


def test_a_short_form_that_could_go_either_way_lists_both():
    state = GAME.read("B:W14,15,22,23:BK10")
    with pytest.raises(IllegalAction, match=r"more than one .* 10x17x26x19x10, 10x19x26x17x10"):
        GAME.step(state, "10x10")
    assert GAME.write(GAME.step(state, "10x19x26x17x10")) == "W:W:BK10"


def test_the_third_time_in_a_position_is_a_draw():
    states = [GAME.replay(GAME.read(KINGS), (TO_AND_FRO * 2)[:plies]) for plies in (0, 4, 7, 8)]
    assert list(map(GAME.outcome, states)) == [None, None, None, "draw"]
    assert (GAME.actions(states[-1]), GAME.reward(states[-1])) == ([], 0)
    assert len({GAME.key(state) for state in states}) == 4


def test_forty_moves_each_are_a_draw_unless_a_man_moves():
    rng, state = random.Random(1), GAME.read("B:WK31,K32:BK1,K2,12")
    for _ in range(80):
        before = state
        assert not GAME.outcome(state)
        following = [GAME.apply(state, a) for a in GAME.actions(state) if a != "12-16"]
        state = rng.choice([s for s in following if not (GAME.repeated(s) or GAME.unsettled(s))])
    assert GAME.outcome(state) == "draw"
    assert GAME.outcome(GAME.read(GAME.write(state))) is None  # a FEN has no memory
    black_again = GAME.read(GAME.write(state))._replace(past=before.past)
    assert GAME.outcome(GAME.step(black_again, "12-16")) is None


@pytest.mark.parametrize(
    "sent",
    [
        "W:W21,22,23:B1,K5",
        '[FEN "W:W21,22,23:B1,K5."]',
        "\ufeff w : b k5, 1 : w 23,22,21,\r\n",
        "W:W21-23:B1,K5:H0:F1",
        "“W:W21–23:B1,K5”",  # noqa: RUF001
    ],
)
def test_a_fen_is_read_as_people_paste_it(sent):
    assert GAME.write(GAME.read(sent, "White")) == "W:W21,22,23:B1,K5"


@pytest.mark.parametrize(
    ("sent", "player", "cause"),
    [
        ("X:W21:B1", None, "the side to move, B or W"),
        ("B:W21", None, "each once"),
        ("B:W21:W22", None, "each once"),
        ("B:W33:B1", None, "White's squares have '33'"),
        ("B:W21:B1 2", None, "commas"),
        ("B:W21:B21", None, "21 is given twice"),
        ("B:W21:B30", None, "Write it as K30"),
        ("B:W1-12:B21-32", None, "Black starts on 1 to 12"),
        ("B:W21:B1-13", None, "black has 13"),
        ("B:W:B1", None, "white has no piece"),
        ("B:W21:B1", "white", "black is to move, and `player` 'white'"),
        ("B:W21:B1", "", "and `player` ''"),
        (GAME.board(GAME.opening), None, "needs `player` too"),
        ([["b"]] * 32, "black", "PDN FEN"),
        ("B:W" + "21," * 2000, None, "up to 4096"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_wrong_state_is_refused_with_its_cause(sent, player, cause):
    with pytest.raises(InvalidState, match=cause):
        GAME.read(sent, player)


@given(st.text("BWK:,-0123 ", max_size=20))
def test_any_text_is_a_position_or_is_refused(text):
    try:
        state = GAME.read(f"B:W{text}")
    except InvalidState:
        return
    assert GAME.read(GAME.board(state), "black") == state


def test_a_network_sees_the_board_from_the_movers_side():
    black, white = GAME.encode([GAME.read("B:W21,K30:B1,K7"), GAME.read("W:W32,K26:B12,K3")])
    assert black.nonzero()[0].tolist() == [0, 32 + 6, 64 + 29, 96 + 20]
    assert black.tolist() == white.tolist()


def test_a_drawing_has_a_key_to_its_squares():
    assert draw(GAME, GAME.read("B:W21:BK1"), marked=[0]).splitlines()[0].split() == [
        *("[B]", ".", ".", ".", "1", "2", "3", "4")
    ]
