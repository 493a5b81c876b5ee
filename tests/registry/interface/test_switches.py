from concurrent.futures import ThreadPoolExecutor

from bestmove_registry.records import Switch
from tests.databases import roll_back
from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.registry.interface.conftest import EVERY_REGISTRY, moves, refused

pytestmark = EVERY_REGISTRY


def test_a_switch_is_recorded_once_with_who_and_why(stocked, remote):
    assert stocked.switch(GAME, "active", 2, reason="'; -- %s\né") == Switch("active", 2, 1)
    assert stocked.switch(GAME, "active", 2, expect=1) == Switch("active", 2, 2)
    switch, push = stocked.history(GAME, limit=2)
    assert (switch["from"], switch["to"], switch["reason"]) == (1, 2, "'; -- %s\né")
    assert (switch["forced"], push["event"], push["to"]) == (False, "push", 4)
    assert switch["actor"] == "ops" if remote else "@" in switch["actor"]


def test_not_even_force_moves_an_alias_that_is_not_where_it_was_expected(stocked):
    with refused("conflict", "is at version 1"):
        stocked.switch(GAME, "active", 3, expect=2, force=True, reason="now")
    with refused("conflict", "does not exist"):
        stocked.switch(GAME, "canary", 3, expect=2)
    assert stocked.listing(GAME).aliases == {"active": 1}


def test_of_switches_with_the_same_expect_one_wins(stocked):
    with ThreadPoolExecutor(3) as pool:
        tries = [pool.submit(stocked.switch, GAME, "active", to, expect=1) for to in (2, 3, 4)]
    [winner] = [each.result() for each in tries if not each.exception()]
    assert [each.exception().code for each in tries if each.exception()] == ["conflict"] * 2
    assert moves(stocked)[:2] == [("switch", "active", 1, winner.version), ("push", None, None, 4)]


def test_rollbacks_go_back_one_switch_at_a_time(stocked):
    for version in (2, 3):
        stocked.switch(GAME, "active", version)
    stocked.switch(GAME, "canary", 4)
    assert stocked.rollback(GAME, expect=3, reason="slow") == Switch("active", 2, 3)
    with refused("conflict", "is at version 2"):
        stocked.rollback(GAME, expect=3)  # a retry
    stocked.switch(GAME, "active", 4)
    assert [roll_back(stocked).version for _ in range(2)] == [2, 1]
    with refused("conflict", "left to undo"):
        roll_back(stocked)
    assert moves(stocked)[0] == ("rollback", "active", 2, 1)


def test_a_version_that_a_rollback_makes_live_is_not_barred(stocked):
    for version in (2, 1):
        stocked.switch(GAME, "active", version)
    assert [roll_back(stocked).version for _ in range(2)] == [2, 1]
    assert stocked.record(GAME, "active").gate["passed"]
    assert stocked.listing(GAME).rolled_back == [stocked.record(GAME, 2).digest]


def test_an_alias_is_found_in_any_case_and_a_misleading_one_is_not_made(ours):
    ours.push(GAME, untrained(GAME), {})
    assert ours.switch(GAME, "Canary", 2) == Switch("canary", 2, None)
    assert ours.remove_alias(GAME, "CANARY") == Switch("canary", None, 2)
    with refused("gate_failed"):
        ours.switch(GAME, "Active", 2)
    for alias in ("latest", "LATEST", "null", "undefined", "v2", "version-2"):
        with refused("invalid_request", "would not mean"):
            ours.switch(GAME, alias, 2)
    assert ours.switch(GAME, "v2-beta", 2).version == 2


def test_other_aliases_come_and_go_without_the_gate(ours):
    ours.push(GAME, untrained(GAME), {})
    assert ours.switch(GAME, "history", 2) == Switch("history", 2, None)
    assert ours.fetch(GAME, "history")[1] == untrained(GAME)
    assert ours.remove_alias(GAME, "history") == Switch("history", None, 2)
    assert moves(ours)[:2] == [("remove", "history", 2, None), ("switch", "history", None, 2)]
    for ask in (ours.remove_alias, ours.record):
        with refused("unknown_model", "no alias"):
            ask(GAME, "history")
    with refused("invalid_request", "cannot be removed"):
        ours.remove_alias(GAME, "active")
