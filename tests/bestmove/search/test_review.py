import csv
from functools import cache
from random import Random
from time import monotonic

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove import load_network
from bestmove.games.reading.moves import play_through
from bestmove.games.reading.records import read_record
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
