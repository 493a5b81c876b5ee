import sys
from contextlib import contextmanager

import pytest

from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import eventually

AT = "/models/tic-tac-toe"
IMPATIENT = """
from bestmove_cli.main import main
from bestmove_service import executors
from bestmove_service.inference import models
executors.REGISTRY_SECONDS, models.SILENT_SECONDS = 2, 1.5
main()
"""


@contextmanager
def stopped(postgres):
    postgres.stop()
    try:
        yield
    finally:
        postgres.start()


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
@pytest.mark.parametrize("outage", [stopped, lambda it: it.frozen()], ids=["stopped", "frozen"])
def test_without_the_database_play_goes_on_writes_wait_and_all_recovers(
    registry, postgres, deploy, load, outage
):
    registry.push(GAME, perfect(2), {})
    with deploy(command=[sys.executable, "-c", IMPATIENT, "serve"]) as service, load(service):
        with outage(postgres):
            for response in (
                service.post(AT, content=perfect(3)),
                service.put(f"{AT}/aliases/active", json={"version": 2}),
                service.get("/best-move?game=tictactoe&model=2"),
            ):
                assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
                assert response.json()["code"] == "registry_unavailable"
                assert str(postgres.port) not in response.text
            eventually(lambda: service.get("/readyz").json()["registry"] == "down")
            assert str(postgres.port) not in service.get("/readyz").raise_for_status().text

        service.put(f"{AT}/aliases/active", json={"version": 2, "expect": 1}).raise_for_status()
        eventually(lambda: [each.serving[GAME.id] for each in registry.workers()] == [2])
        ready = service.get("/readyz").json()
        assert (ready["registry"], ready["faults"]) == ("up", [])
