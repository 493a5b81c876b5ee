"""The files of release b744694, and of later formats. The registry has two of the games."""

import gzip
import json
from pathlib import Path

import pytest

from bestmove.games.built_in import GAMES
from bestmove.starters import starter
from bestmove_registry.errors import GateFailed, Unauthorized
from bestmove_registry.records import digest_of
from tests.databases import both_databases, open_registry, sql
from tests.depth import deep
from tests.onnx_models import clamped, perfect
from tests.positions import CHECKERS, TRIANGLE
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import RELEASED, eventually, serving
from tests.training.runs import finished, resumed

FORMATS = RELEASED.with_name("formats")  # one file of each later format; never edited


def assert_whole(registry):
    listing = registry.listing(GAME)
    assert listing.aliases == {"active": 2, "canary": 4, "latest": 5}
    assert [record.version for record in listing.versions] == [5, 4, 3, 2, 1]
    assert listing.rolled_back == [registry.record(GAME, 3).digest]
    for version in (2, 3, 4):
        record, model = registry.fetch(GAME, version)
        assert record.card == {"name": f"naïve {version}", "seed": version}
        assert (model, record.grade["score"]) == (perfect(version), 1)
    assert [(e["actor"], e["event"], e["to"], e["reason"]) for e in registry.history(GAME)][:5] == [
        ("ops@example", "switch", 5, None),
        ("ops@example", "switch", 4, None),
        ("ops@example", "rollback", 2, "players complain"),
        ("ci", "switch", 3, None),
        ("ci", "switch", 2, "nightly"),
    ]
    assert registry.tokens.identify("only-a-test-token").scopes == ["operate"]
    assert registry.tokens.identify("bm_11111111").scopes == ["publish", "promote"]
    with pytest.raises(Unauthorized, match="revoked"):
        registry.tokens.identify("bm_22222222")
    assert {registry.record(game, "active").version for game in GAMES if game is not GAME} == {1}
    assert registry.rollback(GAME, expect=2).version == 1


@pytest.fixture
def released_registry(registry_file, remembered_exams):
    registry_file.write_bytes(gzip.decompress((RELEASED / "registry.sqlite.gz").read_bytes()))
    return open_registry(registry_file)


def test_a_registry_opens_whole(released_registry):
    assert_whole(released_registry)
    [run] = released_registry.runs.recent()
    assert (run.name, run.state, run.curve) == ("naïve", "stopped", [{"round": 1, "loss": 0.5}])


def test_a_stored_model_that_gives_chances_is_measured_again_and_refused(released_registry):
    with pytest.raises(GateFailed) as refusal:
        released_registry.switch(GAME, "active", 5)
    findings = refusal.value.findings
    assert [each["code"] for each in findings["reasons"]] == ["wrong_scale"]
    assert findings["grade"]["score"] == 1


def test_a_stored_alias_that_could_not_be_made_now_still_moves(released_registry):
    assert released_registry.switch(GAME, "Latest", 4).previous == 5


def test_a_service_grades_the_active_models_again_when_it_starts(released_registry, tmp_path):
    with serving(tmp_path):
        eventually(lambda: all(released_registry.record(g, "active").gate["passed"] for g in GAMES))


@both_databases
def test_a_backup_is_restored_whole(bestmove, location):
    run = bestmove("restore", str(RELEASED / "registry.backup.gz"), BESTMOVE_REGISTRY=str(location))
    assert run.exit_code == 0
    assert_whole(open_registry(location))


def test_a_match_begun_under_another_search_is_refused_by_name_and_kept(bestmove):
    [saved] = RELEASED.glob("*-match-*")
    Path(saved.stem).write_bytes(saved.read_bytes())
    run = bestmove(
        "match", "checkers", "material", "random", "--games=4", "--budget=20", "--seed=5"
    )
    assert (run.exit_code, f"{saved.stem} holds this match as search 2" in run.stderr) == (1, True)
    assert Path(saved.stem).read_bytes() == saved.read_bytes()


def test_upgrade_stores_the_new_starters_and_switches_only_when_asked(bestmove, released_registry):
    def upgrade(*flags):
        results = json.loads(bestmove("models", "upgrade", "--json", *flags).stdout)
        active = released_registry.record(TRIANGLE, "active").version
        return {game for game, result in results.items() if result["new"]}, active

    assert upgrade() == ({TRIANGLE.id}, 1)
    assert upgrade("--activate") == (set(), 2)
    assert released_registry.record(GAME, "active").version == 2
    assert released_registry.record(GAME, 1).metadata["producer_name"] == "pytorch"


def test_a_version_that_may_be_the_best_is_not_pruned_before_it_is_graded_again(released_registry):
    released_registry.switch(GAME, "active", 4, force=True, reason="no gate, so no grading")
    assert released_registry.prune(GAME, 0, rollbacks=1, dry_run=True) == [3]


def test_a_registry_of_schema_0006_opens_whole(registry_file):
    registry_file.write_bytes(gzip.decompress((FORMATS / "registry-0006.sqlite.gz").read_bytes()))
    registry = open_registry(registry_file)
    record = registry.record(GAME, 2)
    assert (record.notes, record.tags, record.lineage[0]["version"]) == ("naïve", {"a": "b"}, 1)
    assert registry.listing(GAME).rollout == {"version": 2, "percent": 12.5}
    assert [token.games for token in registry.tokens.listing()] == [["chess"]]


def test_a_checkpoint_of_format_2_is_resumed_with_its_parent():
    run = resumed(FORMATS / "checkpoint-2")
    assert (run.plan.parent.version, finished(run).progress.rounds) == (1, 3)


@deep
def test_its_checkers_starter_gives_way_to_todays_which_then_admits_its_like(
    bestmove, released_registry, registry_file
):
    """Today's starter scores less on the exam, so no later model may be held to that score."""
    earlier = (RELEASED / "checkers-starter.onnx").read_bytes()
    stored = {"model": earlier, "digest": digest_of(earlier)}
    stored["grade"] = json.dumps({"exam": "checkers/exam-2/search-2", "score": 0.827})
    change = "UPDATE versions SET model = :model, digest = :digest, grade = :grade"
    sql(registry_file, f"{change} WHERE game = 'checkers'", **stored)
    assert "is now active" in bestmove("models", "upgrade", "checkers", "--activate").stdout
    Path("next.onnx").write_bytes(clamped(starter(CHECKERS).model))
    assert bestmove("models", "push", "checkers", "next.onnx", "--activate").exit_code == 0
    todays, active = (released_registry.record(CHECKERS, each).rating for each in (2, "active"))
    assert 0 < todays["low"] < active["elo"] < todays["high"]
