"""The files of release f2ad83e. The registry has three built-in games and two of a user's own."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bestmove import find_game
from bestmove_registry.coordination.outbox import Outbox
from bestmove_registry.errors import Unauthorized
from bestmove_service.inference.models import Models
from tests.databases import both_databases, open_registry, sql
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import ROOT
from tests.training.runs import finished, resumed

FILES = ROOT / "tests/data/f2ad83e"
HEAPS = (FILES / "heaps.py").read_text()
STORED_FINGERPRINT = "70dc2fcb2014ddf6"


@pytest.fixture(autouse=True)
def own_games(site):
    site.package("heaps", HEAPS, "Heaps")
    site.package(
        "connect_four", (ROOT / "examples/connect-four/connect_four.py").read_text(), "ConnectFour"
    )


@pytest.fixture
def released_registry(registry_file):
    registry_file.write_bytes(gzip.decompress((FILES / "registry.sqlite.gz").read_bytes()))
    return open_registry(registry_file)


def assert_whole(location):
    registry = open_registry(location)
    listing = registry.listing(GAME)
    assert listing.aliases == {"active": 2, "canary": 4}
    assert listing.rollout == {"version": 4, "percent": 12.5}
    assert listing.rolled_back == [registry.record(GAME, 3).digest]
    for version in (2, 3, 4, 5):
        record, model = registry.fetch(GAME, version)
        assert (model, record.name) == (perfect(version), f"naïve {version}")
        assert [each["version"] for each in record.lineage] == list(range(version - 1, 0, -1))
    labelled = registry.record(GAME, 4)
    assert labelled.notes == "première ligne\nsecond line"
    assert labelled.tags == {"team": "blue", "run": "17"}
    assert len(registry.history(GAME)) == 15

    tokens = registry.tokens
    assert tokens.identify("only-a-test-token").scopes == ["operate"]
    assert tokens.identify("bm_11111111").games == ["tic-tac-toe"]
    assert tokens.identify("bm_22222222").name == "guest"
    assert {each.name for each in tokens.listing() if each.expires_at} == {"guest", "lapsed"}
    for token, cause in (("bm_33333333", "expired"), ("bm_44444444", "revoked")):
        with pytest.raises(Unauthorized, match=cause):
            tokens.identify(token)

    (outbox := Outbox(registry.database)).open()
    parcel = outbox.claim()
    assert (parcel.event["reason"], parcel.failures) == ("a few more", 1)

    exams = dict(sql(location, "SELECT game, questions FROM exams"))
    assert {game: text.count("\n") - 1 for game, text in exams.items()} == {
        "heaps": 1134,
        "connect-four": 400,
    }
    (models := Models(registry)).refresh()
    assert (models.faults, models.serving.without_model) == ([], {})
    assert [models.serving.versions[game] for game in ("heaps", "connect-four")] == [1, 1]
    registry.database.disconnect()


def test_a_registry_opens_whole(released_registry, registry_file):
    assert_whole(registry_file)


@both_databases
def test_a_backup_is_restored_whole(bestmove, location):
    run = bestmove("restore", str(FILES / "registry.backup.gz"), BESTMOVE_REGISTRY=str(location))
    assert run.exit_code == 0
    assert_whole(location)


def test_a_checkpoint_of_an_own_game_is_resumed():
    run = resumed(FILES / "heaps-checkpoint")
    assert (run.plan.game, finished(run).progress.rounds) == (find_game("heaps"), 3)


def test_a_match_begun_under_its_search_is_refused_by_name_and_else_goes_on(bestmove, monkeypatch):
    [saved] = FILES.glob("*-match-*")
    Path(saved.stem).write_bytes(saved.read_bytes())
    words = "match checkers material random --games=4 --budget=20 --seed=5 --json"
    assert f"{saved.stem} holds this match as search 4" in bestmove(*words.split()).stderr
    monkeypatch.setattr("bestmove.search.REVISION", 4)
    run = bestmove(*words.split())
    assert "Resuming after game 3" in run.stderr
    assert json.loads(run.stdout)["wins"] >= 3


def test_a_small_games_stored_model_is_tied_to_the_whole_rules_once_it_is_graded_again(
    released_registry, site
):
    released_registry.regrade_rivals(find_game("heaps"))
    assert released_registry.record(find_game("heaps"), 1).grade["rules"] != STORED_FINGERPRINT
    rare = "if state == ((2, 3, 3, 5), 'second') and action == 0:\n            action = 1\n        "
    site.package("heaps", HEAPS.replace("(heaps, turn), (at", f"{rare}(heaps, turn), (at"), "Heaps")
    changed = find_game("heaps")
    assert changed.has_fingerprint(STORED_FINGERPRINT)  # play misses it
    reasons = released_registry.record(changed, 1).gate["reasons"]
    assert [each["code"] for each in reasons] == ["rules_changed"]


def test_what_a_replica_of_an_earlier_release_left_half_done_is_settled(registry_file):
    registry_file.write_bytes(gzip.decompress((FILES / "registry.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(registry_file)) as old, old:
        old.execute("DELETE FROM labels WHERE game = 'tic-tac-toe' AND version = 5")
        old.execute("UPDATE rollouts SET since = 0")  # `active` has moved since it began
    registry = open_registry(registry_file)
    assert registry.listing(GAME).rollout is None
    assert [each["version"] for each in registry.record(GAME, 5).lineage] == [4, 3, 2, 1]
    assert sql(registry_file, "SELECT oldest_release FROM about") == [("0.8.0",)]
