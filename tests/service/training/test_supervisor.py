"""What follows a run's process. A stand-in takes its place; the routes' tests have the real one."""

from threading import Event

import pytest

from bestmove.starters import starter
from bestmove_registry.coordination.runs import LIVE
from bestmove_service.training import supervisor
from bestmove_service.training.process import TrainingFailed
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import eventually


@pytest.fixture
def ending(make_client, operator, registry, monkeypatch):
    """How a run ends whose process leaves this model, or with none, goes on until it is killed."""

    def ending(model, meanwhile=lambda: None):
        class Training:
            def __init__(self, run, parent, folder):
                self.model_file, self.round, self.curve = folder / "model.onnx", 1, []
                self.killed = Event()
                self.kill = self.killed.set

            def follow(self):
                if model is None and self.killed.wait():
                    raise TrainingFailed("killed")
                meanwhile()
                self.model_file.write_bytes(model)
                self.model_file.with_suffix(".json").write_text("{}")

        monkeypatch.setattr(supervisor, "Training", Training)
        make_client(training=True).post("/training-runs", json={"game": GAME.id}, headers=operator)
        eventually(lambda: registry.runs.find(1).state not in LIVE, seconds=120)
        return registry.runs.find(1)

    return ending


def test_a_model_that_is_stored_already_is_not_passed_off_as_new(ending):
    run = ending(starter(GAME).model)
    assert (run.state, run.version) == ("saved", 1)
    assert "the same model as version 1, which keeps its name" in run.detail


def test_a_model_that_the_registry_refuses_fails_the_run_with_the_cause(ending):
    run = ending(b"no model")
    assert (run.state, run.version, "ONNX" in run.detail) == ("failed", None, True)


def test_a_run_whose_token_is_revoked_names_that_token(ending, registry):
    run = ending(starter(GAME).model, lambda: registry.tokens.revoke("ops"))
    assert (run.state, run.detail) == ("failed", supervisor.LOST_TOKEN.format("'ops'"))


def test_a_run_that_takes_too_long_is_ended(ending, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_MINUTES", 0)
    run = ending(None)
    assert (run.state, run.detail) == ("failed", supervisor.TOO_LONG)
