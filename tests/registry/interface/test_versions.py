import hashlib
from datetime import UTC, datetime

import onnx

from bestmove.games.built_in import GAMES
from bestmove.starters import starter
from bestmove_registry.records import Worker, digest_of
from tests.databases import damage, roll_back, sql
from tests.onnx_models import perfect, untrained
from tests.positions import SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME
from tests.registry.interface.conftest import EVERY_REGISTRY, refused

pytestmark = EVERY_REGISTRY


def test_a_new_registry_has_each_starter_as_its_active_version_1(ours):
    for game in GAMES:
        record, model = ours.fetch(game, "active")
        assert (record.version, model, record.grade) == (
            1,
            starter(game).model,
            starter(game).grade,
        )
        assert record.gate == {"passed": True, "reasons": [], "gain": False, "match": None}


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
        registry.heartbeats.beat(Worker(name, "", {"solitaire": 1}, []))
    registry.heartbeats.beat(Worker("a", "", {"solitaire": 2}, ["a fault"]))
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
