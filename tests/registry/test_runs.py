from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bestmove_registry.coordination import runs
from bestmove_registry.coordination.runs import RunState, UnknownRun
from bestmove_registry.errors import Conflict
from tests.databases import both_databases

PLAN = {"game": "solitaire", "name": "é", "method": "td", "seed": 2**62, "hyperparameters": {}}


@both_databases
def test_of_many_starts_at_once_one_gets_the_lock_until_it_ends(registry):
    with ThreadPoolExecutor(6) as pool:
        tries = [pool.submit(registry.runs.start, PLAN, "ci") for _ in range(6)]
    assert sorted(isinstance(each.exception(), Conflict) for each in tries) == [False] + [True] * 5

    assert registry.runs.advance(1, RunState.STOPPING).state is RunState.STOPPING
    assert registry.runs.advance(1, RunState.SAVING).state is RunState.STOPPING
    with pytest.raises(Conflict, match="run 1 is stopping"):
        registry.runs.start(PLAN, "ci")
    registry.runs.report(1, state=RunState.STOPPED, round=3, curve=[{"round": 3, "loss": None}])
    registry.runs.start(PLAN, "ops")
    assert [(run.id, run.actor, run.round, run.seed) for run in registry.runs.recent()] == [
        (2, "ops", 0, 2**62),
        (1, "ci", 3, 2**62),
    ]


@both_databases
def test_a_silent_worker_loses_the_lock_and_only_the_latest_runs_are_kept(registry, monkeypatch):
    monkeypatch.setattr(runs, "SILENCE", timedelta(seconds=-5))
    for _ in range(22):
        latest = registry.runs.start(PLAN, "ci")
    assert registry.runs.report(latest.id, round=9) is RunState.FAILED
    assert (registry.runs.find(22).round, latest.detail) == (0, runs.ABANDONED)
    assert [run.id for run in registry.runs.recent()] == list(range(22, 2, -1))
    for unknown in (2, 2**40, "x"):
        with pytest.raises(UnknownRun):
            registry.runs.find(unknown)
