import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove.errors import BestmoveError
from bestmove.games.built_in import GAMES
from bestmove_service.training.form import RUN, describe_methods
from bestmove_training.settings import FIELDS


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_each_default_and_bound_that_is_described_is_taken_and_no_more(game):
    for method in describe_methods(game):
        for field in method["hyperparameters"]:

            def read(value, name=field["name"], kind=field["kind"], method=method["method"]):
                tuning = {name: [value] if kind == "widths" else value}
                return RUN.read(
                    {"game": game.id, "method": method, "hyperparameters": tuning}
                ).plan(None)

            assert read(max(field["default"]) if field["kind"] == "widths" else field["default"])
            if "max" in field:
                assert read(field["max"])
                for beyond in (field["max"] + 1, field["min"] - 1):
                    with pytest.raises(BestmoveError, match=f"`{field['name']}`"):
                        read(beyond)


def test_a_plan_is_whole_and_has_a_name():
    plan = RUN.read({"game": "TicTacToe", "name": " ", "hyperparameters": {"rounds": 5.0}}).plan(
        None
    )
    assert (plan["game"], plan["name"]) == ("tic-tac-toe", "supervised, seed 0")
    assert plan["hyperparameters"].items() >= {"rounds": 5, "batch_size": 128}.items()


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"method": "table"}, "never served"),
        ({"method": "--help"}, "no method '--help'. Train tic-tac-toe with supervised"),
        ({"name": "x" * 101}, "up to 100"),
        ({"name": "a\nb"}, "one line"),
        ({"seed": -1}, "`seed` runs from 0"),
        ({"rounds": 5}, "Unknown field 'rounds'"),
        ({"hyperparameters": {"out": "/etc/x"}}, "'out'. `hyperparameters` takes rounds"),
        ({"hyperparameters": {"beam": 2}}, "`beam` has no part in supervised"),
        ({"hyperparameters": {"hidden": [8] * 5}}, "1 to 4 layers"),
        ({"hyperparameters": {"hidden": ["8"]}}, "whole numbers"),
        ({"hyperparameters": {"learning_rate": 0}}, "above 0"),
        ({"hyperparameters": {"optimiser": "sgd"}}, "muon, adam"),
    ],
)
def test_a_wrong_plan_is_refused_with_its_cause(sent, cause):
    with pytest.raises(BestmoveError, match=cause):
        RUN.read({"game": "tic-tac-toe"} | sent).plan(None)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(st.dictionaries(st.sampled_from(list(FIELDS)), SCALARS | st.lists(SCALARS), max_size=2))
def test_no_value_gets_past_but_a_number_a_flag_or_a_known_word(tuning):
    try:
        plan = RUN.read({"game": "solitaire", "hyperparameters": tuning}).plan(None)
    except BestmoveError:
        return
    settings = plan["hyperparameters"]
    assert settings.pop("optimiser") in ("muon", "adam")
    assert all(0 <= value <= 8192 for value in (*settings.pop("hidden"), *settings.values()))
