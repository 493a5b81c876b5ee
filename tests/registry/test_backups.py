import gzip
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import pytest

from bestmove.errors import InvalidModel
from bestmove.games.built_in import GAMES
from bestmove_registry import backups
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.backups import InvalidBackup, back_up
from bestmove_registry.errors import Conflict, Unauthorized
from tests.databases import both_databases, damage, new_registry, open_registry, roll_back
from tests.depth import scaled
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME

PLAN = {"game": GAME.id, "name": "a run", "method": "td", "seed": 0, "hyperparameters": {}}


def restore(registry, file):
    with file.open("rb") as opened:
        backups.restore(registry.database, opened)


def contents(registry):
    listings = {game: registry.listing(game) for game in GAMES}
    return (
        listings,
        [registry.fetch(game, each.version) for game in GAMES for each in listings[game].versions],
        [registry.history(game) for game in GAMES],
        registry.tokens.listing(),
        registry.runs.recent(),
    )


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backups/registry.backup"


@pytest.fixture
def new(request, tmp_path):
    if getattr(request, "param", None) == "postgres":
        return open_registry(request.getfixturevalue("postgres").new_registry())
    return new_registry(tmp_path / "elsewhere/registry.sqlite")


@both_databases
@pytest.mark.parametrize("new", ["sqlite", "postgres"], indirect=True)
def test_a_restored_registry_has_everything_and_carries_on(registry, file, new):
    for number in (2, 3, 4, 5):
        registry.push(GAME, perfect(number), {"name": f"naïve {number}", "b": 1, "a": 0.1})
    for alias, version in [("active", 2), ("active", 3), ("canary", 4)]:
        registry.switch(GAME, alias, version, reason="why not")
    roll_back(registry)
    registry.prune(GAME, keep=0)
    live, revoked = (registry.tokens.create(name, [Scope.PUBLISH]) for name in ("ci", "old"))
    registry.tokens.revoke("old")
    registry.runs.report(registry.runs.start(PLAN, "ci").id, state="stopped")
    back_up(registry, file)
    new.tokens.bootstrap("a new container's secret")
    restore(new, file)

    assert contents(new) == contents(registry)
    assert new.pointers().registry_id != registry.pointers().registry_id
    assert new.tokens.identify(live).name == "ci"
    with pytest.raises(Unauthorized):
        new.tokens.identify(revoked)
    record, _ = new.push(GAME, perfect(3), {})
    assert (record.version, record.gate["reasons"][0]["code"]) == (6, "rolled_back")
    assert roll_back(new).version == 1
    assert [(path, path.stat().st_mode & 0o777) for path in file.parent.iterdir()] == [
        (file, 0o600)
    ]


@both_databases
def test_a_backup_taken_during_switches_is_of_one_moment(registry, tmp_path):
    registry.push(GAME, perfect(2), {})
    with ThreadPoolExecutor(1) as pool:
        switching = pool.map(
            lambda to: registry.switch(GAME, "active", to), islice(cycle([2, 1]), scaled(40))
        )
        for number in range(3):
            back_up(registry, file := tmp_path / f"{number}.backup")
            restore(new := new_registry(file.with_suffix(".sqlite")), file)
            latest = next(event for event in new.history(GAME) if event["alias"])
            assert latest["to"] == new.record(GAME, "active").version
        assert len(list(switching)) == scaled(40)


@pytest.mark.parametrize(
    "use",
    [
        lambda registry: registry.push(GAME, perfect(2), {}),
        lambda registry: registry.switch(GAME, "canary", 1),
        lambda registry: registry.tokens.create("ci", [Scope.PUBLISH]),
        lambda registry: registry.runs.start(PLAN, "ci"),
    ],
    ids=["a push", "an alias", "a token", "a training run"],
)
def test_neither_command_overwrites(registry, file, new, use):
    back_up(registry, file)
    use(new)
    before = contents(new), file.read_bytes()
    with pytest.raises(Conflict, match="overwrites nothing"):
        restore(new, file)
    with pytest.raises(Conflict, match="exists"):
        back_up(new, file)
    assert (contents(new), file.read_bytes()) == before


def test_a_backup_with_no_tokens_leaves_the_mounted_one_working(registry, file, new):
    back_up(registry, file)
    new.tokens.bootstrap("mounted")
    restore(new, file)
    assert new.tokens.identify("mounted").name == "bootstrap"


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def with_other_weights(backup):
    plain = gzip.decompress(backup)
    return gzip.compress(flip(plain, plain.index(perfect(2)[-16:])))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda backup: backup[:-100], "is damaged"),
        (lambda backup: flip(backup, len(backup) // 2), "is damaged"),
        (lambda backup: b"", "is empty"),
        (lambda backup: perfect(2), "not from `bestmove backup`"),
        (lambda backup: gzip.compress(b"my notes" * 100), "holds no registry"),
        (with_other_weights, "no longer match its digest"),
    ],
    ids=["cut", "a bit", "empty", "a model", "other gzip", "digest"],
)
def test_a_bad_backup_is_refused_and_changes_nothing(registry, file, new, spoil, cause):
    registry.push(GAME, perfect(2), {})
    back_up(registry, file)
    file.write_bytes(spoil(file.read_bytes()))
    before = contents(new)
    with pytest.raises(InvalidBackup, match=cause):
        restore(new, file)
    assert contents(new) == before


def test_no_backup_is_written_that_could_not_be_restored(registry, location, file):
    damage(location, 1)
    with pytest.raises(InvalidModel, match="is damaged"):
        back_up(registry, file)
    assert not list(file.parent.iterdir())


@pytest.mark.parametrize("in_backup", [True, False])
def test_a_token_that_the_target_has_revoked_stays_revoked(registry, file, new, in_backup):
    registry.tokens.bootstrap("leaked" if in_backup else "another")
    back_up(registry, file)
    new.tokens.bootstrap("leaked")
    new.tokens.revoke("bootstrap")
    restore(new, file)
    with pytest.raises(Unauthorized, match="revoked"):
        new.tokens.identify("leaked")


def test_a_file_that_appears_during_a_backup_stays(registry, file, monkeypatch):
    def meanwhile(*arguments, copy=shutil.copyfileobj):
        file.write_text("mine")
        copy(*arguments)

    monkeypatch.setattr(shutil, "copyfileobj", meanwhile)
    with pytest.raises(Conflict, match="exists"):
        back_up(registry, file)
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "mine")
