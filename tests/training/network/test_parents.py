from itertools import islice

import pytest

from bestmove import load_network
from bestmove.errors import InvalidModel
from bestmove.games.built_in import GAMES
from bestmove.grading.grades import grade
from bestmove.network.runtime import Network, random_play
from bestmove.starters import starter
from bestmove_training.hyperparameters import NetworkSettings
from bestmove_training.network.export import export
from bestmove_training.network.parents import read_parent
from bestmove_training.plans import make_plan
from bestmove_training.settings import Parent, methods
from bestmove_training.starting import start_run
from tests.depth import deep
from tests.onnx_models import untrained
from tests.positions import CHECKERS, CHESS, SOLITAIRE, TIC_TAC_TOE, TRIANGLE
from tests.training.runs import finished


@pytest.mark.parametrize("game", [TIC_TAC_TOE, TRIANGLE, CHECKERS, CHESS], ids=lambda game: game.id)
def test_a_starter_is_read_back_with_its_shape_and_its_outputs(game):
    shipped, states = starter(game), list(islice(random_play(game), 50))
    network = read_parent(game, shipped.model)
    assert list(network.hidden) == shipped.card["hyperparameters"]["hidden"]
    network = network.sharpened(methods(game)[shipped.card["method"]].logit_scale)
    assert network.evaluate(states) == pytest.approx(load_network(game).evaluate(states), abs=1e-4)


def test_a_model_of_another_kind_is_refused():
    with pytest.raises(InvalidModel, match="cannot start from this model"):
        read_parent(TIC_TAC_TOE, untrained(TIC_TAC_TOE))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_every_method_that_trains_a_network_continues_at_a_lower_rate(game):
    for method, gentle in methods(game, continued=True).items():
        if isinstance(gentle, NetworkSettings):
            assert gentle.learning_rate < methods(game)[method].learning_rate / 2


@deep
def test_self_play_from_the_solitaire_starter_stays_within_the_gates_tolerance():
    parent = read_parent(SOLITAIRE, starter(SOLITAIRE).model)
    given = {"method": "td", "hidden": parent.hidden}
    run = finished(start_run(make_plan(SOLITAIRE, given, str, Parent("")), parent=parent))
    assert grade(Network(SOLITAIRE, export(run.learner.network)))["score"] >= 0.99
