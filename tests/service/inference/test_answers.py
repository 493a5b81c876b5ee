from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event, current_thread

import pytest

from bestmove.network.runtime import Network
from bestmove_service.cache.memory import MemoryCache
from bestmove_service.inference import answers, jobs
from tests.processes import eventually

MISS, MEMORY = "bestmove; fwd=miss", "bestmove; hit; detail=memory"


@pytest.fixture
def searches(monkeypatch):
    """Lists the thread of each search, and holds searches back while its `gate` is clear."""

    class Searches(list):
        gate = Event()

    log, search = Searches(), jobs.best_move
    log.gate.set()

    def watched(*arguments, **options):
        log.append(current_thread().name)
        assert log.gate.wait(30)
        return search(*arguments, **options)

    monkeypatch.setattr(jobs, "best_move", watched)
    yield log
    log.gate.set()


def test_another_spelling_of_a_request_is_answered_from_memory(client):
    first = client.get("/best-move?game=tic-tac-toe&history=a1")
    again = client.post("/best-move", json={"game": "TicTacToe", "state": "x........", "model": 1})
    assert (first.headers["Cache-Status"], again.headers["Cache-Status"]) == (MISS, MEMORY)
    assert first.data == again.data


@pytest.mark.parametrize("change", ["player=o", "budget=20", "lines=2", "step=true", "history=4"])
def test_whatever_changes_an_answer_changes_its_key(client, change):
    plain = client.get("/best-move?game=tic-tac-toe")
    changed = client.get(f"/best-move?game=tic-tac-toe&{change}")
    assert changed.headers["Cache-Status"] == MISS
    assert changed.data != plain.data


def cut_short(monkeypatch, share):
    """Every search meets its deadline after this share of its budget."""

    def search(network, state, budget, real=jobs.best_move, **options):
        answer = real(network, state, budget=0)
        return replace(answer, nodes=int(share * network.game.budget.default), truncated=True)

    monkeypatch.setattr(jobs, "best_move", search)


def test_an_answer_that_the_deadline_cut_short_is_not_kept(make_client, redis, monkeypatch):
    cut_short(monkeypatch, 0.5)
    client = make_client(redis_url=redis.url)
    for _ in range(2):
        response = client.get("/best-move?game=solitaire")
        assert (response.json["truncated"], response.headers["Cache-Status"]) == (True, MISS)


def test_a_search_that_spends_under_half_of_its_budget_gives_no_move(client, monkeypatch):
    cut_short(monkeypatch, 0.03)
    response = client.get("/best-move?game=chess")
    assert (response.status_code, response.json["code"]) == (503, "overloaded")


def test_an_answer_by_movetime_is_never_kept(make_client, redis):
    client = make_client(redis_url=redis.url)
    for _ in range(2):
        response = client.get("/best-move?game=chess&movetime=5")
        assert (response.json["truncated"], response.headers["Cache-Status"]) == (False, MISS)


def test_many_requests_for_one_position_cost_one_search(client, searches):
    with ThreadPoolExecutor(16) as pool:
        asking = pool.map(client.get, ["/best-move?game=checkers"] * 32)
        assert len({response.data for response in asking}) == 1
    assert len(searches) == 1


def test_past_the_queue_a_search_is_refused_and_cheap_work_goes_on(
    make_client, searches, monkeypatch
):
    monkeypatch.setattr("bestmove_service.inference.searches.MAX_SEARCHES", 1)
    client = make_client()
    searches.gate.clear()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(client.get, "/best-move?game=checkers")
        eventually(lambda: searches)
        refusal = client.get("/best-move?game=chess")
        assert (refusal.status_code, refusal.json["code"]) == (503, "overloaded")
        assert refusal.headers["Retry-After"] == "1"
        assert client.get("/valid-actions?game=solitaire").status_code == 200
        searches.gate.set()
        assert waiting.result().status_code == 200


@pytest.mark.parametrize(("limit", "thread"), [(60, "MainThread"), (-1, "searches_0")])
def test_only_a_quick_network_runs_in_the_callers_thread(
    request, searches, monkeypatch, limit, thread
):
    monkeypatch.setattr("bestmove_service.inference.loaded.SLOW_SECONDS", limit)
    request.getfixturevalue("client").get("/best-move?game=tic-tac-toe")
    assert searches == [thread]


def test_memory_is_bounded_in_bytes_and_forgets_the_least_recently_used():
    memory = MemoryCache(capacity=25_000)
    for key in "ab":
        memory.put(key, key, size=10_000)
    memory.get("a")
    memory.put("c", "c", size=10_000)
    assert [memory.get(key) for key in "abc"] == ["a", None, "c"]


def test_cheap_answers_push_out_no_search(make_client, monkeypatch):
    monkeypatch.setattr(answers, "CHEAP_BYTES", 5000)
    client = make_client()

    def source(query):
        return client.get(f"/best-move?game=solitaire&{query}").headers["Cache-Status"]

    queries = ["budget=100", *(f"budget=0&seed={seed}" for seed in range(9))]
    assert {source(query) for query in queries} == {MISS}
    assert [source(query) for query in queries[:2]] == [MEMORY, MISS]


def test_a_model_that_is_not_dense_is_served_at_a_smaller_default_budget(request, monkeypatch):
    monkeypatch.setattr(Network, "_as_dense", lambda *arguments: None)
    reply = request.getfixturevalue("client").get("/best-move?game=checkers")
    assert 5000 < reply.json["nodes"] <= 10_000


def test_a_hint_that_is_not_done_at_once_starts_again_on_a_thread(client, searches, monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 60)
    quick = client.get("/best-move?game=solitaire&budget=2000000").json
    monkeypatch.setattr(jobs, "QUICK_SECONDS", -1)
    assert client.get("/best-move?game=solitaire").json == quick
    assert searches == ["MainThread", "MainThread", "searches_0"]
