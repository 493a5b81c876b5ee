from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import cycle, islice

import pytest

from bestmove import best_move
from bestmove.network.runtime import Network
from bestmove_registry.records import digest_of
from tests.depth import scaled
from tests.onnx_models import perfect
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import eventually, free_port, redis_server

AT = "/models/tic-tac-toe"

pytestmark = pytest.mark.parametrize("location", ["postgres"], indirect=True)


@pytest.fixture
def replicas(deploy, tmp_path):
    """Two servers of two workers each, on one PostgreSQL and one Redis."""
    with (
        redis_server(tmp_path, free_port()) as redis,
        deploy(workers=2, BESTMOVE_REDIS_URL=redis.url) as one,
        deploy(workers=2, BESTMOVE_REDIS_URL=redis.url) as other,
    ):
        eventually(lambda: served(one) == [1] * 4)
        yield one, other


def served(service):
    return [each["serving"].get(GAME.id) for each in service.get("/status").json()["workers"]]


def test_switches_under_load_fail_no_request_and_mix_no_versions(registry, replicas, load):
    for number in (2, 3, 4):
        registry.push(GAME, perfect(number), {})
    with load(*replicas) as answers:
        for version, service in islice(
            zip(cycle([2, 3, 4]), cycle(replicas), strict=False), scaled(8)
        ):
            service.put(f"{AT}/aliases/active", json={"version": version}).raise_for_status()
            eventually(lambda version=version: served(replicas[0]) == [version] * 4)
            for each in replicas:
                assert each.get("/best-move?game=tictactoe").json()["model"]["version"] == version

    @cache
    def expected(version, state):
        record, model = registry.fetch(GAME, version)
        ranking = best_move(Network(GAME, model), GAME.read(state)).ranking
        return record.digest, [choice.value for choice in ranking]

    assert {answer["model"]["version"] for answer in answers} >= {2, 3, 4}
    for answer in answers:
        digest, values = expected(answer["model"]["version"], answer["state"])
        assert answer["model"]["digest"] == digest
        assert [choice["value"] for choice in answer["ranking"]] == pytest.approx(values, abs=1e-5)


def test_pushes_and_switches_at_once_take_their_turns(replicas):
    def at_once(method, path, bodies):
        with ThreadPoolExecutor(len(bodies)) as pool:
            pairs = zip(cycle(replicas), bodies)
            return list(pool.map(lambda pair: pair[0].request(method, path, **pair[1]), pairs))

    models = [perfect(number) for number in range(2, 5)]
    pushed = at_once("POST", AT, [{"content": model} for model in models])
    assert sorted(each.json()["version"] for each in pushed) == [2, 3, 4]
    assert [each.json()["digest"] for each in pushed] == list(map(digest_of, models))

    pushed = at_once("POST", AT, [{"content": perfect(5)}] * 4)
    assert sorted(each.status_code for each in pushed) == [200] * 3 + [201]
    assert {each.json()["version"] for each in pushed} == {5}

    asked = [{"json": {"version": version, "expect": 1}} for version in range(2, 6)]
    switched = at_once("PUT", f"{AT}/aliases/active", asked)
    assert sorted(each.status_code for each in switched) == [200] + [409] * 3
