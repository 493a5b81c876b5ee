import json
import sys
from pathlib import Path

import pytest

QUICK = ("train", "tic-tac-toe", "--hidden", "8,4", "--rounds", "3", "--seed", "5")


def test_train_writes_one_model_and_a_card_that_says_how_to_repeat_it(bestmove):
    run = bestmove(*QUICK, "--out", "new/small.onnx", "--json")
    assert json.loads(run.stdout)["grade"]["positions"] == 4520
    assert "100%" in run.stderr
    assert sorted(path.name for path in Path("new").iterdir()) == ["small.json", "small.onnx"]
    card = json.loads(Path("new/small.json").read_text())
    assert (card["name"], card["method"], card["seed"]) == ("small", "supervised", 5)
    assert card["hyperparameters"]["hidden"] == [8, 4]
    assert [point["round"] for point in card["curve"]] == [1, 2, 3]


@pytest.mark.parametrize("name", ["tic-tac-toe.onnx", "tic-tac-toe.json"])
def test_a_file_that_was_not_named_is_not_replaced(bestmove, name):
    Path(name).write_text("hours of work")
    assert bestmove(*QUICK).exit_code == 2
    assert Path(name).read_text() == "hours of work"


def test_without_torch_train_says_how_to_get_it(bestmove, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    run = bestmove(*QUICK)
    assert run.exit_code == 1
    assert 'pip install ".[train]"' in run.stderr
