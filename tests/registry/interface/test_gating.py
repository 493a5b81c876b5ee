import json

import pytest

from bestmove.starters import starter
from tests.databases import roll_back, sql
from tests.onnx_models import perfect, untrained
from tests.positions import TIC_TAC_TOE as GAME
from tests.registry.interface.conftest import EVERY_REGISTRY, codes, refused

pytestmark = EVERY_REGISTRY


def test_an_untrained_network_goes_live_only_by_force_with_a_reason(ours):
    record, _ = ours.push(GAME, untrained(GAME), {})
    assert codes(record.gate) == ["below_floor", "worse_than_active"]
    with refused("gate_failed", "scores 100.00%") as refusal:
        ours.switch(GAME, "active", 2)
    findings = refusal.value.findings
    assert (findings["reasons"], findings["grade"]) == (record.gate["reasons"], record.grade)
    assert findings["active_grade"] == starter(GAME).grade
    for reason in (None, " "):
        with refused("invalid_request", "needs a `reason`"):
            ours.switch(GAME, "active", 2, force=True, reason=reason)
    assert ours.switch(GAME, "active", 2, force=True, reason="a demo").version == 2
    assert ours.history(GAME)[0]["forced"] is True
    assert codes(ours.record(GAME, 2).gate) == ["below_floor"]  # the active one is now itself


def test_a_rollback_is_never_gated(ours):
    ours.push(GAME, untrained(GAME), {})
    ours.switch(GAME, "active", 2, force=True, reason="a demo")
    ours.switch(GAME, "active", 1)
    assert roll_back(ours).version == 2


def test_a_version_that_was_rolled_back_fails_the_gate_until_it_is_forced(stocked):
    stocked.switch(GAME, "active", 2)
    roll_back(stocked)
    assert codes(stocked.push(GAME, perfect(2), {})[0].gate) == ["rolled_back"]
    with refused("gate_failed", "rolled it back"):
        stocked.switch(GAME, "active", 2)
    stocked.switch(GAME, "active", 2, force=True, reason="it was the network")
    stocked.switch(GAME, "active", 3)
    assert stocked.switch(GAME, "active", 2).version == 2


@pytest.mark.parametrize("stale", [1, 2], ids=["the active one", "the new one"])
def test_a_grade_from_another_exam_is_measured_again_and_never_compared(ours, location, stale):
    ours.push(GAME, untrained(GAME), {})
    true = ours.record(GAME, stale).grade
    flattering = true | {"exam": "tic-tac-toe/exam-0/search-0", "score": stale - 1}
    change = "UPDATE versions SET grade = :grade WHERE version = :at AND game = 'tic-tac-toe'"
    sql(location, change, grade=json.dumps(flattering), at=stale)
    assert codes(ours.record(GAME, 2).gate)[-1] == "stale_grade"
    with refused("gate_failed") as refusal:
        ours.switch(GAME, "active", 2)
    assert codes(refusal.value.findings) == ["below_floor", "worse_than_active"]
    assert ours.record(GAME, stale).grade == true


def test_the_gate_remembers_the_best_until_that_is_rolled_back(ours):
    weak, weaker = (ours.push(GAME, untrained(GAME, seed), {})[0] for seed in (0, 1))
    ours.switch(GAME, "active", weak.version, force=True, reason="a trial")
    assert "worse_than_best" in codes(ours.record(GAME, weaker.version).gate)
    best = ours.push(GAME, perfect(2), {})[0].version
    ours.switch(GAME, "active", best)
    assert ours.listing(GAME).best == [best]
    roll_back(ours)
    assert ours.listing(GAME).best == [1]
