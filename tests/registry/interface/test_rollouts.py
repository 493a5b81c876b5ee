import pytest

from bestmove_registry.records import Switch
from tests.databases import roll_back
from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.registry.interface.conftest import EVERY_REGISTRY, codes, moves, refused

pytestmark = EVERY_REGISTRY


@pytest.fixture
def rolling(stocked):
    """Version 2 is active, and version 3 has half of the players."""
    stocked.switch(GAME, "active", 2)
    stocked.roll_out(GAME, 3, 50)
    return stocked


def test_a_rollout_is_gated_recorded_and_completed_by_a_switch(stocked):
    weak = stocked.push(GAME, untrained(GAME), {})[0].version
    for version, percent, code in [
        (weak, 1, "gate_failed"),
        (1, 1, "conflict"),
        (2, 101, "invalid_request"),
    ]:
        with refused(code):
            stocked.roll_out(GAME, version, percent)
    for percent in (10, 10, 0.5):
        assert stocked.roll_out(GAME, 3, percent) == {"version": 3, "percent": percent}
    assert stocked.listing(GAME).rollout == {"version": 3, "percent": 0.5}
    stocked.switch(GAME, "active", 3)
    assert (stocked.listing(GAME).rollback_to, stocked.end_rollout(GAME)) == (1, None)
    assert moves(stocked)[:5] == [
        ("switch", "active", 1, 3),
        ("rollout_end", None, 3, None),
        ("rollout", None, 1, 3),
        ("rollout", None, 1, 3),
        ("refused", None, 1, weak),
    ]
    roll_back(stocked)
    assert stocked.listing(GAME).rollout is None


def test_a_rollback_takes_out_the_rollouts_version_and_only_once(rolling):
    assert rolling.listing(GAME).rollback_to == 2
    with refused("conflict", "Version 3 is being rolled out"):
        rolling.rollback(GAME, expect=2)
    assert rolling.rollback(GAME, expect=3, reason="slow") == Switch("active", 2, 3)
    with refused("conflict"):
        rolling.rollback(GAME, expect=3)  # a retry
    listing = rolling.listing(GAME)
    assert (listing.aliases, listing.rollout, listing.rollback_to) == ({"active": 2}, None, 1)
    assert listing.rolled_back == [rolling.record(GAME, 3).digest]
    assert rolling.history(GAME)[0]["reason"] == "slow"
    assert moves(rolling)[:2] == [("rollback", None, 3, 2), ("rollout_end", None, 3, None)]


def test_no_other_version_takes_a_rollouts_place_unless_a_switch_is_forced(rolling):
    for change in (
        lambda: rolling.switch(GAME, "active", 4, expect=2),
        lambda: rolling.roll_out(GAME, 4, 5, expect=2),
        lambda: rolling.roll_out(GAME, 4, 5, force=True, reason="mine"),
        lambda: rolling.end_rollout(GAME, expect=4),
    ):
        with refused("conflict", "Version 3 is being rolled out"):
            change()
    assert rolling.switch(GAME, "canary", 4).version == 4
    assert rolling.listing(GAME).rollout == {"version": 3, "percent": 50}
    rolling.switch(GAME, "active", 4, force=True, reason="urgent")
    assert rolling.listing(GAME).rollout is None


def test_a_stopped_version_is_barred_and_a_paused_one_is_not(rolling):
    rolling.roll_out(GAME, 3, 0)
    rolling.roll_out(GAME, 3, 20)
    assert rolling.end_rollout(GAME, expect=3, reason="é & ?") == {"version": 3, "percent": 20}
    assert rolling.end_rollout(GAME, expect=3) is None  # a retry
    assert rolling.history(GAME)[0]["reason"] == "é & ?"
    for again in (lambda: rolling.roll_out(GAME, 3, 20), lambda: rolling.switch(GAME, "active", 3)):
        with refused("gate_failed", "stopped its rollout"):
            again()
    rolling.roll_out(GAME, 3, 1, force=True, reason="once more")
    rolling.end_rollout(GAME)
    assert codes(rolling.record(GAME, 3).gate) == ["rolled_back"]


def test_to_stop_a_rollout_that_a_colleague_has_completed_is_a_conflict(rolling):
    rolling.switch(GAME, "active", 3)
    with refused("conflict", "was not stopped"):
        rolling.end_rollout(GAME, expect=3)


def test_a_version_older_than_the_active_one_is_rolled_out_only_with_expect(stocked):
    stocked.switch(GAME, "active", 4)
    with refused("conflict", "newer version 4"):
        stocked.roll_out(GAME, 2, 100)
    with refused("conflict", "is at version 4"):
        stocked.roll_out(GAME, 2, 100, expect=1)
    stocked.roll_out(GAME, 2, 10, expect=4)
    assert stocked.roll_out(GAME, 2, 0) == {"version": 2, "percent": 0}
