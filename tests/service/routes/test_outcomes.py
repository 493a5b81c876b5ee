import pytest

from tests.service.telemetry.test_requests import total

LOST_BY_X = {"game": "tic-tac-toe", "history": [0, 4, 1, 2, 3, 6], "model": 1, "player": "X"}
SOLVED = {"game": "solitaire", "state": "0" * 16 + "1" + "0" * 16, "model": "1", "level": "Easy"}


@pytest.mark.parametrize(
    ("report", "labels"),
    [
        (LOST_BY_X, {"result": "loss", "level": "best"}),
        (LOST_BY_X | {"player": "o"}, {"result": "win", "version": "1"}),
        (SOLVED, {"result": "win", "level": "easy", "game": "solitaire"}),
        (SOLVED | {"goal": "d1"}, {"result": "loss", "game": "solitaire"}),
    ],
)
def test_a_finished_game_is_counted_for_the_engine(client, report, labels):
    before = total(client, "games_total", **labels)
    assert client.post("/outcomes", json=report).status_code == 204
    assert total(client, "games_total", **labels) == before + 1


@pytest.mark.parametrize(
    "change",
    [{"history": [0]}, {"model": 77}, {"model": "active"}, {"level": "mine"}, {"player": None}],
)
def test_a_report_that_is_not_sound_makes_no_series(client, change):
    before = total(client, "games_total")
    assert client.post("/outcomes", json=LOST_BY_X | change).status_code in (404, 422)
    assert total(client, "games_total") == before
