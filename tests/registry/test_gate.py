import pytest

from bestmove.grading.grades import exam_id
from bestmove.matches.contest import result_of
from bestmove.starters import starter
from bestmove_registry.gate import Gate, Rival, best_of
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
    gate = Gate(game, Rival(1, "sha256:1", graded(game, active)), [], [])
    verdict = gate.judge("sha256:0", graded(game, score))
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
    reasons = Gate(game, None, [], []).judge("sha256:0", scaled)["reasons"]
    assert [reason["code"] for reason in reasons] == ["wrong_scale"] * wrong


def graded(game, score, strength=None):
    grade = {"exam": exam_id(game), "score": score, "outputs": [-1, 1]}
    grade |= {"positions": 400, "alone": score, "with_search": score}
    return grade | ({"strength": strength} if strength else {})


def reasons_against(game, earlier, grade):
    """The last of the `earlier` grades is the active version's."""
    rivals = [Rival(at, f"sha256:{at}", each) for at, each in enumerate(earlier, 1)]
    verdict = Gate(game, rivals[-1], best_of(game, rivals), []).judge("sha256:0", grade)
    return [reason["code"] for reason in verdict["reasons"]]


@pytest.mark.parametrize(
    ("score", "reasons"),
    [(0.98, []), (0.979, ["worse_than_best"]), (0.97, ["worse_than_active", "worse_than_best"])],
)
def test_small_losses_do_not_add_up(score, reasons):
    earlier = [graded(SOLITAIRE, each) for each in (0.9, 0.99, 0.982)]
    assert reasons_against(SOLITAIRE, earlier, graded(SOLITAIRE, score)) == reasons


@pytest.mark.parametrize(
    ("game", "strengths", "reasons"),
    [
        (TIC_TAC_TOE, [0.951, 0.87], ["worse_than_active"]),
        (TIC_TAC_TOE, [0.9556, 0.953], []),
        (TIC_TAC_TOE, [0.95, 0.942, 0.935], ["worse_than_best"]),
    ],
)
def test_a_clear_fall_in_strength_is_refused_and_noise_is_not(game, strengths, reasons):
    *earlier, grade = (graded(game, 1, each) for each in strengths)
    assert reasons_against(game, earlier, grade) == reasons


@pytest.mark.parametrize(
    ("game", "active", "ours", "gain"),
    [
        (SOLITAIRE, (0.9,), (0.92,), False),  # the standard error of the difference is 0.023
        (SOLITAIRE, (0.9,), (0.95,), True),
        (SOLITAIRE, (1,), (1,), False),
        (SOLITAIRE, (0.1,), (0.4,), False),  # it is below the floor
        (TIC_TAC_TOE, (0.999, 0.95), (1, 0.95), True),
        (TIC_TAC_TOE, (1, 0.95), (1, 0.955), False),
        (TIC_TAC_TOE, (1, 0.9), (1, 0.955), True),
    ],
)
def test_without_a_match_a_gain_is_a_rise_beyond_noise(game, active, ours, gain):
    gate = Gate(game, Rival(1, "sha256:1", graded(game, *active)), [], [])
    verdict = gate.judge("sha256:0", graded(game, *ours))
    assert (verdict["gain"], verdict["match"]) == (gain, None)


WON, LEVEL, LOST = (result_of(pair * 30) for pair in ([1, 1], [1, 0], [0, 0]))


@pytest.mark.parametrize(
    ("results", "reasons", "gain", "next_rival"),
    [
        ([], ["unplayed"], False, 2),
        ([LOST], ["worse_than_active"], False, None),
        ([WON], [], True, None),
        ([LEVEL], ["unplayed"], False, 1),
        ([LEVEL, LOST], ["worse_than_best"], False, None),
        ([LEVEL, WON], [], False, None),
    ],
)
def test_with_matches_a_lower_score_on_the_exam_is_no_matter(results, reasons, gain, next_rival):
    active, best = (Rival(at, f"sha256:{at}", graded(CHESS, 0.9)) for at in (2, 1))
    played = {
        ("ours", rival.digest): each for rival, each in zip((active, best), results, strict=False)
    }
    gate, grade = Gate(CHESS, active, [best], [], played), graded(CHESS, 0.6)
    verdict, rival = gate.judge("ours", grade), gate.unplayed("ours", grade)
    assert ([each["code"] for each in verdict["reasons"]], verdict["gain"]) == (reasons, gain)
    assert (rival and rival.version) == next_rival
