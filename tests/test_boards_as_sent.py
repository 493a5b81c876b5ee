"""Each board in boards-as-sent.jsonl gives its stated result, by every way of sending it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from bestmove_cli.main import main

LINES = (Path(__file__).parent / "data/boards-as-sent.jsonl").read_text().splitlines()


@pytest.fixture(params=["POST", "GET", "move"])
def ask(request, live):
    def ask(game, sent, marks=None):
        text = sent if isinstance(sent, str) else json.dumps(sent)
        if request.param == "POST":
            return live.post(
                "/best-move", json={"game": game, "state": sent, "marks": marks}
            ).json()
        if request.param == "GET":
            return live.get(
                "/best-move", params={"game": game, "state": text, "marks": json.dumps(marks)}
            ).json()
        home = {"BESTMOVE_HOME": str(live.home), "BESTMOVE_REGISTRY": None, "BESTMOVE_URL": None}
        flags = ["--marks", json.dumps(marks)] if marks else []
        run = CliRunner().invoke(main, ["move", game, text, "--json", *flags], env=home)
        return {"code": "invalid_state"} if run.exit_code == 1 else json.loads(run.stdout)

    return ask


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=range(1, len(LINES) + 1))
def test_a_board_gives_its_stated_result(ask, case):
    body = ask(case["game"], case["sent"], case.get("marks"))
    assert body.get("code") == case.get("error")
    for field in case.keys() & {"state", "player", "outcome"}:
        assert body[field] == case[field]
    if "best" in case:
        assert body["action"] in case["best"]


@pytest.mark.parametrize(
    "sent", ["--x-o----", "-,-,x,-,o,-,-,-,-", "-0 0 1 0 -1 0 0 0 0", "-,null,x,null,o,,,,"]
)
def test_a_board_may_start_with_a_dash(ask, sent):
    assert ask("tic-tac-toe", sent)["state"] == "..x.o...."
