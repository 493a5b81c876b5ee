import json
from pathlib import Path

import pytest

from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE as GAME


@pytest.fixture
def model(bestmove):
    Path("mine.onnx").write_bytes(untrained(GAME))
    return "mine.onnx"


def test_push_list_and_activate_name_their_registry_and_speak_json(bestmove, model, registry_file):
    Path("mine.json").write_text('{"name": "mine"}')
    runs = [
        bestmove("models", "push", "tic-tac-toe", model, "--json"),
        bestmove("models", "activate", "tic-tac-toe", "2", "--json"),
        bestmove("models", "list", "tic-tac-toe", "--json"),
    ]
    record, switch, listing = (json.loads(run.stdout) for run in runs)
    assert {run.stderr for run in runs} == {f"Registry: {registry_file}\n"}
    assert (record["version"], record["card"]) == (2, {"name": "mine"})
    assert switch == {"alias": "active", "version": 2, "previous": 1}
    assert (listing["aliases"], listing["versions"][0]) == ({"active": 2}, record)
    for reference in (model, "2", "active"):
        run = bestmove("evaluate", "tic-tac-toe", reference, "--json")
        assert json.loads(run.stdout) == record["grade"]


def test_a_second_push_says_that_nothing_is_new(bestmove, model):
    first, again = (bestmove("models", "push", "tictactoe", model) for _ in range(2))
    assert first.stdout.startswith("Stored as version 2")
    assert "no card; one would be read from mine.json" in first.stderr
    assert (again.exit_code, "already stored as version 2" in again.stdout) == (0, True)


def test_a_name_stays_text_in_the_list(bestmove, model):
    Path("mine.json").write_text(json.dumps({"name": "[/b]:x:\x1b[2J\n"}))
    bestmove("models", "push", "tic-tac-toe", model)
    assert r"[/b]:x:\x1b[2J\n" in bestmove("models", "list", COLUMNS="200").stdout


def test_a_model_for_another_game_is_refused_with_the_reason(bestmove, model):
    run = bestmove("models", "push", "solitaire", model)
    assert (run.exit_code, run.stdout) == (1, "")
    assert "[N, 33]; this one takes [N, 18]" in run.stderr


@pytest.mark.parametrize(
    "env", [{"BESTMOVE_URL": "http://localhost"}, {"BESTMOVE_URL": ""}, {"BESTMOVE_TOKEN": "t"}]
)
def test_a_push_meant_for_a_server_does_not_go_to_the_local_registry(
    bestmove, model, registry_file, env
):
    assert bestmove("models", "push", "tic-tac-toe", model, **env).exit_code == 2
    assert not registry_file.exists()
