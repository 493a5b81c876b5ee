import re
import signal
import socket
from contextlib import ExitStack
from threading import Event

import pytest
from redis import Redis

from bestmove_service.cache import redis as redis_cache
from bestmove_service.settings import InvalidSetting
from tests.processes import eventually, free_port, redis_server, serving

MISS, REDIS = "bestmove; fwd=miss", "bestmove; hit; detail=redis"
OPENING = "/best-move?game=tic-tac-toe"


@pytest.mark.parametrize("game", ["solitaire", "tic-tac-toe"])
def test_a_second_server_answers_from_the_first_ones_entry(tmp_path, redis, game):
    with (
        serving(tmp_path, BESTMOVE_REDIS_URL=redis.url) as first,
        serving(tmp_path, BESTMOVE_REDIS_URL=redis.url) as second,
    ):
        eventually(lambda: all(s.get("/readyz").json()["redis"] == "up" for s in (first, second)))
        replies = [each.get(f"/best-move?game={game}") for each in (first, second, second)]
    sources = [reply.headers["Cache-Status"] for reply in replies]
    assert sources == [MISS, REDIS, "bestmove; hit; detail=memory"]
    assert len({(reply.content, reply.headers["ETag"]) for reply in replies}) == 1


def test_only_costly_answers_go_to_redis_and_they_expire(make_client, redis):
    client, store = make_client(redis_url=redis.url), Redis.from_url(redis.url)
    client.get("/best-move?game=solitaire&budget=0")
    client.get("/valid-actions?game=solitaire")
    client.get("/best-move?game=solitaire")
    [key] = store.keys()
    assert 0 < store.ttl(key) <= 24 * 60 * 60


@pytest.mark.parametrize(
    "spoil",
    [
        lambda store, key: store.set(key, b'{"action": 4}'),
        lambda store, key: store.set(key, store.get(key)[:-1]),
        lambda store, key: store.delete(key) and store.rpush(key, "a list"),
    ],
    ids=["other JSON", "cut off", "a list"],
)
def test_garbage_under_a_key_is_a_miss_and_is_replaced(make_client, redis, spoil):
    store = Redis.from_url(redis.url)
    right = make_client(redis_url=redis.url).get(OPENING).data
    spoil(store, *store.keys())
    for source in (MISS, REDIS):
        response = make_client(redis_url=redis.url).get(OPENING)
        assert (response.headers["Cache-Status"], response.data) == (source, right)


def test_a_frozen_redis_is_tried_once_and_then_left_alone(make_client, redis, monkeypatch, caplog):
    monkeypatch.setattr(redis_cache, "REST_SECONDS", 600)
    client, store = make_client(redis_url=redis.url), Redis.from_url(redis.url)
    assert client.get("/readyz").json["redis"] == "up"
    redis.send_signal(signal.SIGSTOP)
    for cell in range(9):
        assert client.get(f"{OPENING}&history={cell}").status_code == 200
    assert client.get("/readyz").json["redis"] == "down"
    assert len(caplog.records) == 1

    redis.send_signal(signal.SIGCONT)
    calls = store.info("commandstats")
    assert calls.get("cmdstat_get", {"calls": 0})["calls"] <= 1
    assert calls["cmdstat_set"]["calls"] == 1  # the first /readyz


def test_a_name_look_up_that_hangs_holds_up_no_answer(make_client, monkeypatch):
    over = Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: over.wait() and [])
    try:
        assert make_client(redis_url="redis://localhost").get(OPENING).status_code == 200
    finally:
        over.set()


def test_redis_is_used_again_once_it_is_back(make_client, tmp_path, monkeypatch):
    monkeypatch.setattr(redis_cache, "REST_SECONDS", 0.05)
    port = free_port()
    client = make_client(redis_url=f"redis://127.0.0.1:{port}")
    for cell in range(2):
        assert client.get(f"{OPENING}&state=....x....&history={cell}").status_code == 200
        with redis_server(tmp_path, port) as redis:
            eventually(lambda: client.get("/readyz").json["redis"] == "up")
            client.get(f"{OPENING}&history={cell}")
            assert Redis.from_url(redis.url).dbsize() == 1


def test_a_url_that_asks_for_decoded_replies_works_like_any_other(make_client, redis):
    clients = [make_client(redis_url=f"{redis.url}?decode_responses=True") for _ in range(2)]
    assert [each.get(OPENING).headers["Cache-Status"] for each in clients] == [MISS, REDIS]


@pytest.mark.parametrize("url", ["localhost:6379", "redis://:hunter2@localhost?ssl_cert_reqs=none"])
def test_a_url_that_cannot_work_is_refused_without_repeating_it(url):
    with pytest.raises(InvalidSetting) as caught:
        redis_cache.connect(url)
    assert "hunter2" not in str(caught.value)


def test_a_full_redis_costs_no_answer_and_one_warning(make_client, redis, caplog):
    Redis.from_url(redis.url).config_set("maxmemory", 1)
    client = make_client(redis_url=redis.url)
    assert {client.get(f"{OPENING}&history={cell}").status_code for cell in range(9)} == {200}
    [warning] = caplog.messages
    assert "maxmemory" in warning


def test_after_a_failover_it_shows_as_down_and_connects_again(make_client, redis, monkeypatch):
    monkeypatch.setattr(redis_cache, "REST_SECONDS", 0)
    client, store = make_client(redis_url=redis.url), Redis.from_url(redis.url)
    assert client.get("/readyz").json["redis"] == "up"
    store.replicaof("127.0.0.1", free_port())
    assert (client.get(OPENING).status_code, client.get("/readyz").json["redis"]) == (200, "down")
    eventually(lambda: len(store.client_list()) == 1)  # so a name is looked up again
    store.replicaof("no", "one")
    client.get(f"{OPENING}&history=4")
    assert (client.get("/readyz").json["redis"], store.dbsize()) == ("up", 1)


def test_a_clusters_node_shows_as_up_only_if_it_takes_every_entry(make_client, tmp_path):
    with ExitStack() as stack:
        nodes = []
        for first in (0, 8192):
            (folder := tmp_path / str(first)).mkdir()
            port, bus = free_port(), free_port()
            options = "--cluster-enabled", "yes", "--cluster-port", bus
            stack.enter_context(redis_server(folder, port, *options))
            (node := Redis("127.0.0.1", port)).cluster("addslots", *range(first, first + 8192))
            nodes.append((node, port))
        nodes[0][0].cluster("meet", "127.0.0.1", port, bus)
        eventually(lambda: all(n.cluster("info")["cluster_state"] == "ok" for n, _ in nodes))
        found = set()
        for node, port in nodes:
            client = make_client(redis_url=f"redis://127.0.0.1:{port}")
            for cell in range(9):
                client.get(f"{OPENING}&history={cell}")
            gauge = re.search(r"^bestmove_redis_up (.*)", client.get("/metrics").text, re.M)[1]
            found.add((client.get("/readyz").json["redis"], gauge, node.dbsize()))
    assert found == {("up", "1.0", 9), ("down", "0.0", 0)}
