from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from bestmove_registry.ledger.reports import Report
from tests.onnx_models import untrained
from tests.positions import SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME
from tests.registry.interface.conftest import EVERY_REGISTRY, codes, moves, refused

pytestmark = EVERY_REGISTRY


@pytest.fixture
def play(registry):
    """Reports so many wins and losses of each version, and has four workers look at once."""
    seeds = count()

    def play(active, new, version=2):
        games = {1: active, version: new}
        registry.reports.add(
            [
                Report(GAME.id, next(seeds), at, "easy", result)
                for at, (wins, losses) in games.items()
                for result in ["win"] * wins + ["loss"] * losses
            ]
        )
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(registry.advance_rollout, [GAME] * 4))

    return play


def test_a_sound_version_climbs_and_is_activated_once(stocked, play):
    assert stocked.progress(GAME) is None
    play((0, 900), (900, 0))  # before the rollout, so they do not count
    assert stocked.roll_out(GAME, 2, auto=True) == {"version": 2, "percent": 10, "auto": True}
    for games, percent in ((45, 10), (5, 25), (50, 50), (50, 50)):
        play((games, games), (games, games))
        progress = stocked.progress(GAME)
        assert (progress["percent"], progress["verdict"]) == (percent, "too_early")
    assert progress["results"] == [
        {"version": at, "level": "easy", "games": 300, "score": 0.5} for at in (1, 2)
    ]
    play((500, 500), (500, 500))
    assert moves(stocked)[:5] == [
        ("switch", "active", 1, 2),
        ("rollout_end", None, 2, None),
        *[("rollout", None, 1, 2)] * 3,
    ]
    switch, end = stocked.history(GAME)[:2]
    assert (switch["actor"], switch["forced"]) == ("bestmove", False)
    assert "In 1,300 games, version 2 scored 0.0 points more" in switch["reason"]
    play((0, 0), (0, 50))
    assert stocked.progress(GAME) == end["progress"]
    assert (end["progress"]["verdict"], end["progress"]["ending"]) == ("not_worse", "activated")


def test_a_weak_version_does_not_climb_and_is_stopped_and_barred(stocked, play):
    stocked.roll_out(GAME, 2, 5, auto=True)
    play((50, 50), (40, 60))
    assert stocked.listing(GAME).rollout["percent"] == 5
    play((1000, 1000), (160, 240))
    progress = stocked.progress(GAME)
    assert (progress["verdict"], progress["ending"]) == ("worse", "stopped")
    assert progress["difference"]["score"] == -0.1
    assert codes(stocked.record(GAME, 2).gate) == ["rolled_back"]
    stocked.roll_out(GAME, 3, auto=True)
    assert stocked.progress(GAME)["results"] == []


def test_an_undecided_rollout_ends_in_its_time_and_bars_nothing(stocked, play):
    stocked.roll_out(GAME, 2, auto=True, hours=1e-10)
    play((1, 1), (1, 1))
    assert (stocked.listing(GAME).rollout, stocked.progress(GAME)["ending"]) == (None, "expired")
    assert stocked.record(GAME, 2).gate["passed"]


def test_an_operators_share_takes_over_until_it_is_handed_back(stocked, play):
    stocked.roll_out(GAME, 2, auto=True)
    stocked.roll_out(GAME, 2, 10)
    play((100, 0), (0, 100))
    progress = stocked.progress(GAME)
    assert (progress["verdict"], progress["auto"], progress["ended"]) == ("worse", False, None)
    stocked.roll_out(GAME, 2, auto=True)
    play((0, 0), (0, 0))
    assert stocked.progress(GAME)["ending"] == "stopped"


def test_only_force_lets_a_version_that_fails_the_gate_finish_by_itself(stocked, play):
    weak = stocked.push(GAME, untrained(GAME), {})[0].version
    stocked.roll_out(GAME, weak, 20, force=True, reason="to see")
    with refused("gate_failed"):
        stocked.roll_out(GAME, weak, 5, auto=True)
    stocked.roll_out(GAME, weak, auto=True, force=True, reason="to see")
    play((1000, 1000), (1000, 1000), weak)
    assert (moves(stocked)[0], stocked.history(GAME)[0]["forced"]) == (
        ("switch", "active", 1, weak),
        True,
    )


def test_what_cannot_be_automatic_is_refused_with_its_cause(ours):
    for game, options, cause in [
        (SOLITAIRE, {"auto": True}, "own moves decide"),
        (GAME, {"auto": True, "percent": 100}, "below 100"),
        (GAME, {"auto": True, "hours": 0}, "above 0"),
        (GAME, {"percent": 5, "hours": 3}, "Add `auto`"),
        (GAME, {}, "needs a `percent`"),
    ]:
        with refused("invalid_request", cause):
            ours.roll_out(game, 2, **options)
