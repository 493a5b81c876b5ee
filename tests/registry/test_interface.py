"""What every `Registry` does: on SQLite, on PostgreSQL, and through the HTTP client."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import onnx
import pytest

from bestmove import BestmoveError
from bestmove.games.built_in import GAMES
from bestmove.starters import starter
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.client import RemoteRegistry
from bestmove_registry.records import Switch, digest_of
from bestmove_service.app import create_app
from bestmove_service.inference.models import Models
from bestmove_service.settings import Settings
from tests.databases import damage, roll_back, sql
from tests.onnx_models import perfect, untrained
from tests.positions import SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import serving_app

pytestmark = pytest.mark.parametrize(
    ("location", "remote"),
    [("sqlite", False), ("postgres", False), ("sqlite", True)],
    ids=["sqlite", "postgres", "http"],
    indirect=["location"],
)


@pytest.fixture
def ours(registry, location, remote):
    if not remote:
        yield registry
        return
    with serving_app(create_app(Settings(location), registry, Models(registry))) as address:
        yield RemoteRegistry(address, registry.tokens.create("ops", [Scope.OPERATE]))


@pytest.fixture
def stocked(ours):
    """Versions 2, 3 and 4 pass the gate."""
    for number in (2, 3, 4):
        ours.push(GAME, perfect(number), {})
    return ours


def refused(code, cause=""):
    return pytest.raises(BestmoveError, match=cause or None, check=lambda error: error.code == code)


def codes(verdict):
    return [reason["code"] for reason in verdict["reasons"]]


def moves(registry):
    return [
        (each["event"], each["alias"], each["from"], each["to"]) for each in registry.history(GAME)
    ]


def test_a_new_registry_has_each_starter_as_its_active_version_1(ours):
    for game in GAMES:
        record, model = ours.fetch(game, "active")
        assert (record.version, model, record.grade) == (
            1,
            starter(game).model,
            starter(game).grade,
        )
        assert record.gate == {"passed": True, "reasons": []}


def test_a_push_stores_the_bytes_and_a_measured_grade_and_switches_nothing(ours):
    model, card = untrained(GAME), {"name": "bold\0é", "grade": {"score": 1.0}, "seed": 2**127}
    record, new = ours.push(GAME, model, card)
    assert (new, record.version, record.size) == (True, 2, len(model))
    assert (record.name, record.card) == ("bold\0é", card)
    assert record.digest == f"sha256:{hashlib.sha256(model).hexdigest()}"
    assert record.grade["score"] < 0.95
    assert abs(datetime.now(UTC) - datetime.fromisoformat(record.created_at)).total_seconds() < 600
    assert ours.fetch(GAME, 2) == (record, model)
    listing = ours.listing(GAME)
    assert (listing.aliases, [each.version for each in listing.versions]) == ({"active": 1}, [2, 1])
    assert len(ours.listing(SOLITAIRE).versions) == 1


def test_the_same_bytes_are_one_version_and_keep_their_first_card(ours):
    first, _ = ours.push(GAME, perfect(2), {"name": "first"})
    assert ours.push(GAME, perfect(2), {"name": "second"}) == (first, False)
    assert len(ours.history(GAME)) == 3


def test_a_refused_push_stores_nothing(ours):
    before = ours.listing(GAME), ours.history(GAME)
    with refused("invalid_model", "another game"):
        ours.push(GAME, untrained(SOLITAIRE), {})
    assert (ours.listing(GAME), ours.history(GAME)) == before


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


def test_an_untrained_network_goes_live_only_by_force_with_a_reason(ours):
    record, _ = ours.push(GAME, untrained(GAME), {})
    assert codes(record.gate) == ["below_floor", "worse_than_active"]
    with refused("gate_failed", "scores 100.00%") as refusal:
        ours.switch(GAME, "active", 2)
    findings = refusal.value.findings
    assert (findings["reasons"], findings["grade"]) == (record.gate["reasons"], record.grade)
    assert findings["active_grade"] == starter(GAME).grade
    for reason in (None, " "):
        with refused("invalid_request", "needs a `reason`"):
            ours.switch(GAME, "active", 2, force=True, reason=reason)
    assert ours.switch(GAME, "active", 2, force=True, reason="a demo").version == 2
    assert ours.history(GAME)[0]["forced"] is True
    assert codes(ours.record(GAME, 2).gate) == ["below_floor"]  # the active one is now itself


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


def test_a_rollback_is_never_gated(ours):
    ours.push(GAME, untrained(GAME), {})
    ours.switch(GAME, "active", 2, force=True, reason="a demo")
    ours.switch(GAME, "active", 1)
    assert roll_back(ours).version == 2


def test_a_version_that_was_rolled_back_fails_the_gate_until_it_is_forced(stocked):
    stocked.switch(GAME, "active", 2)
    roll_back(stocked)
    assert codes(stocked.push(GAME, perfect(2), {})[0].gate) == ["rolled_back"]
    with refused("gate_failed", "rolled it back"):
        stocked.switch(GAME, "active", 2)
    stocked.switch(GAME, "active", 2, force=True, reason="it was the network")
    stocked.switch(GAME, "active", 3)
    assert stocked.switch(GAME, "active", 2).version == 2


@pytest.mark.parametrize("stale", [1, 2], ids=["the active one", "the new one"])
def test_a_grade_from_another_exam_is_measured_again_and_never_compared(ours, location, stale):
    ours.push(GAME, untrained(GAME), {})
    true = ours.record(GAME, stale).grade
    flattering = true | {"exam": "tic-tac-toe/exam-0/search-0", "score": stale - 1}
    change = "UPDATE versions SET grade = :grade WHERE version = :at AND game = 'tic-tac-toe'"
    sql(location, change, grade=json.dumps(flattering), at=stale)
    assert codes(ours.record(GAME, 2).gate)[-1] == "stale_grade"
    with refused("gate_failed") as refusal:
        ours.switch(GAME, "active", 2)
    assert codes(refusal.value.findings) == ["below_floor", "worse_than_active"]
    assert ours.record(GAME, stale).grade == true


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


def test_a_mistake_is_refused_with_its_cause(ours):
    for version in (0, -1, 2, 2**31, 2**63):
        with refused("unknown_model", "has no version"):
            ours.switch(GAME, "active", version)
        with refused("unknown_model", "has no version"):
            ours.record(GAME, version)
    for alias in ("", "2", "../active", "a\n", "a" * 33):
        with refused("invalid_request", "An alias is"):
            ours.switch(GAME, alias, 1)
    for reason, code in [
        ("\0", "invalid_request"),
        ("\udcff", "invalid_request"),
        ("x" * 4001, "limit_exceeded"),
    ]:
        with refused(code, "A reason"):
            ours.switch(GAME, "canary", 1, reason=reason)


def test_damaged_bytes_go_nowhere_until_the_same_push_mends_them(stocked, location):
    for version in (2, 3):
        stocked.switch(GAME, "active", version)
    damage(location, 2)
    for use in (
        lambda: stocked.fetch(GAME, 2),
        lambda: stocked.switch(GAME, "active", 2, force=True, reason="now"),
        lambda: roll_back(stocked),
    ):
        with refused("invalid_model", "no longer match"):
            use()
    assert stocked.push(GAME, perfect(2), {})[0].version == 2
    assert stocked.fetch(GAME, 2)[1] == perfect(2)


def test_versions_and_events_come_in_pages(stocked):
    def page(**asked):
        return [record.version for record in stocked.listing(GAME, **asked).versions]

    assert (page(limit=2), page(limit=2, before=3), page(before=1)) == ([4, 3], [2, 1], [])
    assert page(before=2**40) == [4, 3, 2, 1]
    events = stocked.history(GAME)
    assert stocked.history(GAME, limit=2, before=events[0]["id"]) == events[1:3]


def test_workers_are_listed_until_they_leave_or_fall_silent(ours, registry, location):
    for name in "abc":
        registry.heartbeats.beat(name, {"solitaire": 1}, [])
    registry.heartbeats.beat("a", {"solitaire": 2}, ["a fault"])
    registry.heartbeats.leave("b")
    sql(location, "UPDATE workers SET seen_at = '2020-01-01 00:00:00' WHERE id = 'c'")
    [worker] = ours.workers()
    assert (worker.id, worker.serving, worker.faults) == ("a", {"solitaire": 2}, ["a fault"])


def test_notes_and_tags_are_edited_found_and_kept_in_the_history(stocked):
    stocked.edit(GAME, 2, notes="naïve\n<b>", tags={"data": "v1", "team": "a=b"})
    stocked.edit(GAME, 3, tags={"data": "v2"})
    record = stocked.edit(GAME, 2, tags={"data": None, "run": ""})
    assert (record.notes, record.tags) == ("naïve\n<b>", {"team": "a=b", "run": ""})
    assert stocked.edit(GAME, 2, tags={"run": ""}) == record == stocked.record(GAME, 2)
    assert [(each["event"], each["to"], each["reason"]) for each in stocked.history(GAME)[:2]] == [
        ("edit", 2, 'tag data: "v1" to null; tag run: null to ""'),
        ("edit", 3, 'tag data: null to "v2"'),
    ]

    def found(**filters):
        return [each.version for each in stocked.listing(GAME, **filters).versions]

    assert [found(tag=each) for each in ("data", "data=v1", "team=a=b", "run=")] == [
        [3],
        [],
        [2],
        [2],
    ]
    assert found(digest=record.digest) == found(digest=record.digest[7:19].upper()) == [2]
    for wrong in ({}, {"tags": {"a b": ""}}, {"tags": {"a": 1}}, {"notes": "\0"}):
        with refused("invalid_request"):
            stocked.edit(GAME, 2, **wrong)
    with refused("limit_exceeded"):
        stocked.edit(GAME, 2, tags={f"t{number}": "" for number in range(49)})
    with refused("invalid_request", "A digest is"):
        found(digest="%")


def test_a_record_has_its_lineage_and_the_files_own_metadata(ours):
    def child_of(model):
        return {"parent": {"digest": digest_of(model)}}

    proto = onnx.load_model_from_string(perfect(3))
    proto.metadata_props.add(key="author", value="é" * 2000)
    ours.push(GAME, perfect(2), child_of(b"a file"))
    record, _ = ours.push(GAME, proto.SerializeToString(), child_of(perfect(2)))
    assert record.lineage == [
        {"digest": digest_of(perfect(2)), "version": 2},
        {"digest": digest_of(b"a file"), "version": None},
    ]
    assert (record.metadata["producer_name"], record.metadata["author"]) == (
        "pytorch",
        "é" * 1000 + "…",
    )
    assert len(ours.push(GAME, perfect(4), child_of(perfect(4)))[0].lineage) == 1


def test_the_gate_remembers_the_best_until_that_is_rolled_back(ours):
    weak, weaker = (ours.push(GAME, untrained(GAME, seed), {})[0] for seed in (0, 1))
    ours.switch(GAME, "active", weak.version, force=True, reason="a trial")
    assert "worse_than_best" in codes(ours.record(GAME, weaker.version).gate)
    best = ours.push(GAME, perfect(2), {})[0].version
    ours.switch(GAME, "active", best)
    assert ours.listing(GAME).best == [best]
    roll_back(ours)
    assert ours.listing(GAME).best == [1]


def test_a_rollout_is_gated_recorded_and_lapses_when_active_moves(stocked):
    weak = stocked.push(GAME, untrained(GAME), {})[0].version
    for version, percent, code in [
        (weak, 1, "gate_failed"),
        (1, 1, "conflict"),
        (2, 101, "invalid_request"),
    ]:
        with refused(code):
            stocked.roll_out(GAME, version, percent)
    for version, percent in [(2, 10), (2, 10), (3, 0.5)]:
        assert stocked.roll_out(GAME, version, percent) == {"version": version, "percent": percent}
    listing = stocked.listing(GAME)
    assert (listing.rollout, listing.rollback_to) == ({"version": 3, "percent": 0.5}, None)
    stocked.switch(GAME, "active", 3)
    assert (stocked.listing(GAME).rollback_to, stocked.end_rollout(GAME)) == (1, None)
    assert moves(stocked)[:6] == [
        ("switch", "active", 1, 3),
        ("rollout_end", None, 3, None),
        ("rollout", None, 1, 3),
        ("rollout_end", None, 2, None),
        ("rollout", None, 1, 2),
        ("refused", None, 1, weak),
    ]
    roll_back(stocked)
    assert stocked.listing(GAME).rollout is None
