import sys

import pytest
import torch

from bestmove.errors import InvalidRequest
from bestmove_training import goals
from bestmove_training.checkpoints import read_checkpoint, write_checkpoint
from tests.positions import TIC_TAC_TOE, TRIANGLE
from tests.processes import RELEASED
from tests.training.runs import finished, resumed, started


def values(run):
    game = run.plan.game
    states = [game.apply(game.opening, action) for action in game.actions(game.opening)]
    return run.learner.evaluate(states).tolist(), run.progress.curve


@pytest.mark.parametrize(
    ("game", "method"),
    [(TRIANGLE, "td"), (TRIANGLE, "supervised")]
    + [(TIC_TAC_TOE, method) for method in ("td", "supervised", "table")],
    ids=lambda each: getattr(each, "id", each),
)
def test_the_seed_decides_a_run_whether_or_not_it_is_resumed(game, method, tmp_path):
    whole, stopped, other = (started(game, method, seed, rounds=4) for seed in (1, 1, 2))
    for progress in stopped:
        if progress.rounds == 2:
            break
    write_checkpoint(tmp_path / "run", stopped)
    assert values(finished(resumed(tmp_path / "run"))) == values(finished(whole))
    assert values(whole) != values(finished(other))


def test_a_learner_that_slips_from_its_goal_is_taken_back_to_it(monkeypatch):
    reached = iter([True, False, False, True, False, False])
    monkeypatch.setattr(goals, "measure", lambda learner: goals.GoalCheck(next(reached), {}))
    run = started(TRIANGLE, "td", rounds=6)
    seen = [values(run)[0] for _ in run]
    run.finish()
    assert (run.reached, run.progress.kept_round, values(run)[0]) == (True, 4, seen[3])


def test_the_defaults_fail_if_they_miss_their_goal_and_an_experiment_does_not(monkeypatch):
    monkeypatch.setattr(goals, "measure", lambda learner: goals.GoalCheck(False, {}))
    assert finished(started(TRIANGLE, "td")).failed
    assert not finished(started(TRIANGLE, "td", rounds=1)).failed


def test_training_leaves_the_processors_arithmetic_as_it_was():
    finished(started(TRIANGLE, "td", rounds=1))
    assert sys.float_info.min / 2 > 0


def test_a_checkpoint_that_is_cut_off_or_from_a_later_release_is_refused(tmp_path):
    path, whole = tmp_path / "run", (RELEASED / "checkpoints/tic-tac-toe-td").read_bytes()
    for damaged in (b"", b"rounds = 3", whole[:100], whole[:-100]):
        path.write_bytes(damaged)
        with pytest.raises(InvalidRequest, match="not a whole checkpoint"):
            read_checkpoint(path)
    torch.save({"format": 4}, path)
    with pytest.raises(InvalidRequest, match="later release"):
        read_checkpoint(path)
