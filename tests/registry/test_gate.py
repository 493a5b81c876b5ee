import pytest

from bestmove.grading.grades import exam_id
from bestmove_registry.gate import Gate
from tests.positions import SOLITAIRE, TIC_TAC_TOE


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
    verdict = gate.judge("sha256:0", {"exam": exam_id(game), "score": score})
    assert [reason["code"] for reason in verdict["reasons"]] == reasons
    assert verdict["passed"] == (not reasons)
