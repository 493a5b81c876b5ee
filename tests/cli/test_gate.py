"""The gate's real matches, on the cases that an exam misjudged."""

import json
from pathlib import Path

import pytest

from bestmove.starters import starter
from bestmove_registry import grader
from tests.depth import deep
from tests.onnx_models import clamped, not_dense, untrained
from tests.positions import CHECKERS, CHESS
from tests.processes import RELEASED


def test_the_earlier_chess_starter_is_refused_and_is_no_gain(bestmove):
    push = "models", "push", "chess", str(RELEASED / "chess-starter.onnx"), "--activate"
    nightly = bestmove(*push, "--if-gain", "--json")
    pushed = json.loads(nightly.stdout)
    assert (nightly.exit_code, pushed["switch"], pushed["gate"]["gain"]) == (0, None, False)
    assert [each["code"] for each in pushed["gate"]["reasons"]] == ["worse_than_active"]
    assert pushed["rating"]["elo"] == pushed["gate"]["match"]["elo"] < -100
    assert "strength" not in pushed["grade"]
    again = bestmove(*push)
    assert (again.exit_code, "The gate's match" in again.stderr) == (3, False)


@deep
def test_todays_checkers_starter_is_a_gain_though_it_scores_less_and_a_clamp_costs_it_nothing(
    bestmove, registry
):
    earlier, _ = registry.push(CHECKERS, (RELEASED / "checkers-starter.onnx").read_bytes(), {})
    registry.switch(CHECKERS, "active", 2, force=True, reason="as the earlier release had it")
    assert earlier.grade["score"] > starter(CHECKERS).grade["score"] + 0.02
    assert "and is a gain" in bestmove("evaluate", "checkers", "1", "--against=active").stdout
    assert bestmove("models", "activate", "checkers", "1").exit_code == 0

    Path("clamped.onnx").write_bytes(clamped(starter(CHECKERS).model))
    pushed = json.loads(bestmove("models", "push", "checkers", "clamped.onnx", "--json").stdout)
    assert (pushed["grade"]["budget"], pushed["gate"]["passed"]) == (150_000, True)
    assert (pushed["gate"]["gain"], pushed["gate"]["match"]["elo"]) == (False, 0)
    assert "+0 (+0 to +0)" in bestmove("models", "list", "checkers").stdout


def test_a_twin_that_is_served_with_less_search_is_refused_and_told_why(bestmove, server):
    Path("slow.onnx").write_bytes(not_dense(starter(CHECKERS).model))
    run = bestmove("evaluate", "checkers", "slow.onnx", "--against=active", **server.settings())
    assert (run.exit_code, "Against the active version 1 it won" in run.stderr) == (3, True)
    assert (
        "only 10,000, because the dense evaluator cannot run the operator 'LeakyRelu'" in run.stderr
    )
    assert len(server.registry.listing(CHECKERS).versions) == 1

    server.registry.push(CHECKERS, untrained(CHECKERS), {})
    server.registry.switch(CHECKERS, "active", 2, force=True, reason="a private model")
    run = bestmove("evaluate", "checkers", "slow.onnx", "--against=active", **server.settings())
    assert (run.exit_code, "needed, to play the match" in run.stderr) == (4, True)


@deep
def test_a_match_is_the_same_in_any_number_of_processes_and_from_any_game_on(monkeypatch):
    def scores(processes, played):
        monkeypatch.setattr(grader, "allowed_cores", lambda: processes)
        return [
            *played,
            *(score for pair in grader.play(CHECKERS, models, played) for score in pair),
        ]

    models = not_dense(starter(CHECKERS).model), starter(CHECKERS).model
    alone = scores(1, [])
    assert len(set(alone)) > 1
    assert scores(3, alone[:6]) == alone


@pytest.mark.parametrize("flags", [["--if-gain"], ["--if-gain", "--wait"]])
def test_if_gain_needs_activate(bestmove, flags):
    model = str(CHESS.folder / "starter.onnx")
    assert bestmove("models", "push", "chess", model, *flags).exit_code == 2
