import json


def test_a_backup_is_restored_in_another_folder_and_a_bare_one_is_pointed_out(bestmove, tmp_path):
    assert "the right registry?" in bestmove("backup", "bare.backup").stderr
    bestmove("tokens", "create", "ci", "--scope", "publish")
    written = bestmove("backup", "full.backup", "--json")
    restored = bestmove("restore", "full.backup", "--json", BESTMOVE_HOME=str(tmp_path / "new"))
    assert "the right registry?" not in written.stderr
    counts = {"file": "full.backup", "versions": 2, "aliases": 2, "events": 4, "tokens": 1}
    assert json.loads(written.stdout) == json.loads(restored.stdout) == counts
