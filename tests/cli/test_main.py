import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from bestmove_cli.main import main


@pytest.mark.parametrize(
    ("command", "env", "code", "cause"),
    [
        ("move go start", {}, 2, "no game 'go'"),
        ("move tic-tac-toe xx", {}, 1, "this one has 2"),
        ("move tic-tac-toe [x,o]", {}, 1, "this one has 2"),
        ("move tic-tac-toe start --levle easy", {}, 2, "--level"),
        ("move solitaire start --budget 999999999", {}, 1, "from 0 to 5000000"),
        ("move solitaire start --model 7", {}, 1, "no version 7"),
        ("move tic-tac-toe", {}, 2, "Missing argument 'STATE'"),
        ("move tic-tac-toe -", {}, 1, "this one has 0"),
        ("move tic-tac-toe start --marks x=1", {}, 2, "Give an object"),
        (f"move tic-tac-toe start --seed {2**64}", {}, 1, "64 bits"),
        ("evaluate solitaire gone.onnx", {}, 1, "No such file"),
        ("models push solitaire gone.onnx", {}, 2, "does not exist"),
        ("models activate solitaire 7", {}, 1, "no version 7"),
        ("models activate solitaire 1 --force", {}, 2, "--force needs --reason"),
        ("models push solitaire file --wait", {}, 2, "Add --activate"),
        ("models alias solitaire canary", {}, 2, "either a VERSION"),
        ("models rollback solitaire", {}, 1, "left to undo"),
        ("models prune solitaire", {}, 2, "--keep"),
        ("tokens create ci", {}, 2, "--scope"),
        ("tokens create a@b --scope publish", {}, 2, "A token's name"),
        ("models alias solitaire my_alias 1", {}, 2, "An alias is"),
        ("models activate solitaire 1.5", {}, 2, "neither a version"),
        ("models list", {"BESTMOVE_REGISTRY": "host=db pasword=x"}, 2, "postgresql://"),
        ("models list", {"BESTMOVE_REGISTRY": "postgresql:/me:x@db/b"}, 2, "postgresql://"),
        ("models list", {"BESTMOVE_REGISTRY": "me:x@db:5432/b"}, 2, "postgresql://"),
        ("tokens revoke ci", {}, 1, "no such token"),
        ("backup -", {}, 2, "standard output"),
        ("restore file", {}, 1, "is empty"),
        ("models list", {"BESTMOVE_URL": "localhost:8000"}, 2, "http://localhost:8000"),
        (
            "models list",
            {"BESTMOVE_URL": "http://127.0.0.1", "BESTMOVE_TOKEN": "Bearer x"},
            2,
            "alone",
        ),
        ("models list", {"BESTMOVE_REGISTRY": "mysql://127.0.0.1"}, 2, "postgresql://"),
        ("serve", {"BESTMOVE_LOG_LEVEL": "loud"}, 2, "warning"),
        ("models list", {"BESTMOVE_HOME": "file/home"}, 1, "Not a directory"),
        ("serve", {"BESTMOVE_REDIS_URL": "localhost:6379"}, 2, "redis://localhost:6379/0"),
        ("train solitaire --method table", {}, 2, "with td or supervised"),
        ("train solitaire --hidden 64,x", {}, 2, "'x' is not"),
        ("train solitaire --learning-rate nan", {}, 2, "--learning-rate"),
        ("train solitaire --out model.json", {}, 2, "must end in .onnx"),
        ("train solitaire --out file/model.onnx", {}, 1, "File exists"),
    ],
)
def test_a_mistake_gets_its_cause_and_exit_code(bestmove, command, env, code, cause):
    Path("file").touch()
    run = bestmove(*command.split(), **env)
    assert (run.exit_code, run.stdout) == (code, "")
    assert cause in run.stderr


def test_move_prints_what_the_service_answers(bestmove, live):
    board = '["x", "x", null, "o", "o", null, null, null, null]'
    run = bestmove("move", "tic-tac-toe", board, "--player", "o", "--budget", "500", "--json")
    served = live.get("/best-move?game=tic-tac-toe&state=xx.oo....+o&budget=500")
    assert json.loads(run.stdout) == served.json()


def test_move_says_when_the_game_is_over(bestmove):
    assert bestmove("move", "tic-tac-toe", "xxxoo....").stdout.endswith("over: x has won.\n")


def test_move_reads_a_piped_board_and_start_is_the_opening(bestmove):
    piped = CliRunner().invoke(
        main, "move tic-tac-toe - --json", input="\ufeffxx.\r\noo.\r\n...\r\n"
    )
    assert json.loads(piped.stdout)["state"] == "xx.oo...."
    assert json.loads(bestmove("move", "tictactoe", "start", "--json").stdout)["state"] == "." * 9
