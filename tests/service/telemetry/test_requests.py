"""Metrics and the log, from a server with two workers."""

import json
import os
import signal
from collections import Counter

import pytest
from prometheus_client.parser import text_string_to_metric_families

from bestmove_service.telemetry import metrics
from tests.databases import damage
from tests.onnx_models import nan_where, perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import bearer, eventually, serving

FRESH = {"Connection": "close"}  # so that either worker may take it


def total(service, name, **labels):
    return sum(
        sample.value
        for family in text_string_to_metric_families(service.get("/metrics", headers=FRESH).text)
        for sample in family.samples
        if sample.name == f"bestmove_{name}" and labels.items() <= sample.labels.items()
    )


def test_metrics_are_summed_over_the_workers_and_outlast_one(tmp_path, registry, redis):
    with serving(tmp_path, workers=2, BESTMOVE_REDIS_URL=redis.url) as service:
        eventually(lambda: total(service, "serving_workers", game=GAME.id, version="1") == 2)
        sources = []
        for worker in service.workers():  # with the other one stopped, each takes its share
            [other] = set(service.workers()) - {worker}
            os.kill(other, signal.SIGSTOP)
            for _ in range(10):
                response = service.get("/best-move?game=tic-tac-toe", headers=FRESH)
                sources.append(response.headers["Cache-Status"])
            os.kill(other, signal.SIGCONT)
        service.request("PURGE", "/a-clients-own-words")

        os.kill(worker, signal.SIGKILL)
        eventually(lambda: len(set(service.workers()) - {worker}) == 2)
        assert total(service, "requests_total", route="/best-move", status="200") == 20
        assert total(service, "request_duration_seconds_count", route="/best-move") == 20
        told = Counter(source.rpartition("=")[2] for source in sources)
        assert told["memory"] == total(service, "cache_hits_total", tier="memory") == 18
        assert told["redis"] == total(service, "cache_hits_total", tier="redis")
        assert told["miss"] == total(service, "cache_misses_total") > 0
        assert total(service, "requests_total", route="other", method="other") == 1

        registry.push(GAME, perfect(2), {})
        registry.switch(GAME, "active", 2)
        eventually(lambda: total(service, "serving_workers", game=GAME.id, version="2") == 2)
        assert total(service, "serving_workers", game=GAME.id) == 2
        assert total(service, "moves_total", game=GAME.id, version="1", result="complete") == 20
        assert total(service, "search_duration_seconds_count", version="1") == told["miss"]


def test_failed_loads_are_counted(registry, location, client):
    registry.push(GAME, perfect(2), {})
    damage(location, 2)
    before = total(client, "failed_loads_total")
    assert client.get("/best-move?game=tic-tac-toe&model=2").json["code"] == "invalid_model"
    assert total(client, "failed_loads_total") == before + 1


def test_outputs_that_are_not_finite_are_counted(client):
    before = total(client, "non_finite_outputs_total")
    states = [GAME.read(state) for state in ("x........", ".x.......", "x...o...x")]
    metrics.WatchedNetwork(GAME, nan_where(GAME, 9)).evaluate(states)
    assert total(client, "non_finite_outputs_total") == before + 2


@pytest.mark.parametrize("level", ["info", "debug"])
def test_the_log_is_json_with_each_requests_id_and_never_a_token(tmp_path, registry, level):
    first, log = "the-first-token-of-all", tmp_path / "log"
    (secret := tmp_path / "secret").write_text(f"{first}\r\n", encoding="utf-8-sig")
    settings = {"BESTMOVE_BOOTSTRAP_TOKEN_FILE": secret, "BESTMOVE_LOG_LEVEL": level}
    with log.open("w") as file, serving(tmp_path, stderr=file, **settings) as service:
        token = registry.tokens.create("ci", ["publish"])
        responses = [
            *(service.get("/valid-actions?game=solitaire") for _ in range(3)),
            *(
                service.get("/valid-actions?game=solitaire", headers={"X-Request-Id": each})
                for each in ("trace-7", '"}')
            ),
            service.get("/status", headers=bearer(first)),
            service.get(f"/status?token={first}"),
            service.get(f"/%0A%1B/{token}", headers={"X-Request-Id": token}),
        ]
        for line in (f"Authorization : Bearer {first}", f"Authorization Bearer {first}"):
            with service.connect() as connection:
                connection.sendall(f"GET /status HTTP/1.1\r\n{line}\r\n\r\n".encode())
                assert connection.recv(12) == b"HTTP/1.1 400"
        service.process.terminate()
        service.process.wait()

    entries = [json.loads(line) for line in log.read_text().splitlines()]
    by_id = {entry.get("request_id"): entry for entry in entries}
    ids = [response.headers["X-Request-Id"] for response in responses]
    assert (len(set(ids)), ids[3], ids[4].isalnum()) == (8, "trace-7", True)
    assert [by_id[each]["status"] for each in ids] == [200] * 6 + [401, 404]
    assert (by_id["trace-7"]["cache"], by_id[ids[5]]["actor"]) == ("memory", "bootstrap")
    assert f"Registry: {registry.database.name}" in [entry["message"] for entry in entries]
    assert first not in log.read_text()
    assert token not in log.read_text()
