import os
import resource
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from bestmove_registry.errors import RegistryUnavailable
from tests.databases import open_registry, postgres_server
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import bearer, eventually, serving

AT = "/models/tic-tac-toe"
FRESH = {"Connection": "close"}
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


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
@pytest.mark.parametrize("outage", [stopped, lambda it: it.frozen()], ids=["stopped", "frozen"])
def test_workers_that_start_without_the_database_serve_what_was_live(
    registry, postgres, deploy, outage
):
    for number in (2, 3):
        registry.push(GAME, perfect(number), {})
    with deploy() as service:
        registry.switch(GAME, "active", 2)
        registry.roll_out(GAME, 3, 50)
        eventually(lambda: set(versions_by_seed(service)) == {2, 3})
        before, [worker] = versions_by_seed(service), service.workers()
        with outage(postgres):
            service.process.send_signal(signal.SIGHUP)
            eventually(lambda: worker not in service.workers())
            assert versions_by_seed(service) == before
            assert service.get("/readyz").raise_for_status().json()["registry"] == "down"
        registry.switch(GAME, "active", 3)
        eventually(lambda: set(versions_by_seed(service)) == {3})


def versions_by_seed(service):
    paths = (f"/best-move?game=tictactoe&seed={seed}" for seed in range(12))
    return [service.get(path, headers=FRESH).json()["model"]["version"] for path in paths]


@pytest.mark.parametrize("location", ["postgres"], indirect=True)
def test_a_registry_that_cannot_be_written_shows_and_recovers(location, deploy, tmp_path):
    def set_read_only(value):
        with psycopg.connect(location, autocommit=True) as connection:
            name = connection.info.dbname
            connection.execute("SET default_transaction_read_only = off")
            connection.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
            if (
                value == "on"
            ):  # it holds only for new sessions, and the service must leave by itself
                others = "FROM pg_stat_activity WHERE datname = %s AND pid != pg_backend_pid()"
                connection.execute(f"SELECT pg_terminate_backend(pid) {others}", [name])

    with (log := tmp_path / "log").open("w") as file, deploy(stderr=file) as service:
        set_read_only("on")
        eventually(lambda: service.get("/readyz").json()["registry"] == "read-only")
        [worker] = service.get("/status").json()["workers"]
        assert "cannot be written" in worker["faults"][-1]
        assert "read-only transaction" in log.read_text()
        assert "bestmove_registry_up 0.0" in service.get("/metrics").text
        set_read_only("off")
        eventually(lambda: service.get("/readyz").json()["registry"] == "up")


def test_after_a_failover_no_worker_stays_on_the_standby_or_believes_it(tmp_path):
    with postgres_server() as primary:
        registry = open_registry(primary.url())
        with postgres_server(standby_of=primary) as standby:
            with psycopg.connect(standby.url()) as connection:
                connection.execute("SELECT pg_wal_replay_pause()")  # so that it lags
            token = bearer(registry.tokens.create("ops", ["operate"]))
            both = f"host=127.0.0.1,127.0.0.1 port={primary.port},{standby.port} user=ops"
            with serving(
                tmp_path, workers=2, BESTMOVE_REGISTRY=f"{both} dbname=postgres"
            ) as service:
                with stopped(primary):
                    eventually(lambda: service.get("/readyz").json()["registry"] == "read-only")
                    assert service.get("/status", headers=token).status_code == 503
                    assert service.get("/best-move?game=tictactoe").status_code == 200
                eventually(lambda: len(registry.workers()) == 2)
                eventually(lambda: "bestmove_registry_up 1.0" in service.get("/metrics").text)
                assert service.get("/status", headers=token).status_code == 200
            with pytest.raises(RegistryUnavailable, match="standby"):
                open_registry(standby.url())
        registry.database.disconnect()


def test_without_its_temporary_folder_or_room_in_it_play_and_metrics_go_on(deploy, tmp_path):
    (folder := tmp_path / "temporary").mkdir()
    with deploy(TMPDIR=folder) as service:
        service.get("/best-move?game=tictactoe", headers=FRESH).raise_for_status()
        [worker] = service.workers()
        assert str(folder) not in Path(f"/proc/{worker}/maps").read_text()  # no SIGBUS can come
        folder.rmdir()
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: set(service.workers()) - {worker})
        service.get("/best-move?game=tictactoe").raise_for_status()
        assert 'result="complete",version="1"} 2.0' in service.get("/metrics").text

        [worker] = service.workers()
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (200_000, resource.RLIM_INFINITY))
        assert service.post(AT, content=bytes(300_000)).json()["code"] == "overloaded"
        assert service.post(AT, content=bytes(100)).json()["code"] == "invalid_model"
