import json
from pathlib import Path

import pytest

from tests.onnx_models import untrained
from tests.positions import TIC_TAC_TOE as GAME


def test_two_models_are_graded_told_apart_and_matched(bestmove):
    Path("weak.onnx").write_bytes(untrained(GAME))
    run = bestmove(
        "models", "compare", "tic-tac-toe", "active", "weak.onnx", "--budget=0", "--json"
    )
    result = json.loads(run.stdout)
    strong, weak = result["grades"]
    alone = [each for each in result["differences"] if each["budget"] == 0]
    assert len(alone) == round(4520 * (strong["alone"] - weak["alone"]))
    assert {tuple(each["passed"]) for each in alone} == {(True, False)}
    assert strong["strength"] == pytest.approx((191 / 192 + 866 / 945) / 2, abs=1e-5)
    assert result["match"]["elo_interval"][0] > 0


def test_a_puzzle_has_no_match(bestmove):
    run = bestmove("models", "compare", "solitaire-triangle", "1", "active")
    assert run.stdout.splitlines()[-1].startswith("They differ on 0 of")
