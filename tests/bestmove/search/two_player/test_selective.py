import csv
import random
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bestmove import best_move, load_network
from bestmove.matches.baselines import Material
from bestmove.matches.play import at_random
from bestmove.network.runtime import Network
from tests.depth import one_in, scaled
from tests.onnx_models import linear, nan_where, random_weights, untrained
from tests.oracles import forced
from tests.positions import CHESS as GAME
from tests.positions import shared_lines

COUNTER, STARTER = Material(GAME), load_network(GAME)
SHARP = ["7k/8/5K2/8/8/8/8/Q7 w - -", "6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b - - 96 70"]


@st.composite
def open_states(draw):
    rng = random.Random(draw(st.integers()))
    states = [draw(st.sampled_from([GAME.opening, *map(GAME.read, SHARP)]))]
    while (actions := GAME.actions(states[-1])) and len(states) < 200:
        states.append(GAME.apply(states[-1], rng.choice(actions)))
    return states[draw(st.integers(0, len(states) - 2))]


@settings(max_examples=scaled(60))
@given(open_states(), st.sampled_from([0, 1, 60, 500, 3000]), st.integers(0, 20))
def test_every_move_is_ranked_lines_are_legal_and_proofs_hold(state, budget, seed):
    answer = best_move(Network(GAME, linear(random_weights(GAME, seed) / 4)), state, budget=budget)
    assert sorted(each.action for each in answer.ranking) == GAME.actions(state)
    values = [each.value for each in answer.ranking]
    assert values == sorted(values, reverse=True)
    assert -1 <= values[-1] <= values[0] <= 1
    for each in answer.ranking:
        assert bool(GAME.outcome(GAME.replay(state, each.line))) or not each.proven
        if each.proven and len(each.line) < 4:
            assert forced(GAME, state, each.action, len(each.line)) == each.value
    assert answer.nodes <= max(budget, len(answer.ranking))


@pytest.mark.parametrize("budget", [200, 400, 700, 2000, 6000])
def test_a_move_that_was_cut_short_never_ties_with_the_best(budget):
    state = GAME.replay(GAME.opening, ["e4", "e5", "Nf3", "Qh4"])
    first, *others = best_move(COUNTER, state, budget=budget).ranking
    assert first.action == "f3h4"
    assert max(each.value for each in others) < first.value
    assert {best_move(COUNTER, state, budget=budget, seed=n).action for n in range(5)} == {"f3h4"}


@pytest.mark.parametrize("budget", [1000, 2000, 3000, 4000])
def test_moves_that_a_round_did_not_get_to_keep_values_of_their_own(budget):
    network = Network(GAME, linear(random_weights(GAME, 1) / 4))
    values = [each.value for each in best_move(network, GAME.opening, budget=budget).ranking]
    assert not [(a, b) for a, b in pairwise(values) if 0 < a - b < 1e-9]


@pytest.mark.parametrize(
    "fen", ["8/8/8/8/K7/Q7/8/6k1 w - - 94 80", "5k2/1K6/q7/8/8/8/8/8 w - - 95 1"]
)
def test_no_line_runs_past_the_fiftieth_move(fen):
    ranking = best_move(load_network(GAME), state := GAME.read(fen)).ranking
    assert max(len(each.line) for each in ranking) <= 100 - state.clock


def test_an_exchange_is_played_out_before_it_is_rated():
    state = GAME.read("4k3/8/2p5/3p4/8/8/8/3QK3 w - -")
    alone, searched = (best_move(COUNTER, state, budget=budget).ranking for budget in (0, 300))
    assert alone[0].action == "d1d5"
    assert next(each.value for each in searched if each.action == "d1d5") == -COUNTER.UNIT


def test_it_mates_soonest_and_shuns_stalemate():
    ranking = best_move(COUNTER, GAME.read("7k/8/5K2/8/8/8/8/6Q1 w - -")).ranking
    assert (ranking[0].line, ranking[0].proven) == (("g1g7",), "win")
    assert (ranking[-1].proven, ranking[-1].value) == ("draw", 0)


def test_the_side_that_is_behind_takes_a_draw_that_the_history_allows():
    history = ["Rb1", "Kg8", "Rc1", "Kh8"] * 2
    state = GAME.replay(GAME.read("7k/8/8/8/8/8/8/K1R5 w - -"), history[:-1])
    answer = best_move(COUNTER, state, budget=500)
    assert (answer.action, answer.proven) == ("g8h8", "draw")


def test_an_output_that_is_not_finite_never_reaches_the_ranking():
    answer = best_move(Network(GAME, nan_where(GAME, 48)), GAME.opening, budget=500)
    assert all(-1 <= each.value <= 1 for each in answer.ranking)


@pytest.mark.parametrize("plies", [1, 3])
def test_the_starter_finds_mates_in_one_and_two(plies):
    network, rows = load_network(GAME), csv.DictReader(shared_lines("chess-puzzles.csv"))
    puzzles = [row for row in rows if f"mateIn{plies // 2 + 1}" in row["Themes"].split()]
    for row in one_in(plies + 1, puzzles):
        answer = best_move(network, GAME.step(GAME.read(row["FEN"]), row["Moves"].split()[0]))
        assert (answer.proven, len(answer.line)) == ("win", plies), row["FEN"]


@pytest.mark.parametrize("piece", "QR")
def test_the_starter_finishes_a_won_endgame(piece):
    network, state = load_network(GAME), GAME.read(f"8/8/8/4k3/8/8/8/K{piece}6 w - -")
    while not GAME.outcome(state):
        state = GAME.apply(state, best_move(network, state).action)
        if not GAME.outcome(state):
            state = GAME.apply(state, at_random(GAME)(state, [], 0).action)
    assert GAME.outcome(state) == "white"


@settings(max_examples=scaled(60))
@given(open_states(), st.sampled_from([100, 2000, 20_000]), st.sampled_from([None, 1, 3, 300]))
@example(GAME.read("8/8/q7/8/p7/2k5/8/K7 w - - 52 160"), 2000, 1)
def test_the_best_lines_are_exact_and_a_bound_is_below_the_best(state, budget, lines):
    ranking = best_move(STARTER, state, budget=budget, lines=lines).ranking
    assert all(each.exact for each in ranking[: lines or 1])
    assert all(each.value < ranking[0].value for each in ranking if not each.exact)
    assert ranking == best_move(STARTER, state, budget=budget, lines=lines).ranking


@pytest.mark.parametrize(
    "fen",
    [
        "7k/8/8/8/8/8/R7/KR6 w - -",
        "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -",
        "6k1/8/8/5K2/8/8/8/R7 w - -",
        "k7/8/8/2K5/8/8/8/7R w - -",
    ],
)
def test_a_mate_in_three_is_proven_even_by_a_network_that_knows_nothing(fen):
    answer = best_move(Network(GAME, untrained(GAME)), GAME.read(fen))
    assert answer.proven == "win"
    assert len(answer.line) <= 5


def test_a_quiet_mate_in_three_is_proven():
    answer = best_move(STARTER, GAME.read("7k/8/8/5K2/8/8/8/R7 w - -"))
    assert (answer.proven, len(answer.line)) == ("win", 3)
    answer = best_move(STARTER, GAME.read("6k1/8/8/5K2/8/8/8/R7 w - -"))
    assert answer.proven == "win"
    assert forced(GAME, GAME.read("6k1/8/8/5K2/8/8/8/R7 w - -"), answer.action, 5) == 1


def test_movetime_ends_a_search_that_has_no_budget_and_a_budget_ends_one_that_has_time():
    timed = best_move(STARTER, GAME.opening, movetime=20)
    assert (timed.truncated, timed.action in GAME.actions(GAME.opening)) == (False, True)
    counted = best_move(STARTER, GAME.opening, budget=900)
    assert best_move(STARTER, GAME.opening, budget=900, movetime=10_000) == counted


def test_a_pause_can_end_a_search():
    assert best_move(STARTER, GAME.opening, budget=GAME.budget.max, pause=lambda: False).truncated


def test_a_pass_hides_no_threat():
    state = GAME.read("r7/1p2k2p/6p1/3R1pn1/8/2P2P1B/PP5P/2K5 w - -")
    assert best_move(STARTER, state).action != "d5e5"  # after Kf6, the rook and the bishop hang
