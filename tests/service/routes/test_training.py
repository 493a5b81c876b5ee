import os
import signal
from pathlib import Path

import pytest

from bestmove_registry.auth.scopes import Scope
from tests.depth import deep
from tests.positions import TIC_TAC_TOE
from tests.processes import SERVE, bearer, children, eventually, serving

LONG = {"game": "solitaire", "hyperparameters": {"rounds": 2000, "symmetry": False}}


@pytest.fixture
def publisher(registry):
    return bearer(registry.tokens.create("ci", [Scope.PUBLISH]))


def training_process(service):
    [child] = eventually(lambda: [each for pid in service.workers() for each in children(pid)])
    return child


def test_training_is_off_unless_it_is_asked_for(client, publisher):
    assert client.get("/training-methods").json["enabled"] is False
    refusal = client.post("/training-runs", json=LONG, headers=publisher).json
    assert (refusal["code"], "serve --training" in refusal["detail"]) == ("not_found", True)


def test_it_takes_a_publish_token_and_no_other_origin(make_client, registry, publisher):
    client, promoter = make_client(training=True), registry.tokens.create("p", [Scope.PROMOTE])
    for method, path in [("POST", ""), ("GET", ""), ("GET", "/1"), ("DELETE", "/1")]:
        response = client.open(f"/training-runs{path}", method=method, headers=bearer(promoter))
        assert response.status_code == 403
        assert "Access-Control-Allow-Origin" not in response.headers
    assert client.delete("/training-runs/1", headers=publisher).json["code"] == "not_found"


def test_one_low_priority_run_at_a_time_is_stopped_from_any_replica(tmp_path, registry, publisher):
    options = {"command": (*SERVE, "--training"), "BESTMOVE_LOG_LEVEL": "error"}
    with serving(tmp_path, **options) as one, serving(tmp_path, **options) as other:
        one.headers = other.headers = publisher
        started = one.post("/training-runs", json=LONG)
        assert (started.status_code, started.headers["Location"]) == (201, "training-runs/1")
        assert other.post("/training-runs", json=LONG).json()["code"] == "conflict"

        child = training_process(one)
        eventually(lambda: os.getpriority(os.PRIO_PROCESS, child) >= 10)
        assert b"--no-symmetry" in Path(f"/proc/{child}/cmdline").read_bytes()
        assert b"BESTMOVE_" not in Path(f"/proc/{child}/environ").read_bytes()
        assert "libtorch" not in Path(f"/proc/{one.workers()[0]}/maps").read_text()
        other.delete("/training-runs/1").raise_for_status()
        eventually(lambda: one.get("/training-runs/1").json()["state"] == "stopped")
        assert not Path(f"/proc/{child}").exists()

        other.post("/training-runs", json=LONG).raise_for_status()
        os.kill(training_process(other), signal.SIGKILL)
        eventually(lambda: registry.runs.find(2).state == "failed")
        assert "status -9" in registry.runs.find(2).detail

        other.post("/training-runs", json=LONG).raise_for_status()
        child = training_process(other)
        other.process.terminate()
        other.process.wait()
        assert registry.runs.find(3).detail == "The service stopped. Start the run again."
        assert not Path(f"/proc/{child}").exists()
    assert list(tmp_path.glob("bestmove-training-*")) == []


def test_a_run_starts_only_from_a_version_that_exists(make_client, publisher):
    asked = {"game": "tic-tac-toe", "from": 9}
    refusal = make_client(training=True).post("/training-runs", json=asked, headers=publisher)
    assert refusal.json["code"] == "unknown_model"


@deep
def test_a_run_from_the_active_version_has_it_as_its_parent(tmp_path, registry, publisher):
    asked = {"game": "tic-tac-toe", "from": "active", "hyperparameters": {"rounds": 1}}
    with serving(tmp_path, command=(*SERVE, "--training")) as service:
        service.post("/training-runs", json=asked, headers=publisher).raise_for_status()
        eventually(lambda: registry.runs.find(1).state == "saved", seconds=200)
    record = registry.record(TIC_TAC_TOE, 2)
    assert record.lineage == [record.card["parent"]] == [registry.runs.find(1).parent]
