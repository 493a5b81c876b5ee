import pytest

from bestmove_registry.auth.scopes import Scope
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import bearer
from tests.service.telemetry.test_requests import total

LOST_BY_X = {"game": "tic-tac-toe", "history": [0, 4, 1, 2, 3, 6], "model": 1, "player": "X"}
BEGUN = LOST_BY_X | {"history": [0, 4]}
SOLVED = {"game": "solitaire", "state": "0" * 16 + "1" + "0" * 16, "model": "1", "level": "Easy"}


@pytest.mark.parametrize(
    ("report", "labels"),
    [
        (LOST_BY_X, {"result": "loss", "level": "best"}),
        (LOST_BY_X | {"player": "o"}, {"result": "win", "version": "1"}),
        (SOLVED, {"result": "win", "level": "easy", "game": "solitaire"}),
        (SOLVED | {"goal": "d1"}, {"result": "loss", "game": "solitaire"}),
        (BEGUN | {"ending": "resigned", "outcome": "X"}, {"result": "win"}),
        (BEGUN | {"ending": "Time", "outcome": "o", "seed": 1}, {"result": "loss"}),
        (BEGUN | {"ending": "agreed", "outcome": "draw"}, {"result": "draw"}),
        (LOST_BY_X | {"ending": "line", "outcome": "o"}, {"result": "loss"}),
        ({"game": "solitaire", "model": 1, "ending": "resigned"}, {"result": "loss"}),
    ],
)
def test_a_finished_game_is_counted_for_the_engine(client, report, labels):
    before = total(client, "games_total", **labels)
    assert client.post("/outcomes", json=report).status_code == 204
    assert total(client, "games_total", **labels) == before + 1


@pytest.mark.parametrize(
    "change",
    [
        *({"history": [0]}, {"model": 77}, {"model": "active"}, {"level": "mine"}),
        *({"player": None}, {"seed": 2**64}, {"ending": "resigned", "outcome": "x"}),
        BEGUN | {"ending": "resigned"},
        BEGUN | {"ending": "resigned", "outcome": "draw"},
        BEGUN | {"ending": "bored", "outcome": "x"},
        BEGUN | {"outcome": "x"},
    ],
)
def test_a_report_that_is_not_sound_makes_no_series(client, change):
    before = total(client, "games_total")
    assert client.post("/outcomes", json=LOST_BY_X | change).status_code in (404, 422)
    assert total(client, "games_total") == before


def test_only_a_report_with_a_token_counts_in_a_rollout_and_only_once(client, registry, models):
    site = bearer(registry.tokens.create("site", [Scope.REPORT]))
    assert client.get("/models/tictactoe/rollout", headers=site).json["code"] == "not_found"
    registry.roll_out(GAME, registry.push(GAME, perfect(2), {})[0].version, auto=True)
    models.refresh()
    before = total(client, "games_total")
    for seed, headers in [(1, {}), (2, {"Authorization": "Basic cHJveHk="}), *[(3, site)] * 3]:
        report = LOST_BY_X | {"model": 2, "seed": seed}
        assert client.post("/outcomes", json=report, headers=headers).status_code == 204
    assert total(client, "games_total") == before + 3
    progress = client.get("/models/tictactoe/rollout", headers=site).json
    assert progress["results"] == [{"version": 2, "level": "best", "games": 1, "score": 0}]
    assert (progress["verdict"], progress["difference"]) == ("too_early", None)
    reader = bearer(registry.tokens.create("ci", [Scope.PUBLISH]))
    assert client.get("/status", headers=reader).json["rollouts"] == {GAME.id: progress}


def test_a_report_needs_the_right_token_and_that_token_does_nothing_else(client, registry):
    def token(name, *limits):
        return bearer(registry.tokens.create(name, *limits))

    site, report = token("site", [Scope.REPORT]), LOST_BY_X | {"seed": 1}
    for headers, status in [
        (bearer("bm_0"), 401),
        (token("ci", [Scope.PUBLISH, Scope.PROMOTE]), 403),
        (token("chess", [Scope.REPORT], ["chess"]), 403),
        (token("ops", [Scope.OPERATE]), 204),
    ]:
        assert client.post("/outcomes", json=report, headers=headers).status_code == status
    assert "`seed`" in client.post("/outcomes", json=LOST_BY_X, headers=site).json["detail"]
    at = "/models/chess"
    for path in (f"{at}/1/model.onnx", f"{at}/history", f"{at}?tag=a", "/status"):
        assert client.get(path, headers=site).status_code == 403
    for path in (at, f"{at}/1/match", f"{at}/rollback"):
        assert client.post(path, headers=site).status_code == 403
    assert client.get(f"{at}/1", headers=site).json["notes"] is None
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "Authorization",
    }
    assert "Access-Control-Allow-Origin" not in client.options("/outcomes", headers=asking).headers
