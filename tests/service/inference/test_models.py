import numpy as np
import pytest
from skl2onnx import to_onnx
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from bestmove.games.built_in import GAMES
from bestmove.grading.exams import questions
from bestmove_registry.errors import Overloaded
from bestmove_service.inference import loaded
from tests.databases import damage
from tests.depth import one_in
from tests.onnx_models import linear
from tests.positions import SOLITAIRE
from tests.positions import TIC_TAC_TOE as GAME

OPENING = "/best-move?game=tic-tac-toe"


def push_fan_of(registry, cell):
    """Store a model that opens on this cell, by rating it as bad for the opponent."""
    return registry.push(GAME, linear(-np.eye(18)[9 + cell]), {})[0]


def force(registry, version):
    registry.switch(GAME, "active", version, force=True, reason="a test")


@pytest.mark.parametrize(
    ("game", "regressor"),
    [
        (GAME, DecisionTreeRegressor(random_state=0)),
        (GAME, make_pipeline(StandardScaler(), Ridge())),
        (SOLITAIRE, RandomForestRegressor(5, max_depth=8, random_state=0)),
    ],
    ids=["tree", "scaled ridge", "forest"],
)
def test_a_scikit_learn_model_is_served_and_its_moves_follow_its_outputs(
    registry, client, game, regressor
):
    rng = np.random.default_rng(0)
    rows = rng.integers(2, size=(500, game.features)).astype(np.float32)
    regressor.fit(rows, rng.uniform(-1, 1, len(rows)))
    registry.push(game, to_onnx(regressor, rows[:1]).SerializeToString(), {})

    for question in one_in(150, questions(game)):
        asked = {"game": game.id, "state": game.write(question.state), "budget": 0, "model": 2}
        rated = [
            c for c in client.post("/best-move", json=asked).json["ranking"] if not c["proven"]
        ]
        after = [game.apply(question.state, choice["action"]) for choice in rated]
        outputs = regressor.predict(game.encode(after)) if after else np.empty(0)
        values = [choice["value"] for choice in rated]
        assert values == pytest.approx(-outputs if game.players else outputs, abs=1e-5)
        assert values == sorted(values, reverse=True)


def test_a_switch_outdates_etags_and_leaves_the_old_version_on_offer(registry, models, client):
    before = client.get(OPENING)
    force(registry, push_fan_of(registry, 7).version)
    models.refresh()
    after = client.get(OPENING, headers={"If-None-Match": before.headers["ETag"]})
    assert (after.status_code, after.json["action"]) == (200, 7)
    assert client.get(f"{OPENING}&model=1").data == before.data
    assert client.get("/games").json["games"][1]["active"] == 2


def test_a_version_that_was_unknown_is_served_once_it_is_pushed(registry, client):
    assert client.get(f"{OPENING}&model=2").status_code == 404
    push_fan_of(registry, 7)
    assert client.get(f"{OPENING}&model=2").json["action"] == 7


def test_an_alias_is_served_as_soon_as_it_is_made_and_follows_its_moves(registry, models, client):
    def opening():
        return client.get(f"{OPENING}&model=canary").json.get("action")

    assert opening() is None
    registry.switch(GAME, "canary", push_fan_of(registry, 7).version)
    assert opening() == 7
    registry.switch(GAME, "canary", push_fan_of(registry, 3).version)
    models.refresh()
    assert opening() == 3
    registry.remove_alias(GAME, "canary")
    push_fan_of(registry, 5)
    registry.prune(GAME, keep=1)
    models.refresh()
    assert (opening(), client.get(f"{OPENING}&model=3").status_code) == (None, 404)


def test_an_alias_that_came_and_went_between_two_polls_outdates_the_repeats(registry, models):
    before = models.serving.generation
    registry.switch(GAME, "canary", 1)
    registry.remove_alias(GAME, "canary")
    models.refresh()
    assert models.serving.generation > before


def test_only_so_many_bytes_of_other_versions_stay_loaded(request, registry, monkeypatch):
    monkeypatch.setattr(loaded, "SESSION_BYTES", 0)
    monkeypatch.setattr(loaded, "SPARE_BYTES", 2 * loaded.COPIES * len(linear(np.ones(18))))
    for cell in (3, 5, 7):
        push_fan_of(registry, cell)
    client, fetch, fetched = request.getfixturevalue("client"), registry.fetch, []
    monkeypatch.setattr(registry, "fetch", lambda game, at: fetched.append(at) or fetch(game, at))
    for version in (2, 3, 2, 4, 1, 2, 3):
        assert client.get(f"{OPENING}&model={version}").json["model"]["version"] == version
    assert fetched == [2, 3, 4, 3]


def test_after_a_backup_is_put_back_a_number_stands_for_its_new_bytes(
    registry, registry_file, models, client
):
    backup = registry_file.read_bytes()
    for cell in (3, 5):
        push_fan_of(registry, cell)
        models.refresh()
        assert client.get(f"{OPENING}&model=2").json["action"] == cell
        registry_file.write_bytes(backup)
    models.refresh()
    assert client.get(f"{OPENING}&model=2").status_code == 404


def test_a_version_that_cannot_be_loaded_leaves_the_old_one_in_play(
    registry, registry_file, models, client
):
    force(registry, push_fan_of(registry, 7).version)
    damage(registry_file, 2)
    models.refresh()
    assert client.get(OPENING).json["model"]["version"] == 1
    [fault] = client.get("/readyz").json["faults"]
    assert fault.startswith("Cannot load version 2 of tic-tac-toe")


def test_play_goes_on_without_the_registry_and_recovers_unaided(
    registry, registry_file, models, client
):
    registry.switch(GAME, "canary", 1)
    models.refresh()
    healthy = client.get("/readyz").json
    assert (healthy["registry"], healthy["redis"]) == ("up", "off")
    assert healthy["serving"] == {game.id: 1 for game in GAMES}

    away = registry_file.rename(registry_file.with_name("away"))
    models.refresh()
    assert client.get(OPENING).status_code == 200
    assert client.get(f"{OPENING}&model=canary").status_code == 200
    assert client.get("/readyz").json["registry"] == "down"
    refusal = client.get(f"{OPENING}&model=2")
    assert (refusal.json["code"], refusal.headers["Retry-After"]) == ("registry_unavailable", "1")

    away.rename(registry_file)
    models.refresh()
    assert client.get("/readyz").json == healthy


def test_a_share_is_true_to_two_points_and_a_larger_one_only_adds_seeds(registry, models):
    version, before = push_fan_of(registry, 7).version, set()
    for percent in (0, 10, 50, 100):
        registry.roll_out(GAME, version, percent, force=True, reason="a test")
        models.refresh()
        chosen = {s for s in range(10_000) if models.serving.for_player(GAME, s).version == 2}
        assert before <= chosen
        assert len(before := chosen) / 100 == pytest.approx(percent, abs=2)


def test_requests_with_no_seed_get_the_active_version_until_the_rollout_has_all(
    registry, models, client
):
    version = push_fan_of(registry, 7).version
    for percent, wanted in ((99.9, 1), (100, version)):
        registry.roll_out(GAME, version, percent, force=True, reason="a test")
        models.refresh()
        replies = (client.get(f"{OPENING}&history={cell}").json for cell in range(9))
        assert {reply["model"]["version"] for reply in replies} == {wanted}


def test_a_version_that_a_search_still_holds_is_used_again_and_counts(monkeypatch):
    monkeypatch.setattr(loaded, "SPARE_BYTES", loaded.SESSION_BYTES + 100)
    monkeypatch.setattr(loaded, "ROOM_SECONDS", 0.01)
    spares, held = loaded.Spares(), loaded.Model(2, "", b"", None, False)
    spares.put("two", held)
    with pytest.raises(Overloaded):
        spares.make_room(1)
    assert spares.get("two") is held
    del held
    spares.make_room(1)
    assert spares.get("two") is None
