import csv
import json
from functools import cache
from itertools import pairwise
from random import Random
from time import monotonic

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove import best_move, load_network
from bestmove.games.reading.moves import play_through
from bestmove.games.reading.records import read_record
from bestmove.games.sampling import random_game
from bestmove.search.review import review
from tests.depth import one_in, scaled
from tests.oracles import result, solvable
from tests.positions import (
    CHECKERS,
    CHESS,
    SOLITAIRE,
    TIC_TAC_TOE,
    endgames,
    open_tic_tac_toe_states,
    shared_lines,
)

starter = cache(load_network)
VALUES = {"win": 1, "draw": 0, "loss": -1}


def reviewed(game, moves, start=None, **limits):
    history = play_through(game, start or game.opening, read_record(moves))
    return review(starter(game), history, **limits)


def test_tic_tac_toe_moves_are_judged_as_minimax_would():
    for state in one_in(60, open_tic_tac_toe_states()[1:]):
        results = {action: result(state, action) for action in TIC_TAC_TOE.actions(state)}
        best = max(results.values(), key=VALUES.get)
        for action, ours in results.items():
            [move] = reviewed(TIC_TAC_TOE, [action], state).moves
            assert (move.played.proven, move.played.value) == (ours, VALUES[ours])
            assert move.best.proven == results[move.best.action] == best
            assert move.judgement in (["blunder"] if ours != best else ["best", "good"])


@given(endgames(), st.integers())
def test_in_solitaire_the_blunder_is_the_move_that_lost_the_game(state, seed):
    rng, states, actions = Random(seed), [state], []
    while (legal := SOLITAIRE.actions(states[-1])) and rng.random() < 0.9:
        actions.append(rng.choice(legal))
        states.append(SOLITAIRE.apply(states[-1], actions[-1]))
    moves = reviewed(SOLITAIRE, actions, state).moves
    for move, before, after in zip(moves, states[:-1], states[1:], strict=True):
        assert (move.best.proven == "win", move.played.proven == "win") == (
            solvable(before),
            solvable(after),
        )
        assert (move.judgement == "blunder") == (solvable(before) and not solvable(after))
        assert move.best.value >= move.played.value
        assert (SOLITAIRE.outcome(SOLITAIRE.replay(before, move.best.line)) == "solved") == (
            solvable(before)
        )


def test_and_that_agrees_with_an_exhaustive_search():
    rng = Random(0)
    for row in rng.sample(
        list(csv.DictReader(shared_lines("solitaire-positions.csv"))), scaled(12)
    ):
        state, right = SOLITAIRE.read(row["state"]), row["winning_actions"].split()
        action = rng.choice(SOLITAIRE.actions(state))
        [move] = reviewed(SOLITAIRE, [action], state, budget=100_000).moves
        assert move.played.proven in (None, "win" if str(action) in right else "loss")
        assert move.best.proven in (None, "win" if right else "loss")


@pytest.mark.parametrize(
    ("moves", "judgement", "better"),
    [
        ("e4 e5 Qh5 Nc6 Bc4 Nf6", "blunder", None),  # allows a mate
        ("e4 e5 Qh5 Nc6 Qxe5+", "blunder", None),  # gives the queen away
        ("e4 e5 Qh5 Nc6 Bc4 Nf6 d3", "blunder", "h5f7"),
        ("e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#", "best", "h5f7"),
        ("e4 d5 exd5 Qxd5 Nc3 Qa5 d4 Qxc3+ bxc3", "best", "b2c3"),
    ],
)
def test_a_chess_move_is_judged_by_its_exact_value(moves, judgement, better):
    *_, last = judged = reviewed(CHESS, moves, budget=5000).moves
    assert (last.judgement, last.best.action) == (judgement, better or last.best.action)
    assert all(each.played.exact and each.played.value <= each.best.value for each in judged)


def test_a_slower_mate_is_good_and_a_stalemate_a_blunder():
    start = CHESS.read("7k/8/6K1/8/8/8/8/5Q2 w")
    judgements = [reviewed(CHESS, [m], start).moves[0].judgement for m in ("Qf8", "Qf2", "Qf7")]
    assert judgements == ["best", "good", "blunder"]


@pytest.mark.parametrize(
    ("game", "start", "moves"),
    [
        (CHESS, "7k/8/6K1/8/8/8/8/R7 w", "Ra2 Kg8 Ra1 Kh8 Ra8#"),
        (
            CHESS,
            "rnb1kbnr/pppp1ppp/8/4p3/4P2N/8/PPPP1PPP/RNBQKB1R b KQkq -",
            "Nf6 Nf3 Ng8 Nh4 Nf6 Nc3",
        ),
        (CHECKERS, "B:WK32:BK1,K2,K3", "1-5 32-28 5-1 28-32 1-6"),
    ],
)
def test_a_repetition_that_draws_nothing_is_no_fault(game, start, moves):
    judged = reviewed(game, moves, game.read(start), budget=5000).moves
    assert {each.judgement for each in judged} <= {"best", "good"}
    assert all(abs(each.played.value) > 0.3 for each in judged)


def test_the_repetition_that_draws_is_a_blunder():
    start = CHESS.read("7k/8/8/8/8/8/8/KR6 b")
    *earlier, last = reviewed(CHESS, "Kg8 Rc1 Kh8 Rb1 " * 2, start, budget=5000).moves
    assert (last.judgement, last.played.proven) == ("blunder", "draw")
    assert earlier[3].judgement in ("best", "good")


def test_moves_past_an_unclaimed_draw_are_judged_too():
    moves = reviewed(
        CHECKERS, "1-5 32-28 5-1 28-32 " * 3, CHECKERS.read("B:WK32:BK1"), budget=99
    ).moves
    assert len(moves) == 12


def test_out_of_time_every_move_still_has_an_entry_and_the_review_says_so():
    late, whole = (
        reviewed(CHESS, "e4 e5 Nf3", budget=999, deadline=monotonic() + seconds)
        for seconds in (-1, 999)
    )
    assert (late.truncated, len(late.moves), whole.truncated) == (True, 3, False)


def test_the_shared_cases_get_one_of_their_judgements():
    *cases, _fortress = map(json.loads, shared_lines("reviews.jsonl"))
    for case in cases:
        moves = reviewed(CHESS, case["sent"]["history"], CHESS.read(case["sent"]["state"])).moves
        assert moves[case["move"]].judgement in case["judgements"], case["why"]


@pytest.mark.parametrize(
    ("start", "move"),
    [
        ("7k/8/8/8/8/8/R7/KR6 w", "Kb2"),  # a mate in two is left for later
        ("6k1/8/6K1/8/8/8/8/R7 w", "Kf5"),
        ("6k1/8/6K1/8/8/8/8/R7 b", "Kh8"),  # walks into a mate, with only a king
        ("6k1/5ppp/8/8/8/8/5PPP/QR4K1 b", "Kh8"),
    ],
)
def test_a_slower_win_or_a_quicker_loss_is_no_fault(start, move):
    [judged] = reviewed(CHESS, move, CHESS.read(f"{start} - -"), budget=2000).moves
    assert judged.judgement in ("best", "good")


@given(st.sampled_from([CHESS, CHECKERS]), st.integers(0, 999), st.sampled_from([0, 300]))
def test_a_move_is_worth_what_the_best_reply_leaves(game, seed, budget):
    states = [state for state, _ in random_game(game, seed)][-12:]
    actions = [
        next(each for each in game.actions(state) if game.apply(state, each) == after)
        for state, after in pairwise(states)
    ]
    moves = reviewed(game, actions, states[0], budget=budget).moves
    for move, reply in pairwise(moves):
        assert move.played.value == -reply.best.value
        assert (move.played.proven == "loss") == (reply.best.proven == "win")


def test_a_mate_that_is_too_deep_for_the_search_is_carried_back_to_the_move_that_allowed_it():
    lasker = "d4 e6 Nf3 f5 Nc3 Nf6 Bg5 Be7 Bxf6 Bxf6 e4 fxe4 Nxe4 b6 Ne5 O-O Bd3 Bb7 Qh5 Qe7"
    hunt = "Qxh7+ Kxh7 Nxf6+ Kh6 Neg4+ Kg5 h4+ Kf4 g3+ Kf3 Be2+ Kg2 Rh2+ Kg1 Kd2#"
    judged = reviewed(CHESS, f"{lasker} {hunt}", budget=4000)
    allowed = judged.moves[19]
    assert (judged.turning_point, allowed.judgement, allowed.played.proven) == (
        19,
        "blunder",
        "loss",
    )


@pytest.mark.parametrize(
    ("moves", "turning_point"),
    [
        ("e4 e5 Qh5 Nc6 Qxe5+ Nxe5 f4 Nc6 g4 Qh4+ Kd1 Qxg4+", 4),  # and no later, hopeless move
        ("e4 e5 Ba6 Nf6 Bd3 Nc6 Ba6 bxa6", 6),  # the bishop was not taken the first time
        ("e4 e5 Nf3 Nc6", None),
        ("1. e4 e5 2. Nf3 Nc6 1-0", None),
    ],
)
def test_the_turning_point_is_the_losers_move_that_it_never_made_good(moves, turning_point):
    assert reviewed(CHESS, moves, budget=3000).turning_point == turning_point


@pytest.mark.parametrize(
    ("game", "state"),
    [
        (CHESS, "8/8/8/4k3/8/8/8/KQ6 w - -"),
        (CHESS, "8/8/8/3k4/8/8/8/K6R w - -"),
        (CHESS, "r6k/8/8/8/3K4/8/8/8 b - -"),
        (CHESS, "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"),
        (CHESS, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq -"),
        (CHECKERS, "B:W25-32:B1-12"),
    ],
)
def test_a_decided_position_is_a_winning_chance_of_95_percent(game, state):
    assert best_move(starter(game), game.read(state), budget=20_000).chosen.value >= 0.9


@pytest.mark.parametrize("limits", [{"budget": 0}, {"budget": 50}, {"deadline": 1e-9}])
def test_a_starved_review_finds_no_blunder_in_a_book_opening(limits):
    judged = reviewed(CHESS, "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O", **limits)
    assert not {"mistake", "blunder"} & {each.judgement for each in judged.moves}
    assert judged.turning_point is None
