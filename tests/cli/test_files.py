"""No command publishes or replaces a file that the user did not name, unless it is its own."""

import json
from pathlib import Path

import pytest

from bestmove_training import datasets
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import RELEASED

PUSH, PULL = ("models", "push", "tictactoe"), ("models", "pull", "tictactoe")
TRAIN = ("train", "tictactoe", "--hidden=4", "--rounds=1", "--no-grade", "--out=own.onnx")
TRAINED = json.loads((RELEASED / "card.json").read_text())
CONFIG = {"name": "mine", "game": "tic-tac-toe", "seed": 1, "api_key": "S3cret"}


@pytest.fixture(autouse=True)
def model(bestmove):
    Path("own.onnx").write_bytes(perfect(2))


@pytest.mark.parametrize("config", [CONFIG, TRAINED | {"api_key": "S3cret"}, ["S3cret"]])
def test_another_file_beside_a_model_is_not_published(bestmove, registry, config):
    Path("own.json").write_text(json.dumps(config, indent=2) + "\n")
    run = bestmove(*PUSH, "own.onnx")
    assert (run.exit_code, "--card" in run.stderr, registry.record(GAME, 2).card) == (0, True, {})


def test_a_card_that_was_left_out_can_be_given_afterwards(bestmove, registry):
    Path("own.json").write_text(json.dumps(CONFIG))
    bestmove(*PUSH, "own.onnx")
    bestmove(*PUSH, "own.onnx", "--card", "own.json")
    assert (registry.record(GAME, 2).card, registry.history(GAME)[0]["event"]) == (CONFIG, "card")


def test_a_released_card_from_train_goes_along_unasked(bestmove, registry):
    Path("own.json").write_bytes((RELEASED / "card.json").read_bytes())
    bestmove(*PUSH, "own.onnx")
    assert registry.record(GAME, 2).card == TRAINED


def test_a_pulled_card_goes_along_to_another_registry_until_it_is_edited(bestmove, registry):
    def card_elsewhere(home):
        return json.loads(bestmove(*PUSH, "copy.onnx", "--json", BESTMOVE_HOME=home).stdout)["card"]

    registry.push(GAME, perfect(2), {"name": "mine"})
    bestmove(*PULL, "2", "--out", "copy.onnx")
    assert card_elsewhere("second") == json.loads(Path("copy.json").read_text()) == {"name": "mine"}
    Path("copy.json").write_text(Path("copy.json").read_text().replace("mine", "S3cret"))
    assert card_elsewhere("third") == {}


def test_a_push_says_that_a_second_card_was_not_stored(bestmove, registry):
    registry.push(GAME, perfect(2), {"name": "first"})
    for name, warned in [("first", False), ("second", True)]:
        Path("card.json").write_text(json.dumps({"name": name}))
        run = bestmove(*PUSH, "own.onnx", "--card", "card.json", "--json")
        assert ("card was not stored" in run.stderr) == ("warning" in run.stdout) == warned
    assert registry.record(GAME, 2).card == {"name": "first"}


@pytest.mark.parametrize(
    ("command", "mine"),
    [
        ((*PULL, "--out=own.onnx"), "own.json"),
        (TRAIN, "own.json"),
        ((*TRAIN, "--plot"), "own.png"),
    ],
)
def test_the_users_own_file_stays_and_so_does_the_model(bestmove, command, mine):
    Path(mine).write_text(json.dumps(CONFIG))
    run = bestmove(*command)
    assert (run.exit_code, mine in run.stderr) == (2, True)
    assert (json.loads(Path(mine).read_text()), Path("own.onnx").read_bytes()) == (
        CONFIG,
        perfect(2),
    )


def test_a_command_replaces_its_own_earlier_output(bestmove, registry):
    registry.push(GAME, perfect(2), {"name": "mine"})
    commands = [(*TRAIN, "--plot")] * 2 + [(*PULL, each, "--out=own.onnx") for each in "21"]
    assert [bestmove(*command).exit_code for command in commands] == [0] * 4
    assert json.loads(Path("own.json").read_text())["name"] == "starter"


def test_a_file_that_appears_during_the_work_stays(bestmove, monkeypatch):
    def meanwhile(*arguments, label=datasets.labelled_positions):
        Path("tic-tac-toe.npz").write_text("mine")
        return label(*arguments)

    monkeypatch.setattr(datasets, "labelled_positions", meanwhile)
    assert bestmove("dataset", "tictactoe").exit_code == 1
    assert Path("tic-tac-toe.npz").read_text() == "mine"


def test_a_card_that_the_user_has_edited_stays(bestmove):
    bestmove(*PULL, "--out=own.onnx")
    Path("own.json").write_text(edited := Path("own.json").read_text().replace("starter", "mine"))
    assert bestmove(*PULL, "--out=own.onnx").exit_code == 2
    assert Path("own.json").read_text() == edited
