"""Rules that never return, on a real server whose deadlines are shortened."""

import sys
from contextlib import suppress

import httpx
import pytest

from bestmove import find_game
from tests.databases import open_registry
from tests.onnx_models import untrained
from tests.own_games.conftest import STONES
from tests.processes import eventually, serving

HANGING = f"""{STONES}
import pathlib, threading, time

class Hanging(Stones):
    def apply(self, state, action):
        while threading.current_thread().name != "MainThread" and pathlib.Path("hang").exists():
            time.sleep(0.01)
        return super().apply(state, action)
"""
HURRIED = """
from bestmove_cli.main import main
from bestmove_service.http import requests
from bestmove_service.inference import jobs
from bestmove_service.server import worker
jobs.DEADLINE_SECONDS = requests.READ_SECONDS = worker.OVERDUE_SECONDS = 1
main()
"""


@pytest.mark.usefixtures("remembered_exams")
def test_a_hang_is_answered_and_shown_and_its_worker_is_replaced_or_stopped(site, tmp_path):
    site.package("hanging", HANGING, "Hanging")
    game, registry = find_game("stones"), open_registry(tmp_path / "registry.sqlite")
    registry.push(game, untrained(game), {})
    registry.switch(game, "active", 1, force=True, reason="any will do")
    with serving(tmp_path, command=[sys.executable, "-c", HURRIED, "serve"]) as service:

        def faults():
            with suppress(httpx.TransportError):
                return service.get("/readyz").json()["faults"]

        [worker] = service.workers()
        (tmp_path / "hang").touch()
        assert service.get("/best-move?game=stones").json()["code"] == "overloaded"
        assert faults() == ["A search of stones has not returned by its deadline."]
        eventually(lambda: worker not in service.workers() and faults() == [])

        long_request = {"game": "stones", "history": "1" + 300 * " "}
        assert service.post("/valid-actions", json=long_request).status_code == 503
        service.process.terminate()
        assert service.process.wait(30) == 0
