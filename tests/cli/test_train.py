import json
import sys
from pathlib import Path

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


def test_an_earlier_model_is_replaced_only_when_it_is_named(bestmove):
    Path("tic-tac-toe.onnx").write_text("hours of work")
    assert bestmove(*QUICK).exit_code == 2
    assert Path("tic-tac-toe.onnx").read_text() == "hours of work"


def test_without_torch_train_says_how_to_get_it(bestmove, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    run = bestmove(*QUICK)
    assert run.exit_code == 1
    assert 'pip install ".[train]"' in run.stderr
