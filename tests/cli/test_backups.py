import json


def test_a_backup_is_restored_in_another_folder_and_makes_no_registry_to_copy(bestmove, tmp_path):
    assert (bestmove("backup", "bare.backup").exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "a new one is made" in bestmove("tokens", "create", "ci", "--scope", "publish").stderr
    written = bestmove("backup", "full.backup", "--json")
    restored = bestmove("restore", "full.backup", "--json", BESTMOVE_HOME=str(tmp_path / "new"))
    counts = {"file": "full.backup", "versions": 9, "aliases": 9, "events": 18, "tokens": 1}
    assert json.loads(written.stdout) == json.loads(restored.stdout) == counts
