from random import Random

import pytest

from bestmove.errors import IllegalAction, InvalidRequest
from bestmove.games.built_in import GAMES
from bestmove_service.http.bodies import describe_position
from tests.depth import scaled
from tests.positions import CHECKERS, CHESS, SOLITAIRE, TIC_TAC_TOE, TRIANGLE

PROMOTING = "4k3/P7/8/8/8/8/8/4K2R w K -"
CHESS_JS = {"color": "w", "piece": "k", "san": "O-O", "lan": "e1g1", "flags": "k", "after": "…"}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_move_of_a_reply_may_be_sent_back_whole_or_by_its_cells(game):
    rng, state = Random(1), game.opening
    for _ in range(scaled(30)):
        if not (moves := describe_position(game, state)["moves"]):
            break
        move = rng.choice(moves)
        assert game.cells[move["to"]][1:] == (move["row"], move["col"])
        numbers = {end: move[end] for end in ("from", "to") if end in move}
        names = {end: game.cells[at].name.upper() for end, at in numbers.items()}
        after = game.apply(state, move["action"])
        assert [game.step(state, sent) for sent in (move, numbers, names)] == [after] * 3
        state = after


@pytest.mark.parametrize(
    ("game", "state", "sent", "action"),
    [
        (CHESS, PROMOTING, {"from": "a7", "to": "a8", "promotion": "Knight"}, "a7a8n"),
        (CHESS, PROMOTING, {"to": "a8", "promotion": "r"}, "a7a8r"),
        (CHESS, PROMOTING, {"from": "h1", "to": "h5", "promotion": "q"}, "h1h5"),
        (CHESS, PROMOTING, {"from": "e1", "to": "h1", "promotion": None}, "e1g1"),
        (CHESS, PROMOTING, {"from": "e1", "to": "g1", **CHESS_JS}, "e1g1"),
        (CHESS, PROMOTING, {"from": {"row": 7, "col": 7}, "to": {"row": 0, "col": 7}}, "h1h8"),
        (CHECKERS, "B:W14,23:B9", {"from": "9", "to": "27"}, "9x18x27"),
        (CHECKERS, "B:W14,23:B9", {"from": 8, "to": 26}, "9x18x27"),
        (
            CHECKERS,
            "B:W14,15,22,23:BK10",
            {"to": "10", "via": ["17", "26", "19"]},
            "10x17x26x19x10",
        ),
        (TIC_TAC_TOE, ".........", {"row": "0", "column": 2.0}, 2),
        (TIC_TAC_TOE, ".........", {"to": "0"}, 0),
    ],
)
def test_an_object_names_its_move(game, state, sent, action):
    assert game.step(game.read(state), sent) == game.apply(game.read(state), action)


@pytest.mark.parametrize(
    ("game", "state", "sent", "cause"),
    [
        (CHESS, PROMOTING, {"from": "a7", "to": "a8"}, "more than one action"),
        (CHESS, PROMOTING, {"row": 7, "col": 5}, "more than one action"),
        (CHESS, PROMOTING, {"from": "a7", "to": "a8", "promotion": "k"}, "q, r, b or n"),
        (CHESS, PROMOTING, {"from": "a7", "to": "a9"}, "no cell 'a9'"),
        (CHESS, PROMOTING, {"action": "h1h2", "to": "h3"}, "not a legal action"),
        (CHESS, PROMOTING, {"from": "h1", "to": "h2", "san": "Rh3"}, "not a legal action"),
        (CHECKERS, "B:W14,23:B9", {"from": "0", "to": "27"}, "no cell '0'"),
        (TIC_TAC_TOE, ".........", {"row": 3, "col": 0}, "not a legal action"),
        (TIC_TAC_TOE, ".........", {"row": 1}, "more than one action"),
        (TIC_TAC_TOE, ".........", {"to": True}, "no cell true"),
    ],
)
def test_one_that_names_no_single_move_is_refused(game, state, sent, cause):
    with pytest.raises(IllegalAction, match=cause):
        game.step(game.read(state), sent)


@pytest.mark.parametrize(
    "sent", [{}, {"from": 4}, {"form": 4, "to": 16}, {"row": -1, "col": 1}, {"to": 16, "piece": 1}]
)
def test_one_of_the_wrong_form_is_refused(sent):
    with pytest.raises(InvalidRequest, match=r"(A|This) move"):
        SOLITAIRE.step(SOLITAIRE.opening, sent)


@pytest.mark.parametrize("typed", ["a1-a3-a5", "a1a3a5", "A1 → A3 → A5", "1. a1xa3xa5!"])
def test_a_multi_jump_is_its_jumps(typed):
    start = TRIANGLE.read("110000100000000")
    assert TRIANGLE.step(start, typed) == TRIANGLE.replay(start, ["a1-a3", "a3-a5"])
    with pytest.raises(IllegalAction, match="'a3-c5' is not a legal"):
        TRIANGLE.step(start, "a1-a3-c5")
