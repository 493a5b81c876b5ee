"""What only a registry in a database does. interface/ has the rest."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bestmove_registry.errors import Conflict, GateFailed, RegistryUnavailable
from tests.databases import both_databases, new_registry, open_registry, roll_back, sql
from tests.depth import scaled
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME


def stock(registry, last):
    for number in range(2, last + 1):
        registry.push(GAME, perfect(number), {})


def stored(registry):
    return [record.version for record in registry.listing(GAME).versions]


@both_databases
def test_prune_spares_the_newest_and_what_an_alias_or_a_rollback_needs(registry):
    stock(registry, 7)
    for alias, version in [("active", 2), ("active", 3), ("canary", 5)]:
        registry.switch(GAME, alias, version)
    assert registry.prune(GAME, keep=1, dry_run=True) == [4, 6]
    assert len(stored(registry)) == 7
    assert registry.prune(GAME, keep=1) == [4, 6]
    assert stored(registry) == [7, 5, 3, 2, 1]
    assert [(each["event"], each["from"]) for each in registry.history(GAME, limit=1)] == [
        ("prune", 6)
    ]

    assert registry.prune(GAME, keep=1, rollbacks=1) == [1]
    assert roll_back(registry).version == 2
    with pytest.raises(Conflict, match="was pruned"):
        roll_back(registry)


@both_databases
def test_a_pruned_model_that_is_pushed_again_gets_a_new_number_and_is_still_barred(registry):
    stock(registry, 3)
    registry.switch(GAME, "active", 2)
    roll_back(registry)
    assert registry.prune(GAME, keep=0) == [2]
    assert registry.push(GAME, perfect(2), {})[0].version == 4
    with pytest.raises(GateFailed, match="rolled it back"):
        registry.switch(GAME, "active", 4)


@settings(max_examples=scaled(15), suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([1, 2, 3, 4, "rollback", "prune"]), max_size=12))
def test_rollbacks_retrace_the_switches_whatever_is_pruned(
    remembered_exams, tmp_path_factory, steps
):
    registry = new_registry(tmp_path_factory.mktemp("walk") / "registry.sqlite")
    stock(registry, 4)
    path = [1]
    for step in steps:
        if step == "prune":
            registry.prune(GAME, keep=0)
        elif step == "rollback":
            with suppress(Conflict):
                roll_back(registry)
            if path[1:]:
                taken_out = path.pop()
                assert not registry.record(GAME, taken_out).gate["passed"]
        elif step in stored(registry) and step != path[-1]:
            registry.switch(GAME, "active", step, force=True, reason="a walk")
            path.append(step)
        record = registry.record(GAME, "active")
        assert (record.version, record.gate["passed"]) == (path[-1], True)


def test_a_switch_whose_history_cannot_be_written_does_not_happen(registry, location):
    stock(registry, 2)
    sql(location, "CREATE TRIGGER t BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'full'); END")
    with pytest.raises(RegistryUnavailable, match="full"):
        registry.switch(GAME, "active", 2)
    assert registry.listing(GAME).aliases == {"active": 1}


def test_a_copy_in_another_folder_is_whole(registry, registry_file, tmp_path):
    record, _ = registry.push(GAME, perfect(2), {})
    folder = tmp_path / "50% of ?a #folder"
    folder.mkdir()
    copy = open_registry(folder / shutil.move(registry_file, folder))
    assert copy.fetch(GAME, 2) == (record, perfect(2))
