import pytest

from bestmove import best_move
from bestmove_training.goals import describe_goal
from tests.positions import TIC_TAC_TOE as GAME
from tests.training.runs import finished, started


def can_lose(player, side, state):
    if outcome := GAME.outcome(state):
        return outcome not in (side, "draw")
    own = GAME.player(state) == side
    actions = best_move(player, state).line[:1] if own else GAME.actions(state)
    return any(can_lose(player, side, GAME.apply(state, action)) for action in actions)


@pytest.mark.parametrize("method", ["td", "table"])
def test_self_play_with_no_solver_learns_never_to_lose(method, monkeypatch):
    describe_goal(GAME)  # the goal's check needs the solver once, and then remembers
    monkeypatch.delattr("bestmove.grading.solver.Solution._solve")
    run = started(GAME, method, seed=3, until="goal")
    assert can_lose(run.learner, "o", GAME.opening)
    finished(run)
    for first in "xo":
        assert not any(can_lose(run.learner, side, GAME.read("." * 9, first)) for side in "xo")


@pytest.mark.parametrize(("symmetry", "entries"), [(True, 627), (False, 4520)])
def test_a_table_explores_less_and_less_and_meets_nearly_every_position(symmetry, entries):
    run = finished(started(GAME, "table", rounds=4, games=20_000, symmetry=symmetry))
    exploration = [point["exploration"] for point in run.progress.curve]
    assert exploration == sorted(set(exploration), reverse=True)
    assert 0.95 * entries <= len(run.learner.values) <= entries
