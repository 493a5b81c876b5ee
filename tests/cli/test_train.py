import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bestmove.starters import starter
from bestmove_registry.records import digest_of
from tests.positions import GOAL, SOLITAIRE, TIC_TAC_TOE, TRIANGLE
from tests.processes import environment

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


@pytest.mark.parametrize("words", [QUICK, ("serve", "--training")])
def test_without_torch_training_says_how_to_get_it(bestmove, monkeypatch, words):
    monkeypatch.setitem(sys.modules, "torch", None)
    run = bestmove(*words)
    assert run.exit_code == 1
    assert 'pip install ".[train]"' in run.stderr


def test_a_toml_file_saved_on_windows_means_what_the_flags_do_and_they_override_it(bestmove):
    saved = 'method = "Table"\nlearning-rate = 0.25\nrounds = 9\nsymmetry = false\nseed = 4\n'
    Path("run.toml").write_text(saved, encoding="utf-8-sig", newline="\r\n")
    bestmove("train", "tic-tac-toe", "--config", "run.toml", "--rounds", "2", "--out", "a.json")
    flags = ("--method", "table", "--learning-rate", ".25", "--no-symmetry", "--seed", "4")
    bestmove("train", "tic-tac-toe", *flags, "--rounds", "2", "--out", "b.json")
    first, second = (json.loads(Path(name).read_text()) for name in ("a.json", "b.json"))
    assert (first["hyperparameters"], first["curve"]) == (
        second["hyperparameters"],
        second["curve"],
    )
    assert first["hyperparameters"].items() >= {"rounds": 2, "symmetry": False}.items()


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("round = 3", "has 'round'. Its keys"),
        ("[td]\nrounds = 3", "has 'td'. Its keys, at the top"),
        ("rounds = 2.5", "'2.5' is not a valid integer"),
        ("rounds = true", "'True' is not a valid integer"),
        ("hidden = [8, 0]", "0 is not in the range"),
        ("learning_rate = nan", "must be a number"),
        ("batch_size = 1\nbatch-size = 2", "twice"),
        ("rounds: 3", "not TOML"),
        ("#" * 70_000, "larger than 64 KiB"),
        ("beam = 3", "--beam has no part in supervised"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_toml_file_is_refused_with_its_cause(bestmove, saved, cause):
    Path("run.toml").write_text(saved)
    run = bestmove("train", "tic-tac-toe", "--config", "run.toml")
    assert (run.exit_code, cause in run.stderr) == (2, True), run.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solitaire --method table", "is for two players"),
        ("solitaire-french --method supervised", "Train solitaire-french with td"),
        ("tic-tac-toe --method table --push", "never served"),
        ("tic-tac-toe --method table --out t.onnx", "never exported"),
        ("tic-tac-toe --method td --games 0", "at least 1"),
        ("tic-tac-toe --until first-solution", "is for solitaire"),
        ("tic-tac-toe --plot curve.txt", "must end in .png"),
        ("tic-tac-toe --resume", "no tic-tac-toe.onnx.checkpoint"),
    ],
)
def test_a_run_that_cannot_work_is_refused_before_it_starts(bestmove, words, cause):
    run = bestmove("train", *words.split())
    assert (run.exit_code, cause in run.stderr) == (2, True), run.stderr
    assert list(Path().iterdir()) == []


def test_a_table_is_graded_and_plotted_and_leaves_no_model(bestmove):
    words = "train tic-tac-toe --method table --until goal --plot --device auto --json"
    result = json.loads(bestmove(*words.split()).stdout)
    assert result["training"]["goal_reached"]
    assert result["training"]["rounds"] < 100
    assert result["grade"]["alone"] > 0.95
    [picture] = Path().iterdir()
    assert (picture.name, picture.read_bytes()[1:4]) == ("tic-tac-toe-table.png", b"PNG")


def test_the_first_solution_is_reported_with_its_moves_episodes_and_time(bestmove):
    run = bestmove("train", "solitaire", "--until", "first-solution", "--seed", "2", "--no-grade")
    cost, moves = run.stdout.splitlines()[0].split(": ")
    assert SOLITAIRE.replay(SOLITAIRE.opening, moves.split()) == GOAL
    training = json.loads(Path("solitaire.json").read_text())["training"]
    assert f"{60 * training['rounds']:,} episodes and" in cost
    assert training["rounds"] < 40


def test_a_missed_goal_fails_the_command_keeps_the_model_and_pushes_nothing(bestmove):
    run = bestmove(*QUICK, "--until", "goal", "--push")
    assert (run.exit_code, "missed its goal" in run.stderr) == (1, True)
    assert Path("tic-tac-toe.onnx").exists()
    listing = json.loads(bestmove("models", "list", "tic-tac-toe", "--json").stdout)
    assert '"version": 2' not in json.dumps(listing)


def test_ctrl_c_loses_nothing_and_the_resumed_run_gives_the_same_bytes(bestmove, tmp_path):
    words = ("train", "solitaire-triangle", "--rounds", "40", "--hidden", "16", "--out", "a.onnx")
    quick = (
        "import bestmove_cli.train.running as r, bestmove_cli.main as m; r.CHECKPOINT_SECONDS = 0"
    )
    with subprocess.Popen(
        [sys.executable, "-c", f"{quick}; m.main()", *words],
        env=environment(tmp_path),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not Path("a.onnx.checkpoint").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert "--resume" in process.communicate()[1]
    assert (process.returncode, Path("a.onnx").exists()) == (1, False)

    assert "holds a stopped run" in bestmove(*words).stderr
    assert "--rounds is 40, not 5" in bestmove(*words, "--resume", "--rounds", "5").stderr
    assert bestmove("train", "solitaire-triangle", "--out", "a.onnx", "--resume").exit_code == 0
    bestmove(*words, "--out", "b.onnx")
    assert Path("a.onnx").read_bytes() == Path("b.onnx").read_bytes()
    assert not list(Path().glob("*.checkpoint*"))


def test_progress_can_be_json_and_the_exam_can_be_skipped(bestmove):
    words = "train tic-tac-toe --method table --rounds 50 --games 2 --out t.json --json --no-grade"
    run = bestmove(*words.split(), "--progress", "json")
    lines = [json.loads(line) for line in run.stderr.splitlines()]
    assert [(line["round"], line["rounds"]) for line in lines] == [(n, 50) for n in range(1, 51)]
    points = [line["point"] for line in lines if line["point"]]
    curve = json.loads(Path("t.json").read_text())["curve"]
    assert points == [pytest.approx(point, abs=1e-5) for point in curve]
    assert "grade" not in json.loads(run.stdout)


def test_a_table_in_chess_is_rated_every_round_and_plotted(bestmove):
    words = "train chess --method table --rounds 2 --games 2 --out t.json --plot t.svg --no-grade"
    assert bestmove(*words.split()).exit_code == 0
    card = json.loads(Path("t.json").read_text())
    published = {"learning_rate": 0.1, "discount": 0.9, "exploration": 0.3}
    assert card["hyperparameters"].items() >= published.items()
    assert [point["rating"] % 40 for point in card["curve"]] == [0, 0]
    assert "starter" in Path("t.svg").read_text()


def test_without_stockfish_training_chess_says_how_to_get_it(bestmove, monkeypatch):
    monkeypatch.setattr("bestmove.matches.uci.DEBIAN_GAMES", "")
    assert "apt install stockfish" in bestmove("train", "chess", PATH="").stderr


def test_a_run_goes_on_from_the_active_model_and_its_lineage_is_shown(bestmove):
    words = "train", "tic-tac-toe", "--rounds=1", "--learning-rate=1e-6", "--push", "--json"
    first = json.loads(bestmove(*words, "--from=active", "--out=a.onnx").stdout)
    assert (first["version"], first["gate"]["passed"], first.get("warning")) == (2, True, None)
    card, parent = json.loads(Path("a.json").read_text()), starter(TIC_TAC_TOE)
    assert card["parent"] == {"digest": digest_of(parent.model), "version": 1}
    assert "from version 1" in bestmove("models", "show", "tic-tac-toe", "2").stdout

    refusal = bestmove(*words, "--from=a.onnx", "--hidden=8")
    assert (refusal.exit_code, "is (64, 64), not (8,)" in refusal.stderr) == (2, True)
    assert "A table cannot start" in bestmove(*words[:2], "--from=1", "--method=table").stderr


def test_a_run_that_wrecks_its_parent_shows_both_grades_and_claims_no_goal(bestmove):
    Path("parent.onnx").write_bytes(starter(TRIANGLE).model)
    words = "train solitaire-triangle --from=parent.onnx --method=td --rounds=3 --learning-rate=1"
    said = bestmove(*words.split()).stdout
    assert "Its parent: Score 100.00%" in said
    assert ("It scores less than its parent" in said, "goal" in said) == (True, False)
