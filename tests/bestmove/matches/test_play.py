from itertools import islice
from statistics import fmean

import pytest

from bestmove import best_move
from bestmove.grading.making import tactics
from bestmove.grading.making.relabel import right_moves
from bestmove.matches.baselines import Material
from bestmove.matches.contest import MOST_PAIRS
from bestmove.matches.openings import openings
from bestmove.matches.play import PlayedMove, at_random, play_game
from bestmove.matches.uci import Engine
from tests.positions import CHECKERS as GAME
from tests.positions import CHESS


def first(state, history, seed):
    return PlayedMove(GAME.actions(state)[0])


def test_a_pair_of_games_shares_its_opening_and_swaps_sides():
    games = [play_game(GAME, (first, first), 5, number) for number in range(20)]
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert (one.actions, one.score) == (other.actions, 1 - other.score)
    assert play_game(GAME, (first, at_random(GAME)), 5, 0).actions[:4] == games[0].actions[:4]


@pytest.mark.parametrize("game", [GAME, CHESS], ids=lambda game: game.id)
def test_the_longest_match_has_no_opening_twice_and_few_that_lose_material(game):
    states = [game.replay(game.opening, openings(game, 0)[pair]) for pair in range(MOST_PAIRS)]
    assert len(set(map(game.position, states))) == MOST_PAIRS
    deeper = [best_move(Material(game), state, budget=2000, lines=1) for state in states[::3]]
    assert fmean(each.chosen.value == 0 for each in deeper) > 0.85


@pytest.mark.parametrize(
    ("ours", "theirs", "score"),
    [(1, -0.9, 1), (-0.9, 1, 0), (1, -0.6, None), (0.9, 0.9, None), (0.9, None, None)],
)
def test_a_game_ends_early_only_where_both_players_agree(ours, theirs, score):
    def saying(value):
        return lambda *position: first(*position)._replace(value=value)

    players = saying(ours), saying(theirs)
    whole, judged = (play_game(GAME, players, 0, 1, adjudicate=each) for each in (False, True))
    assert judged == (whole if score is None else (whole.actions[:8], score))


def test_the_exams_generator_asks_where_at_least_half_of_the_moves_lose_material():
    for question in islice(tactics.sample(GAME, 0), 5):
        state, right = question.state, question.right
        assert right < set(GAME.actions(state))
        assert 2 * len(right) <= len(GAME.actions(state))
        assert best_move(Material(GAME), state, budget=tactics.LABEL).action in right


def test_stockfish_finds_the_one_right_move_and_asks_nothing_where_most_will_do(stockfish):
    engine = Engine(stockfish, {"MultiPV": "256"})
    assert right_moves(engine, "4k3/7p/8/3q4/4P3/8/7P/4K3 w - - 0 1") == ["e4d5"]
    assert right_moves(engine, "4k3/7p/8/8/8/8/7P/4K3 w - - 0 1") == []
