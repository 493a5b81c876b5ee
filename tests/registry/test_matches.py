"""How the registry keeps, shares and uses the gate's matches. A `Table` stands in for play."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from bestmove.matches import contest
from bestmove.starters import starter
from bestmove_registry import grader
from bestmove_registry.backups import back_up, restore
from bestmove_registry.coordination import matches
from bestmove_registry.db import find_database
from bestmove_registry.errors import GateFailed, MatchPending, Overloaded
from bestmove_registry.remote.client import RemoteRegistry
from bestmove_service.app import create_app
from bestmove_service.inference.models import Models
from bestmove_service.settings import Settings
from tests.databases import both_databases, open_registry, roll_back, sql
from tests.onnx_models import untrained
from tests.positions import CHECKERS as GAME
from tests.processes import bearer, eventually, serving_app

AT = "/models/checkers"


class Table:
    """A model sweeps one whose skill is lower by 2 or more, and draws with one that is nearer."""

    def __init__(self, registry):
        self.registry, self.skills = registry, {starter(GAME).model: 0}
        self.pairs, self.going, self.fails_after = 0, Event(), None
        self.going.set()

    def push(self, skill):
        self.skills[model := untrained(GAME, len(self.skills))] = skill
        return self.registry.push(GAME, model, {})[0].version

    def activate(self, skill):
        self.registry.judge(GAME, version := self.push(skill))
        self.registry.switch(GAME, "active", version)
        return version

    def play(self, game, models, played):
        lead, scores = self.skills[models[0]] - self.skills[models[1]], list(played)
        while not contest.is_over(scores):
            if len(scores) == self.fails_after:
                raise Overloaded("The match was cut short.")
            assert len(scores) < 4 or self.going.wait(60)
            scores += (pair := [1, 0] if abs(lead) < 2 else [int(lead > 0)] * 2)
            self.pairs += 1
            yield pair


@pytest.fixture
def table(registry, monkeypatch):
    table = Table(registry)
    monkeypatch.setattr(grader, "examine", lambda game, model, exam: starter(game).grade)
    monkeypatch.setattr(grader, "play", table.play)
    yield table
    table.going.set()


def codes(record):
    return [reason["code"] for reason in record.gate["reasons"]]


@both_databases
def test_a_switch_needs_its_match_and_nothing_is_played_twice(registry, table):
    version = table.push(5)
    assert (codes(record := registry.record(GAME, version)), record.rating) == (["unplayed"], None)
    for change, arguments in ((registry.switch, ("active", 2)), (registry.roll_out, (2, 10))):
        with pytest.raises(MatchPending):
            change(GAME, *arguments)
    gate = registry.judge(GAME, version).gate
    assert (gate["gain"], gate["match"]["against"], gate["match"]["wins"]) == (
        True,
        1,
        2 * table.pairs,
    )

    registry.switch(GAME, "active", version)
    assert registry.judge(GAME, 1).gate["match"]["losses"] == 2 * table.pairs
    with pytest.raises(GateFailed, match="Against the active version 2 it won 0"):
        registry.switch(GAME, "active", 1)
    assert "refused" not in [each["event"] for each in registry.history(GAME)[1:]]


def test_a_result_against_a_version_that_is_active_no_longer_opens_no_gate(registry, table):
    registry.judge(GAME, good := table.push(5))
    table.activate(9)
    with pytest.raises(MatchPending):
        registry.switch(GAME, "active", good)
    assert codes(registry.judge(GAME, good)) == ["worse_than_active"]


def test_small_losses_do_not_add_up_beyond_the_last_gain_which_prune_keeps(registry, table):
    first_gain, last_gain, level = map(table.activate, (5, 10, 9))
    assert codes(registry.judge(GAME, slipping := table.push(8))) == ["worse_than_best"]
    assert registry.listing(GAME).best == [last_gain]
    assert last_gain not in registry.prune(GAME, keep=0, rollbacks=0, dry_run=True)
    assert [roll_back(registry, GAME).previous for _ in range(2)] == [level, last_gain]
    assert registry.listing(GAME).best == [first_gain]
    assert registry.judge(GAME, slipping).gate["gain"]


def test_ratings_count_from_the_first_version_through_a_prune_a_backup_and_a_new_search(
    registry, table, tmp_path, monkeypatch
):
    for skill in (5, 10, 10):
        table.activate(skill)
    ratings = [each.rating for each in registry.listing(GAME).versions[::-1]]
    step = ratings[1]["elo"]
    assert [each["elo"] for each in ratings] == pytest.approx([0, step, 2 * step, 2 * step], abs=1)
    assert ratings[3]["low"] < ratings[2]["low"] < ratings[2]["elo"] < ratings[2]["high"]

    assert registry.prune(GAME, keep=0, rollbacks=1) == [1, 2]
    back_up(registry, tmp_path / "backup")
    with (tmp_path / "backup").open("rb") as file:
        restore(find_database(tmp_path / "copy"), file)
    monkeypatch.setattr(contest, "REVISION", 99)
    copy = open_registry(tmp_path / "copy")
    assert (copy.record(GAME, 4).rating, codes(copy.record(GAME, 3))) == (ratings[3], ["unplayed"])


def test_after_switches_with_no_match_the_next_push_connects_the_ratings(registry, table, location):
    registry.switch(GAME, "active", table.push(5), force=True, reason="before the upgrade")
    sql(location, "UPDATE events SET gain = NULL")
    record = registry.judge(GAME, table.push(5))
    assert (record.gate["passed"], record.rating["elo"] > 400) == (True, True)


@both_databases
def test_a_match_that_is_cut_short_goes_on_from_its_last_game(registry, table):
    version, table.fails_after = table.push(0), 6
    with pytest.raises(Overloaded):
        registry.judge(GAME, version)
    table.fails_after = None
    assert registry.judge(GAME, version).gate["match"]["games"] == 2 * table.pairs


def test_a_match_that_another_replica_is_playing_is_awaited_until_that_falls_silent(
    registry, table, location, monkeypatch
):
    monkeypatch.setattr(matches, "POLL_SECONDS", 0.01)
    version, table.fails_after, seen = table.push(0), 6, []
    with pytest.raises(Overloaded):
        registry.judge(GAME, version)
    sql(location, "UPDATE matches SET seen_at = '2999-01-01 00:00:00'")
    table.fails_after = None
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(registry.judge, GAME, version, seen.append)
        eventually(lambda: len(seen) > 3)
        assert (set(seen), table.pairs) == ({6}, 3)
        sql(location, "UPDATE matches SET seen_at = '2020-01-01 00:00:00'")
    assert waiting.result().gate["passed"]


@pytest.fixture
def app(registry, location):
    return create_app(Settings(location), registry, Models(registry))


def test_over_http_a_long_match_holds_up_no_push_or_rollback_and_goes_on(registry, table, app):
    table.activate(5)
    table.going.clear()
    client, headers = app.test_client(), bearer(registry.tokens.create("ops", ["operate"]))
    briefly = headers | {"Prefer": "wait=0"}
    table.skills[model := untrained(GAME, 9)] = 9
    pushed = client.post(AT, data=model, headers=briefly)
    assert (pushed.status_code, pushed.json["gate"]["reasons"][0]["code"]) == (201, "unplayed")
    for path, more in (("aliases/active", {}), ("rollout", {"percent": 5})):
        reply = client.put(f"{AT}/{path}", json={"version": 3} | more, headers=briefly)
        assert (reply.json["code"], reply.headers["Retry-After"]) == ("match_pending", "1")
    eventually(lambda: client.post(f"{AT}/3/match", headers=briefly).json["games"] == 4)
    assert client.post(f"{AT}/rollback", json={"expect": 2}, headers=headers).status_code == 200

    table.going.set()  # with no request waiting, it finishes and goes on to the new active version
    eventually(lambda: registry.record(GAME, 3).gate["gain"])
    switch = client.put(f"{AT}/aliases/active", json={"version": 3}, headers=briefly)
    assert switch.json == {"alias": "active", "version": 3, "previous": 1}


def test_a_client_is_told_the_games_so_far_and_a_failure(registry, table, app):
    version, seen = table.push(5), []
    with serving_app(app) as address:
        remote = RemoteRegistry(address, registry.tokens.create("ci", ["publish"]))
        table.fails_after = 0
        with pytest.raises(Exception, match="cut short"):
            remote.judge(GAME, version)
        table.fails_after = None
        table.going.clear()
        record = remote.judge(GAME, version, lambda games: (seen.append(games), table.going.set()))
    assert (seen[0], record) == (4, registry.record(GAME, version))
