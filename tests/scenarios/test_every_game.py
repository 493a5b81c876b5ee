"""One life of a model, the same in every kind of game: pushed, gated, switched, cached, undone."""

import onnx
import pytest

from bestmove import find_game
from bestmove.starters import starter
from tests.depth import deep
from tests.onnx_models import untrained
from tests.processes import eventually, free_port, redis_server


def renamed(model):
    """Other bytes that play the same."""
    proto = onnx.load_model_from_string(model)
    proto.doc_string = "a second version"
    return proto.SerializeToString()


@pytest.mark.parametrize(
    "games",
    [("solitaire-triangle", "tic-tac-toe"), pytest.param(("checkers", "chess"), marks=deep)],
    ids=" ".join,
)
def test_a_model_is_pushed_gated_switched_cached_and_taken_back(deploy, tmp_path, games):
    with (
        redis_server(tmp_path, free_port()) as redis,
        deploy(BESTMOVE_REDIS_URL=redis.url) as one,
        deploy(BESTMOVE_REDIS_URL=redis.url) as other,
    ):
        for game_id in games:
            live_through(game_id, one, other)


def live_through(game_id, one, other):
    game, at = find_game(game_id), f"/models/{game_id}"

    def ask(service):
        reply = service.get("/best-move", params={"game": game_id})
        return reply.json()["model"]["version"], reply.headers["Cache-Status"].split("=")[-1]

    for version, model in ((2, untrained(game)), (3, renamed(starter(game).model))):
        assert one.post(at, content=model).json()["version"] == version
    assert one.put(f"{at}/aliases/active", json={"version": 2}).json()["code"] == "gate_failed"
    one.put(f"{at}/aliases/active", json={"version": 3}).raise_for_status()
    eventually(lambda: state_of(one, game_id) == state_of(other, game_id) == (3, "up"))
    assert [ask(one), ask(other), ask(other)] == [(3, "miss"), (3, "redis"), (3, "memory")]
    other.post(f"{at}/rollback", json={"expect": 3}).raise_for_status()
    eventually(lambda: ask(one)[0] == 1)


def state_of(service, game_id):
    ready = service.get("/readyz").json()
    return ready["serving"][game_id], ready["redis"]
