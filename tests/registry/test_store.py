import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bestmove.errors import InvalidModel, UnknownModel
from bestmove.games import GAMES
from bestmove.starters import starter
from bestmove_registry.errors import RegistryUnavailable
from bestmove_registry.records import Switch
from bestmove_registry.store import Registry
from tests.databases import sql
from tests.onnx_models import linear, untrained
from tests.positions import SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME


def push(registry, seed, **card):
    return registry.push(GAME, untrained(GAME, seed), card, actor="ci")


def test_a_new_registry_has_each_starter_as_its_active_version_1(registry):
    for game in GAMES:
        record, model = registry.fetch(game, "active")
        assert (record.version, model, record.grade) == (
            1,
            starter(game).model,
            starter(game).grade,
        )


def test_a_push_stores_the_bytes_and_a_measured_grade_and_switches_nothing(registry):
    record, new = push(registry, 1, name="bold", grade={"score": 1.0})
    model = untrained(GAME, 1)
    assert (new, record.version, record.name, record.size) == (True, 2, "bold", len(model))
    assert record.digest == f"sha256:{hashlib.sha256(model).hexdigest()}"
    assert record.grade["score"] < 0.95
    assert registry.fetch(GAME, 2) == (record, model)
    listing = registry.listing(GAME)
    assert (listing.aliases, [each.version for each in listing.versions]) == ({"active": 1}, [2, 1])
    assert len(registry.listing(SOLITAIRE).versions) == 1


def test_the_same_bytes_are_one_version_and_keep_their_first_card(registry):
    first, _ = push(registry, 1, name="first")
    assert push(registry, 1, name="second") == (first, False)


@pytest.mark.parametrize(
    "model",
    [untrained(GAME)[:-20], untrained(SOLITAIRE), linear(np.ones(18), np.nan)],
    ids=["cut", "shape", "NaN"],
)
def test_a_refused_push_leaves_the_file_as_it_was(registry, registry_file, model):
    before = registry_file.read_bytes()
    with pytest.raises(InvalidModel):
        registry.push(GAME, model, {}, actor="ci")
    assert registry_file.read_bytes() == before


def test_a_switch_is_recorded_once_and_outlasts_a_restart(registry, registry_file):
    push(registry, 1)
    assert registry.activate(GAME, 2, actor="ops", reason="'; --") == Switch("active", 2, 1)
    assert registry.activate(GAME, 2, actor="ops") == Switch("active", 2, 2)
    assert Registry(registry_file).listing(GAME).aliases == {"active": 2}
    columns = "event, actor, from_version, to_version, reason"
    assert sql(registry_file, f"SELECT {columns} FROM events WHERE actor != 'bestmove'") == [
        ("push", "ci", None, 2, None),
        ("switch", "ops", 1, 2, "'; --"),
    ]


def test_a_switch_whose_history_cannot_be_written_does_not_happen(registry, registry_file):
    push(registry, 1)
    sql(
        registry_file,
        "CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'disk full'); END",
    )
    with pytest.raises(RegistryUnavailable, match="disk full"):
        registry.activate(GAME, 2, actor="ops")
    assert registry.listing(GAME).aliases == {"active": 1}


@pytest.mark.parametrize("version", [0, -1, 2, 10**30])
def test_a_version_that_is_not_stored_cannot_be_activated(registry, version):
    with pytest.raises(UnknownModel, match="has no version"):
        registry.activate(GAME, version, actor="ops")


def test_damaged_bytes_are_neither_handed_out_nor_activated(registry, registry_file):
    push(registry, 1)
    sql(registry_file, "UPDATE versions SET model = ? WHERE version = 2", untrained(GAME, 9))
    with pytest.raises(InvalidModel, match="no longer match"):
        registry.fetch(GAME, 2)
    with pytest.raises(InvalidModel, match="no longer match"):
        registry.activate(GAME, 2, actor="ops")


def test_pushes_at_once_to_a_registry_not_yet_made_get_consecutive_versions(registry_file):
    with ThreadPoolExecutor(6) as pool:
        pushed = list(
            pool.map(lambda seed: push(Registry(registry_file), seed), [1, 2, 3, 4, 4, 4])
        )
    assert sorted(record.version for record, new in pushed if new) == [2, 3, 4, 5]
    assert len({record.version for record, _ in pushed[3:]}) == 1


def test_a_copy_in_another_folder_is_whole(registry, registry_file, tmp_path):
    stored, _ = push(registry, 1)
    folder = tmp_path / "50% of ?a #folder"
    folder.mkdir()
    copy = Registry(folder / shutil.move(registry_file, folder))
    assert copy.fetch(GAME, 2) == (stored, untrained(GAME, 1))
