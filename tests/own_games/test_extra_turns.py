import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestmove import BestmoveError, best_move, check_game, find_game
from bestmove.games.sampling import random_game
from bestmove.grading.grades import grade
from bestmove.grading.making.forward import make_exam
from bestmove.grading.question import Question
from bestmove.network.runtime import Network
from bestmove_training.two_player.td_lambda import Ply, back_up
from tests.depth import scaled
from tests.onnx_models import linear, not_dense, random_weights, untrained
from tests.oracles import result_for
from tests.own_games.boxes import Boxes
from tests.processes import serving
from tests.training.runs import started

GAME = Boxes()
SOURCE = Path(__file__).with_name("boxes.py").read_text()
NETWORKS = [Network(GAME, untrained(GAME)), Network(GAME, not_dense(untrained(GAME, 1)))]
PROOFS = {1: "win", 0: "draw", -1: "loss"}
states = st.builds(
    lambda seed, at: list(random_game(GAME, seed))[at][0], st.integers(0, 999), st.integers(4, 11)
)


class Counting(Boxes):
    """Its inputs are not all 0 or 1, and it has no symmetries."""

    def __init__(self):
        super().__init__()
        self.symmetries = ()

    def encode(self, states):
        return super().encode(states) * np.linspace(-3, 5, 80, dtype=np.float32)


@settings(max_examples=scaled(100))
@given(
    states,
    st.sampled_from(NETWORKS),
    st.sampled_from([0, 1, 30, 300, 50_000]),
    st.sampled_from([1, 9]),
)
def test_proofs_agree_with_plain_minimax(state, network, budget, lines):
    answer, mover = best_move(network, state, budget=budget, lines=lines), GAME.turn(state)
    for choice in answer.ranking:
        assert choice.proven in (
            None,
            PROOFS[result_for(GAME, GAME.apply(state, choice.action), mover)],
        )
    if budget == 50_000:
        assert answer.proven == PROOFS[result_for(GAME, state, mover)]


@pytest.mark.parametrize("game", [GAME, Counting()], ids=["bits", "numbers"])
@given(state=states)
def test_the_search_gives_the_values_of_a_plain_one_at_some_depth(game, state):
    weights, mover = random_weights(game, 0) / 8, game.turn(state)

    def worth(state, plies):
        if game.outcome(state):
            return 2 * result_for(game, state, mover)
        if not plies:
            value = np.clip(game.encode([state])[0] @ weights, -1, 1)
            return value if game.turn(state) == mover else -value
        values = (worth(game.apply(state, each), plies - 1) for each in game.actions(state))
        return (max if game.turn(state) == mover else min)(values)

    network = Network(game, linear(weights))
    ranking = best_move(network, state, budget=150, lines=9).ranking
    after = {game.apply(state, x.action): x.value for x in ranking if not x.proven}
    assert network.dense
    assert any(
        after == pytest.approx({each: worth(each, plies) for each in after}, abs=1e-5)
        for plies in range(8)
    )


def test_a_result_flows_back_through_an_extra_turn_with_its_sign():
    plies = [Ply("a", 0, True), Ply("b", 0, True, again=True), Ply("c", 1, True)]
    assert [ply.value for ply in back_up(plies, trace=1, discount=1)] == [1, 1, -1]


def test_each_wrong_answer_of_its_exam_loses(monkeypatch):
    monkeypatch.setattr("bestmove.grading.making.forward.QUESTIONS", 40)
    for question in make_exam(GAME):
        state, wrong = question.state, set(GAME.actions(question.state)) - question.right
        assert question.right
        assert {result_for(GAME, GAME.apply(state, a), GAME.turn(state)) for a in wrong} == {-1}


def test_symmetries_are_combined_and_a_false_one_is_named():
    check_game(GAME, games=5)
    assert len(GAME.row_symmetries) == 4
    for false, cause in [
        (lambda r, c: (r, c + 1), "onto the cells"),
        (lambda r, c: {(0, 1): (2, 1), (2, 1): (0, 1)}.get((r, c), (r, c)), "same moves"),
    ]:
        game = Boxes()
        game.symmetries = [false]
        with pytest.raises(BestmoveError, match=cause):
            check_game(game)


def test_self_play_gives_the_same_weights_on_any_number_of_cores_and_after_a_resume(monkeypatch):
    monkeypatch.setattr("bestmove_training.two_player.games.held_out", lambda game: [])
    game = Boxes(2, 3)
    runs = [started(game, "td", rounds=3, games=6, replay=100, batch_size=64) for _ in range(2)]
    whole, resumed = (run.learner for run in runs)
    whole.source.pool.cores, resumed.source.pool.cores = 1, 3
    whole.learn(np.random.default_rng(0), 0.2)
    resumed.load(whole.save())
    for learner in (whole, resumed):
        learner.learn(np.random.default_rng(1), 0.5)
    assert whole.evaluate([game.opening]).tolist() == resumed.evaluate([game.opening]).tolist()
    assert len(whole.save()["buffer"]["values"]) == 100


@pytest.mark.usefixtures("remembered_exams")
def test_it_is_trained_served_and_reviewed_with_no_made_up_pass(site, bestmove, tmp_path):
    site.package("boxes", SOURCE, "TwoBoxes")
    assert find_game("boxes").small
    assert "reached its goal" in bestmove("train", "boxes", "--rounds=100", "--no-grade").stdout
    assert bestmove("models", "push", "boxes", "boxes.onnx", "--activate").exit_code == 0
    history = [0, 2, 7, 1, 6, 4]  # blue completes the left box, and has the last line too
    with serving(tmp_path) as service:
        answer = service.post("/best-move", json={"game": "boxes", "history": history[:5]}).json()
        last = service.post("/step", json={"game": "boxes", "history": history, "action": 8}).json()
    assert (answer["player"], answer["line"], answer["proven"]) == ("blue", [4, 8], "win")
    assert (last["outcome"], last["reward"]) == ("blue", 1)
    Path("game.json").write_text(json.dumps([*history, 8]))
    moves = json.loads(bestmove("review", "boxes", "game.json", "--json").stdout)["moves"]
    assert [(x["player"], x["proven"]) for x in moves[-2:]] == [("blue", "win")] * 2


def test_a_long_run_of_extra_turns_in_a_lost_game_is_not_searched_in_every_order(monkeypatch):
    game, applied = Boxes(5, 5), []
    open_boxes = [*game.boxes][::2][:12]  # each lacks one line, and blue has all the others
    missing = {*open_boxes, *(game.boxes[box][0] for box in open_boxes)}
    missing |= {box for box, sides in game.boxes.items() if missing.intersection(sides)}
    marks = ["blue" if at in game.boxes else "line" for at in range(len(game.cells))]
    state = tuple(None if at in missing else mark for at, mark in enumerate(marks)), "red"
    network, apply = Network(game, untrained(game)), game.apply
    monkeypatch.setattr(game, "apply", lambda *move: applied.append(move) or apply(*move))
    assert best_move(network, state, budget=1, level="medium").action in game.actions(state)
    assert len(applied) < 10_000


def test_a_sound_models_outputs_reach_both_ends_though_its_exam_shows_only_winners(monkeypatch):
    game = Boxes(2, 3)
    exam = [
        Question(state, frozenset(game.actions(state)[:1])) for state, _ in random_game(game, 0)
    ]
    monkeypatch.setattr("bestmove.grading.grades.questions", lambda game: exam)
    monkeypatch.setattr("bestmove.grading.grades.chance.floor", lambda game, lead: 0)
    asked = {each.state for each in exam}
    near = {game.apply(state, action) for state in asked for action in game.actions(state)}
    near |= {game.apply(state, action) for state in near for action in game.actions(state)} | asked

    class Sound:
        dense = None

        def evaluate(self, states):
            return np.array([0.9 if state in near else -0.9 for state in states])

    (network := Sound()).game = game
    assert grade(network)["outputs"] == [-0.9, 0.9]
