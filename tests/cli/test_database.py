"""`init`, `backup` and `restore`: the commands that make a registry, and where none is made."""

import gzip
import json
from pathlib import Path

import pytest

from bestmove_registry.db import find_database, schema
from tests.databases import PASSWORD, both_databases
from tests.onnx_models import perfect
from tests.processes import RELEASED


def test_a_backup_is_restored_in_another_folder_and_makes_no_registry_to_copy(bestmove, tmp_path):
    assert (bestmove("backup", "bare.backup").exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "a new one is made" in bestmove("tokens", "create", "ci", "--scope", "publish").stderr
    written = bestmove("backup", "full.backup", "--json")
    restored = json.loads(bestmove("restore", "full.backup", "--json", BESTMOVE_HOME="new").stdout)
    counts = {"file": "full.backup", "versions": 9, "aliases": 9, "events": 18, "tokens": 1}
    assert [token["name"] for token in restored.pop("live_tokens")] == ["ci"]
    assert json.loads(written.stdout) == restored == counts


def test_a_restore_names_the_tokens_that_it_makes_live(bestmove):
    lines = bestmove("restore", str(RELEASED / "registry.backup.gz")).stdout.splitlines()
    assert [line.split()[0] for line in lines[2:]] == ["bootstrap", "ci"]


@both_databases
def test_a_named_registry_is_made_only_by_init(bestmove, location):
    named = {"BESTMOVE_REGISTRY": str(location).replace("registry.sqlite", "regsitry.sqlite")}
    Path("mine.onnx").write_bytes(perfect(2))
    for command in ("serve", "models push tictactoe mine.onnx", "tokens list", "move chess start"):
        run = bestmove(*command.split(), **named)
        assert (run.exit_code, "bestmove init" in run.stderr) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["mine.onnx"]
    made = [json.loads(bestmove("init", "--json", **named).stdout)["created"] for _ in range(2)]
    assert made == [True, False]
    assert bestmove("models", "push", "tictactoe", "mine.onnx", **named).exit_code == 0


@both_databases
@pytest.mark.parametrize("fault", ["cut off", "a wrong digest"])
def test_a_restore_that_fails_leaves_no_registry(bestmove, location, fault):
    whole = (RELEASED / "registry.backup.gz").read_bytes()
    spoilt = gzip.compress(gzip.decompress(whole).replace(perfect(4)[-16:], bytes(16)))
    Path("bad").write_bytes(whole[:-9] if fault == "cut off" else spoilt)
    assert bestmove("restore", "bad", BESTMOVE_REGISTRY=str(location)).exit_code == 1
    assert not schema.holds_registry(find_database(location))
    assert [path.name for path in Path().iterdir()] == ["bad"]


@pytest.mark.parametrize(
    "address",
    [
        "sslmode=require host=127.0.0.1 port=1 password={}",
        "connect_timeout=1 host=127.0.0.1 port=1 dbname=db;password={}",
        "Server=127.0.0.1;Password={}",
        "postgresql://me@127.0.0.1:1/db&password={}",
        "postgresql://me@127.0.0.1&password={}",
        "postgresql://me:p@{}@127.0.0.1:1/db",
        "postgresql://me:p/{}@127.0.0.1:1/db",
        "postgresql://me:%{}@127.0.0.1:1/db",
        "postgresql://127.0.0.1:1/db?sslmode=require?password={}",
        "postgresql://127.0.0.1:1/db?user=me:{}",
        "//me:{}@127.0.0.1/db",
    ],
)
def test_no_slip_in_an_address_shows_its_password(bestmove, address):
    for command in (["init"], ["models", "list"]):
        run = bestmove(*command, BESTMOVE_REGISTRY=address.format(PASSWORD))
        assert (run.exit_code > 0, PASSWORD in run.output) == (True, False)
    assert not list(Path().iterdir())
