import pytest

from bestmove.grading.grades import exam_id
from bestmove.starters import starter
from bestmove_registry.gate import Gate
from tests.positions import CHECKERS, CHESS, SOLITAIRE, TIC_TAC_TOE


@pytest.mark.parametrize(
    ("game", "score", "active", "reasons"),
    [
        (SOLITAIRE, 0.975, 0.985, []),
        (SOLITAIRE, 0.97475, 0.985, ["worse_than_active"]),
        (SOLITAIRE, 0.5, 0.04, []),
        (SOLITAIRE, 0.49975, 0.04, ["below_floor"]),
        (TIC_TAC_TOE, 1, 1, []),
        (TIC_TAC_TOE, 0.99989, 1, ["worse_than_active"]),  # one move in the 4,520
        (TIC_TAC_TOE, 0.979, 0.9, ["below_floor"]),
    ],
)
def test_the_floor_and_the_tolerance_are_as_the_manual_states(game, score, active, reasons):
    gate = Gate(game, 1, {"exam": exam_id(game), "score": active}, rolled_back=[])
    verdict = gate.judge("sha256:0", {"exam": exam_id(game), "score": score, "outputs": [-1, 1]})
    assert [reason["code"] for reason in verdict["reasons"]] == reasons
    assert verdict["passed"] == (not reasons)


@pytest.mark.parametrize("game", [TIC_TAC_TOE, CHECKERS, CHESS], ids=lambda game: game.id)
@pytest.mark.parametrize(
    ("times", "plus", "wrong"),
    [
        (0.5, 0.5, True),
        (0.5, -0.5, True),
        (0.6, 0.33, True),
        (100, 0, True),
        (0.01, 0, True),
        (1.2, 0, False),
    ],
)
def test_two_players_need_outputs_from_minus_1_to_1(game, times, plus, wrong):
    shipped = starter(game).grade
    scaled = shipped | {"outputs": [times * end + plus for end in shipped["outputs"]]}
    reasons = Gate(game, 1, shipped, rolled_back=[]).judge("sha256:0", scaled)["reasons"]
    assert [reason["code"] for reason in reasons] == ["wrong_scale"] * wrong
