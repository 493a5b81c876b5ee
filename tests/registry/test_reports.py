from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from bestmove_registry.auth.scopes import Scope
from bestmove_registry.backups import back_up, restore
from bestmove_registry.db import find_database
from bestmove_registry.ledger import reports
from bestmove_registry.ledger.reports import Report
from tests.databases import both_databases, open_registry, sql
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME


@pytest.fixture(autouse=True)
def rolling(registry):
    registry.roll_out(GAME, registry.push(GAME, perfect(2), {})[0].version, 20)


def losses(seeds):
    return [Report(GAME.id, seed, 2, "best", "loss") for seed in seeds]


def games(registry):
    return sum(each["games"] for each in registry.progress(GAME)["results"])


@both_databases
def test_a_seed_counts_once_in_any_order_from_any_writer_and_after_a_restore(registry, tmp_path):
    seeds = [*range(-150, 150), 2**64 - 1, -(2**63)]
    batches = [losses(Random(n).choices(seeds, k=400) + seeds) for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert (
            sum(map(len, pool.map(registry.reports.add, batches))) == len(seeds) == games(registry)
        )
    back_up(registry, tmp_path / "backup")
    with (tmp_path / "backup").open("rb") as file:
        restore(find_database(tmp_path / "copy"), file)
    copy = open_registry(tmp_path / "copy")
    assert (copy.reports.add(losses(seeds)), games(copy)) == ([], len(seeds))


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
def test_a_report_and_its_token_do_not_wait_for_the_writers_lock(registry):
    token = registry.tokens.create("site", [Scope.REPORT])
    with registry.database.transaction(write=True):
        registry.tokens.identify(token)
        registry.reports.add(losses([1]))
    assert (games(registry), bool(registry.tokens.listing()[0].last_used_at)) == (1, True)


@both_databases
def test_what_is_stored_is_bounded_and_the_results_outlast_it(registry, location, monkeypatch):
    monkeypatch.setattr(reports, "KEPT_SEEDS", 20)
    monkeypatch.setattr(reports, "PRUNE_EVERY", 5)
    for first in range(0, 200, 10):
        if first == 100:
            assert games(registry) == 100
            registry.end_rollout(GAME)
        registry.reports.add(losses(range(first, first + 10)))
        registry.reports.prune()
    assert sql(location, "SELECT count(*) FROM reports") == [(30,)]
    assert (sql(location, "SELECT * FROM tallies"), games(registry)) == ([], 100)
